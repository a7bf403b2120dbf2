"""What has been released keeps working. The files in `released/` may be added to, and never changed.

`python -m tests.test_surface` adds today's names to `released/surface.txt`.
"""

import dataclasses
import inspect
import json
from pathlib import Path

import click
import pytest

import assistant.game
from assistant.cli import mafiamod as root
from assistant.model import gamefile
from assistant.model.events import EVENT_TYPES
from assistant.render import secret, tally, views
from assistant.render.posts import BUNDLED, template_names
from tests.games import Table, mafiamod
from tests.web.desks import Desk

RELEASED = Path(__file__).parent / "released"


def commands():
    context = click.Context(root)
    for name in root.list_commands(context):
        params = root.get_command(context, name).params
        arguments = [param.name for param in params if isinstance(param, click.Argument)]
        yield f"command {name}"
        yield from (f"command {name} argument {place} {each}" for place, each in enumerate(arguments, 1))
        yield from (f"command {name} {flag}" for param in params for flag in param.opts if flag.startswith("--"))


def game_file():
    for table in (gamefile.GameFile, gamefile.Rules, gamefile.Player, gamefile.Colours, gamefile.Alert):
        yield from (f"key {table.__name__} {key}" for key in table.model_fields)
    for type, event in EVENT_TYPES.items():
        yield from (f"event {type} {key}" for key in event.model_fields)


def templates():
    yield from (f"template {name}" for name in template_names())
    for module in (views, secret, tally):
        for name, view in vars(module).items():
            if dataclasses.is_dataclass(view) and name.endswith("View") and view.__module__ == module.__name__:
                yield from (f"view {name} {field.name}" for field in dataclasses.fields(view))
    for line in (BUNDLED / "dialects" / "phpbb.j2").read_text(encoding="utf-8").splitlines():
        if line.startswith("{% macro "):
            yield line.split("%")[1].strip()


def python():
    for name in assistant.game.__all__:
        yield f"python {name}"
        if inspect.isfunction(function := getattr(assistant.game, name)):
            yield from (f"python {name} {each}" for each in inspect.signature(function).parameters)


def routes(folder):
    yield from (f"route {rule.rule}" for rule in Desk(folder, Table().dawn()).tally.application.url_map.iter_rules())


def surface(folder):
    return {*commands(), *game_file(), *templates(), *python(), *routes(folder)}


def released():
    return set((RELEASED / "surface.txt").read_text(encoding="utf-8").splitlines())


def test_no_released_name_is_gone_and_every_new_one_is_pinned(tmp_path):
    today = surface(tmp_path)
    assert sorted(released() - today) == []
    assert sorted(today - released()) == [], "Run: python -m tests.test_surface"


@pytest.mark.parametrize("game", sorted(RELEASED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_released_game_file_gives_its_log(game):
    ran = mafiamod("log", "--json", game)
    expected = [json.loads(line) for line in game.with_suffix(".log.jsonl").read_text(encoding="utf-8").splitlines()]
    entries = [
        entry for entry in map(json.loads, ran.out.splitlines()) if entry["type"] in {e["type"] for e in expected}
    ]
    assert len(entries) == len(expected), ran.err
    for entry, pinned in zip(entries, expected, strict=True):
        assert pinned.keys() <= entry.keys()
        wording = {"reason", "text"} if entry["type"] in ("flag", "refused") else set()
        assert all(entry[key] == value for key, value in pinned.items() if key not in wording), entry


def test_the_released_games_use_every_type_of_event():
    text = "".join(path.read_text(encoding="utf-8") for path in RELEASED.glob("*.toml"))
    assert [type for type in EVENT_TYPES if f'type = "{type}"' not in text] == []


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        names = sorted(released() | surface(Path(scratch)))
    (RELEASED / "surface.txt").write_text("".join(f"{name}\n" for name in names), encoding="utf-8")
