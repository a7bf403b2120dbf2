"""The file in dist/, used away from the checkout and with no Python on the path. After a build: pytest packaging"""

import json
import shutil
import socket
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path

import pytest

from assistant.cli import SECTIONS
from tests.computer import PATIENCE_SECONDS, Computer, Visit
from tests.console import in_console

BUILT = Path(__file__).resolve().parents[1] / "dist" / ("mafiamod.exe" if sys.platform == "win32" else "mafiamod")
PLAYERS = ["Zoë", "Жук", "Pike", "Marigold", "Foxglove", "Cinnabar", "Wallaby", "Juniper77", "Quillfeather"]
TLS_HANDSHAKE = b"\x16\x03"


@pytest.fixture
def computer(tmp_path):
    computer = Computer(tmp_path, [])
    computer.command = [shutil.copy(BUILT, computer.home)]
    yield computer
    computer.switch_off()


@pytest.fixture
def game(computer):
    """A game on Day 1, in which Zoë votes for Жук."""
    posts = [("Oak", "Day 1 begins."), ("Zoë", "<b>Vote: Жук</b>")]
    lines = [
        json.dumps({"id": str(n), "number": n, "author": author, "time": "2030-01-01T12:00:00Z", "html": html})
        for n, (author, html) in enumerate(posts, 1)
    ]
    (computer.home / "posts.jsonl").write_text("\n".join(lines), encoding="utf-8")
    head = 'title = "Café"\nsetup = "standard"\nthread = "posts.jsonl"\nmoderators = ["Oak"]\ndialect = "plain"\n'
    seats = "".join(f'[[players]]\nname = "{name}"\n' for name in PLAYERS)
    path = computer.home / "моя игра.toml"
    path.write_text(head + seats, encoding="utf-8")
    return path


def test_it_is_the_whole_command_line(computer):
    assert version("mafiamod") in computer.run("--version")[0]
    listed = computer.run("--help")[0].split()
    assert [name for section in SECTIONS.values() for name in section if name not in listed] == []


@pytest.mark.parametrize("setup", ["newd3", "guardians", "wheel"])
def test_it_plays_the_demo(computer, setup):
    assert "(mafiamod: end of the game)" in computer.run("demo", setup)[0]


def test_it_counts_into_a_file_and_onto_a_console(computer, game):
    assert "Жук (1): Zoë" in computer.run("count", game)[0]
    if sys.platform == "win32":
        assert "Жук (1): Zoë" in in_console([*computer.command, "count", game], env=computer.environment).screen


def test_it_knows_time_zones_where_the_system_has_none(computer, game):
    computer.environment["PYTHONTZPATH"] = ""
    computer.run("deadline", game, "2030-01-05", "20:00", "Asia/Kathmandu")
    assert "20:00 UTC+05:45" in computer.run("count", game)[0]


def test_it_has_certificates(computer):
    """Without any to check the answer against, no handshake would be begun."""
    with socket.create_server(("127.0.0.1", 0)) as forum:
        forum.settimeout(PATIENCE_SECONDS)
        process = computer.start("count", f"https://127.0.0.1:{forum.getsockname()[1]}/viewtopic.php?t=1")
        with forum.accept()[0] as connection:
            assert connection.recv(4096).startswith(TLS_HANDSHAKE)
    assert process.wait(PATIENCE_SECONDS) == 1


def test_it_sends_an_alert(computer, game):
    received = []

    class Phone(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Phone) as phone:
        threading.Thread(target=phone.handle_request, daemon=True).start()
        computer.run("alerts", game, "--add", f"json://127.0.0.1:{phone.server_port}/", "--test")
    assert [alert["title"] for alert in received] == ["Café"]


def test_a_click_opens_the_desk_where_a_game_is_made_and_kept(computer):
    first = computer.start()
    link = computer.opened(1)
    assert " " not in link, "The browser was handed our libraries."
    visit = Visit(link)
    folder = Path(visit.page.get_element_by_id("folder").text)
    assert folder.is_relative_to(computer.home)
    made = visit.press("Make the game", setup="wheel", title="Café", moderators="Oak", players="\n".join(PLAYERS))
    assert "the roles are dealt" in made and "(mafiamod: opening post" in made
    assert (folder / "café.toml").exists()
    for address in visit.page.xpath("//nav/a/@href | //link/@href | //script/@src | //a[@target]/@href"):
        assert visit.session.get(address).status_code == 200, address

    assert "already running" in computer.run()[1]
    assert computer.opened(2) == link
    visit.go(link)
    assert "has stopped" in visit.press("Quit")
    assert first.wait(PATIENCE_SECONDS) == 0

    computer.start()
    visit = Visit(computer.opened(3))
    assert "Café" in visit.page.text_content()
    visit.press("Quit")


def test_all_our_data_and_every_alert_service_is_inside(computer):
    def names(folder, pattern="*"):
        found = (path.relative_to(folder) for path in folder.rglob(pattern) if path.is_file())
        return {path for path in found if "__pycache__" not in path.parts}

    computer.start()
    visit = Visit(computer.opened(1))
    (unpacked,) = computer.temp.glob("_MEI*")
    ours = {path for path in names(Path(str(files("assistant")))) if path.suffix != ".py"}
    assert ours and ours <= names(unpacked / "assistant")
    services = names(Path(str(files("apprise.plugins"))), "*.py")
    assert len(services) > 100 and services == names(unpacked / "apprise" / "plugins", "*.py")
    visit.press("Quit")


def test_its_window_stays_open_on_an_error(computer):
    seen = in_console([*computer.command, computer.home / "gone.toml"], env=computer.environment, cwd=computer.home)
    assert (seen.code, "gone.toml" in seen.screen, seen.waited) == (2, True, True)
