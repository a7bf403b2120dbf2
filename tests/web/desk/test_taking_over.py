import lxml.html
import pytest

from assistant.demo.forum import FakeForum
from assistant.gamefile.load import load
from tests.games import FIVE, MOD
from tests.web.desks import Desk

ASSUMED = "What was assumed"
NOW = "/game/old-mill/"


@pytest.fixture(autouse=True)
def no_gap(monkeypatch):
    monkeypatch.setattr("assistant.web.desk.forms.taking_over.LOGIN_GAP_SECONDS", 0)


def play(forum):
    """With no list of the players, so that there is a doubt."""
    forum.post(MOD, "[b]Day 1 begins.[/b]")
    for voter, target in zip(FIVE, [*FIVE[1:], FIVE[0]], strict=True):
        forum.post(voter, f"[b]Vote: {target}[/b]")


def test_a_members_only_thread_asks_for_the_login(tmp_path):
    desk = Desk(tmp_path)
    with FakeForum("phpbb", title="Old Mill", members_only=True, accounts={"Backup": "sesame"}) as forum:
        play(forum)
        address, fields = desk.form("/adopt", "Read the thread")
        fields |= {"thread": forum.url, "me": "Backup"}
        for typed in ({}, {"password": "wrong-one"}):
            page = desk.client.post(address, data=fields | typed).text
            assert lxml.html.fromstring(page).xpath("//details[@open]/@id") == ["log-in"]
            assert "wrong-one" not in page
        assert list(tmp_path.glob("*.toml")) == []
        assert "Day 1’s votes" in desk.send((address, fields), password="sesame")
    assert (desk.game.file.login, len(desk.game.thread.posts)) == ("Backup", 6)
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"sesame" in path.read_bytes()]


@pytest.mark.parametrize(("me", "moderators"), [(" Backup ", (MOD, "Backup")), (MOD.upper(), (MOD,))])
def test_a_backup_moderator_gives_their_own_name(tmp_path, forum, me, moderators):
    play(forum)
    desk = Desk(tmp_path)
    desk.press("/adopt", "Read the thread", thread=forum.url, me=me)
    assert desk.game.file.moderators == moderators


def test_a_player_s_votes_are_not_lost_to_that_question(tmp_path, forum):
    play(forum)
    assert "seems to be a player" in Desk(tmp_path).press("/adopt", "Read the thread", thread=forum.url, me="pike")
    assert list(tmp_path.glob("*.toml")) == []


def test_what_was_assumed_stays_until_it_is_settled(tmp_path, forum):
    play(forum)
    Desk(tmp_path).press("/adopt", "Read the thread", thread=forum.url, me=MOD)
    desk = Desk(tmp_path)
    desk.desk_context.take_up(tmp_path / "old-mill.toml")
    assert "assumptions to settle" in desk.text("/")
    page = desk.press(NOW, "That is right")
    assert ("5 seats" in page, "No list of the players was found" in page) == (False, True)
    while "It is settled" in page:
        page = desk.press(NOW, "It is settled")
    assert (ASSUMED in page, "to settle" in desk.text("/")) == (False, False)


def test_a_wrong_guess_is_worked_out_again_and_the_first_try_is_kept(tmp_path, forum):
    play(forum)
    desk = Desk(tmp_path)
    desk.press("/adopt", "Read the thread", thread=forum.url, me=MOD)
    again = desk.page(NOW).xpath("//a[starts-with(., 'Name each player')]/@href")[0].partition("#")[0]
    page = desk.press(again, "Read the thread", players="\n".join([*FIVE, "Lurker"]))
    assert ("6 seats" in page, "Another game has" in page) == (True, False)
    assert [len(load(path).players) for path in sorted(tmp_path.rglob("*.toml"))] == [6, 5]
