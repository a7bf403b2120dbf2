from datetime import timedelta

from playwright.sync_api import expect

from assistant.watch.watcher import Watcher
from assistant.web.server import serving
from tests.games import Table


def test_a_banner_s_link_unfolds_its_form(browser, tmp_path):
    table = Table().dawn().vote("Pike", "Marigold").vote("Marigold", "Pike")
    table.text = table.text.replace("[rules]", '[rules]\nat_deadline = "plurality"')
    table.now("deadline", at=table.clock.now() + timedelta(days=1)).clock.sleep(2 * 86400)
    path = table.save(tmp_path)
    with serving([path], Watcher([], say=print), folder=tmp_path, clock=table.clock) as at, browser.new_page() as page:
        page.goto(at.desk)
        page.goto(f"{page.url}game/game/")
        page.get_by_role("link", name="End the day.").click()
        expect(page.get_by_role("button", name="Rule so")).to_be_in_viewport()


def test_a_button_does_not_wipe_what_is_typed_into_another_form(browser, tmp_path):
    path = Table().dawn().save(tmp_path)
    with serving([path], Watcher([], say=print), folder=tmp_path) as at, browser.new_page() as page:
        page.goto(at.desk)
        page.goto(f"{page.url}game/game/")
        page.get_by_text("Notes under each count").click()
        page.get_by_label("Notes", exact=True).fill("Half a thought")
        with page.expect_navigation():
            page.get_by_role("button", name="Read the thread now").click()
        expect(page.get_by_label("Notes", exact=True)).to_have_value("Half a thought")
        expect(page.get_by_label("Notes", exact=True)).to_be_visible()
