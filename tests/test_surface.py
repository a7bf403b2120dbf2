"""What has been released keeps working. The files in `released/` may be added to, and never changed.

`python -m tests.test_surface` adds today's surface to `released/surface.txt`. Run it for a release.
"""

import json
from pathlib import Path

import pytest

from tests.games import mafiamod
from tests.surface import surface

RELEASED = Path(__file__).parent / "released"
GAMES = sorted(RELEASED.glob("*.toml"))


def released():
    return set((RELEASED / "surface.txt").read_text(encoding="utf-8").splitlines())


def breaks(before, now):
    """The promises that are gone, and the new demands of something that was there before."""
    gone = {line for line in before - now if " requires " not in line}
    demanded = {line for line in now - before if " requires " in line and line.partition(" requires ")[0] in before}
    return sorted(gone | demanded)


def test_nothing_released_is_gone_or_changed(tmp_path):
    assert breaks(released(), surface(tmp_path)) == []


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        ({"f", "f takes a", "f requires a", "f takes b", "g", "g requires a"}, []),
        ({"f", "f takes a"}, []),
        ({"f", "f takes b"}, ["f takes a"]),
        ({"f", "f takes a", "f requires b"}, ["f requires b"]),
    ],
)
def test_an_addition_is_no_break_unless_it_is_demanded(now, broken):
    assert breaks({"f", "f takes a", "f requires a"}, now) == broken


def pinned_log(game):
    return [json.loads(line) for line in game.with_suffix(".log.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("game", GAMES, ids=lambda path: path.stem)
def test_a_released_game_file_gives_its_log(game):
    """Only a new type of entry, a new key, and the wording of a flag's reason or a refusal may differ."""
    ran, expected = mafiamod("log", "--json", game), pinned_log(game)
    known = {"flag", "refused"} | {entry["type"] for each in GAMES for entry in pinned_log(each)}
    entries = [entry for entry in map(json.loads, ran.out.splitlines()) if entry["type"] in known]
    assert (ran.code, len(entries)) == (0, len(expected)), ran.err
    for entry, pinned in zip(entries, expected, strict=True):
        wording = {"flag": "reason", "refused": "text"}.get(entry["type"])
        assert pinned.keys() <= entry.keys()
        assert all(entry[key] == value for key, value in pinned.items() if key != wording), entry


def test_the_released_games_use_every_released_type_of_event():
    text = "".join(path.read_text(encoding="utf-8") for path in GAMES)
    types = {line.split()[1].partition(".")[0] for line in released() if line.startswith("event ")}
    assert types
    assert [type for type in types if f'type = "{type}"' not in text] == []


if __name__ == "__main__":
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        today = surface(Path(scratch))
    if broken := breaks(released(), today):
        raise SystemExit("\n".join(["These break what was released:", *broken]))
    lines = sorted(released() | today)
    (RELEASED / "surface.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
