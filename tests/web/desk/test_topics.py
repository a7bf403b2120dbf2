from assistant.demo.forum import FakeForum
from tests.game.offers.test_finding import Night
from tests.web.desks import SHOWN, Desk

PRIVATE = f"private{SHOWN}"


def desk_at(night):
    night.game()
    return Desk(night.folder, night.table)


def test_a_topic_is_added_read_and_removed_and_shows_only_with_the_secrets(tmp_path):
    desk = desk_at(Night(tmp_path).dusk())
    with FakeForum("phpbb") as forum:
        forum.post("Pike", "Hello")
        refused = desk.press(PRIVATE, "Add the topic", {"link": "the den", "member Pike": "on"})
        assert "that is no link" in refused
        added = desk.press(PRIVATE, "Add the topic", {"link": forum.url, "member Pike": "on", "member Wren": "on"})
    assert "The topic of Pike and WrenFor Pike and Wren · read" in added
    for page in ("", "players", "rulings", "private", "settings"):
        shown = desk.client.get(f"/game/game/{page}").text
        assert forum.url not in shown and "topic of" not in shown
    assert "Pike and Wren" not in desk.send(desk.form(PRIVATE, "Remove", 1))
    assert [topic.url for topic in desk.game.file.private_topics] == ["den.jsonl"]
