import pytest

from tests.games import Table
from tests.web.desks import Desk


def post_at(desk):
    (link,) = desk.page("settings").xpath('//a[text()="See the whole post"]/@href')
    return desk.page(link)


def test_sections_are_changed_at_the_desk_and_the_preview_stays_safe(tmp_path):
    desk = Desk(tmp_path, Table(dialect="phpbb").dawn())
    text = "[b]Be kind.[/b]\r\n</textarea><script>x</script>[url=javascript:x]a[/url]"
    assert "The opening post is changed" in desk.press(
        "settings", "Add the section", section="House <i>rules", text=text
    )
    page = post_at(desk)
    (preview,) = page.find_class("preview")
    assert "Be kind." in [each.text for each in preview.iter("b")]
    assert "House <i>rules" in preview.text_content()
    assert not preview.xpath('.//script | .//a[contains(@href, "javascript")]')
    assert "[b]Be kind.[/b]\n</textarea>" in page.find_class("source")[0].text

    desk.send(desk.form("settings", "Drop it", 4))
    assert "A majority is" not in post_at(desk).text_content()
    desk.press("settings", "Use the built-in one")
    desk.press("settings", "Delete it")
    assert desk.game.file.sections == {}


def test_saving_our_text_unchanged_leaves_it_following_the_settings(tmp_path):
    desk = Desk(tmp_path, Table().dawn())
    assert "Nothing was changed" in desk.send(desk.form("settings", "Save it", 5))
    desk.send(desk.form("settings", "Save it", 5), text="Shout.")
    assert desk.game.file.sections == {"voting": "Shout."}


def test_a_heading_that_is_taken_loses_neither_text(tmp_path):
    desk = Desk(tmp_path, Table().dawn())
    desk.press("settings", "Add the section", section="Rules", text="The first.")
    said = desk.press("settings", "Add the section", section="rules", text="The second.")
    assert "already" in said
    assert "The second." in said
    assert desk.game.file.sections == {"Rules": "The first."}


def test_the_desk_says_when_the_first_post_is_out_of_date(tmp_path):
    desk = Desk(tmp_path, Table().paste("(mafiamod: opening post)").dawn())
    assert "the links to the days have changed. Edit post 0" in desk.text()
    desk.press("", "I have posted it")
    assert "opening post is out of date" not in desk.text()


def with_sections(tmp_path, **texts):
    desk = Desk(tmp_path, Table().dawn())
    for heading, text in texts.items():
        desk.press("settings", "Add the section", section=heading, text=text)
    return desk


def page_after(desk, form, **typed):
    address, fields = form
    return desk.client.post(address, data=fields | typed).location


@pytest.mark.parametrize(("button", "nth"), [("Delete it", 0), ("Save it", -2), ("Save it", 5), ("Drop it", 4)])
def test_a_change_to_a_section_is_undone_with_its_place(tmp_path, button, nth):
    desk = with_sections(tmp_path, Rules="Be kind.", Prizes="None.")
    desk.press(page_after(desk, desk.form("settings", button, nth), text="Other words."), "Undo")
    assert list(desk.game.file.sections.items()) == [("Rules", "Be kind."), ("Prizes", "None.")]


def test_a_deleted_section_can_be_had_back_after_a_restart(tmp_path):
    with_sections(tmp_path, Rules="Be kind.").press("settings", "Delete it")
    desk = Desk(tmp_path, Table().dawn())
    assert desk.game.file.sections == {}
    desk.press("settings", "Use this text again")
    assert desk.game.file.sections == {"Rules": "Be kind."}


@pytest.mark.parametrize("button", ["Save it", "Delete it"])
def test_an_older_tab_loses_neither_text(tmp_path, button):
    desk = with_sections(tmp_path, Rules="The first.")
    old = desk.form("settings", button, -1)
    desk.send(desk.form("settings", "Save it", -1), text="The newer.")
    page = desk.page(page_after(desk, old, text="From the old tab."))
    assert desk.game.file.sections == {"Rules": "The newer."}
    assert "It now reads: The newer." in page.text_content()
    assert [box.text.strip() for box in page.xpath("//details[@open]//textarea")] == ["From the old tab."]
