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
