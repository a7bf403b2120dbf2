"""Arguments in, text out. Each command's file is imported only when it runs, so that `count` starts at once."""

import atexit
import errno
import gc
import inspect
import os
import sys
from glob import glob
from importlib import import_module

import click

from assistant.cli import combinations
from assistant.model.errors import MafiamodError
from assistant.model.text import listed

SECTIONS: dict[str, dict[str, str]] = {
    "Start": {
        "demo": "start.demo",
        "new": "start.new",
        "adopt": "start.adopt",
        "serve": "start.serve",
        "set": "start.set",
        "cast": "start.cast",
        "roles": "start.roles",
        "threads": "start.threads",
        "topics": "start.topics",
    },
    "Draft a post": {
        **{"count": "drafting.count", "due": "drafting.due", "messages": "drafting.messages"},
        **dict.fromkeys(["opening", "correction", "template"], "drafting.drafts"),
    },
    "Look": {
        **{"status": "look.status", "explain": "look.explain", "check": "look.check", "activity": "look.activity"},
        **{"log": "look.log", "posts": "look.posts"},
    },
    "Rule on a post": dict.fromkeys(["accept", "vote", "ignore", "edit"], "rulings.posts"),
    "Rule on the game": {
        **dict.fromkeys(["day", "night", "eliminate", "reset", "win", "note", "posted", "undo"], "rulings.game"),
        **dict.fromkeys(["replace", "kill", "revive", "reveal", "alias", "ready"], "rulings.players"),
        "deadline": "rulings.deadline",
        "restore": "rulings.restore",
        **dict.fromkeys(["prod", "away", "answered"], "look.activity"),
    },
    "Run the roles": {**dict.fromkeys(["action", "outcome", "use"], "rulings.action"), "settled": "rulings.players"},
    "Guardians": {
        **dict.fromkeys(["place", "swap", "confirm", "award"], "rulings.guardians"),
    },
    "Leave it running": {
        **{"watch": "unattended.watch", "alerts": "unattended.alerts", "login": "unattended.login"},
        **{"publish": "unattended.publish", "export": "unattended.export"},
    },
}
"""Each command and its file, under its heading in `--help`."""
_FILES = {name: file for section in SECTIONS.values() for name, file in section.items()}
_OBJECTS_PER_COLLECTION = 100_000
"""At Python's 700, starting up and reading a thread spend a tenth of their time in looking for garbage.
A watch sets it back."""


def _nearest(typed: str) -> str:
    from difflib import get_close_matches

    typed = typed.lower()
    begun = [name for name in _FILES if name.startswith(typed)] if typed else []
    near = begun[:3] or get_close_matches(typed, _FILES, n=1)
    return f" Did you mean {listed(map(repr, near), 'or')}?" if near else ""


def _with_examples(command: click.Command) -> click.Command:
    """The `$` lines that end its docstring get a heading, and the mark that keeps click from rewrapping them."""
    words, *examples = inspect.cleandoc(command.help or "").split("\n$ ")
    command.help = "\n  ".join([f"{words}\n\b\nExample:", *examples]) if examples else command.help
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_FILES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _FILES:
            return None
        found = vars(import_module(f"assistant.cli.{_FILES[cmd_name]}")).values()
        return _with_examples(next(each for each in found if isinstance(each, click.Command) and each.name == cmd_name))

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _FILES and not args[0].startswith("-") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}.{_nearest(args[0])}")
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            combinations.check(command, arguments, ctx)
        return name, command, arguments

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in SECTIONS.items():
            commands = [(name, self.get_command(ctx, name)) for name in names]
            with formatter.section(heading):
                formatter.write_dl([(f"{name:10}", each.get_short_help_str(99)) for name, each in commands if each])


@_with_examples
@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mafiamod")
def mafiamod() -> None:
    """Counts votes, runs the rules and drafts the posts for a game of forum Mafia. It never posts to a forum.

    To run a game with buttons, start with `serve`. Each command has its own --help.

    $ mafiamod serve
    $ mafiamod count game.toml
    """


def set_up_streams() -> None:
    """A pipe or a file gets UTF-8 whatever the locale, so that no name is lost; a console shows what it can."""
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls it an invalid argument, as it does a bad file name."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _with_paths_expanded(arguments: list[str]) -> list[str]:
    """Windows leaves `~` and `*.toml` to the program. Click would also expand a name such as `$$$` or `*Pike*`."""
    at_home = (os.path.expanduser(each) if each[:2] in ("~/", "~\\") else each for each in arguments)  # noqa: PTH111
    return [found for each in at_home for found in (each.lower().endswith(".toml") and sorted(glob(each))) or [each]]  # noqa: PTH207


def main() -> None:
    atexit.register(gc.freeze)  # The collection at exit frees nothing of use, and takes a tenth of a short run.
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # It would search every installed package for them.
    set_up_streams()
    try:
        try:
            mafiamod.main(_with_paths_expanded(sys.argv[1:]) if sys.platform == "win32" else None, "mafiamod")
        finally:
            sys.stdout.flush()
    except MafiamodError as error:
        from assistant.cli.terminal import say

        say(str(error))
        sys.exit(error.exit_code)
    except OSError as error:
        # Python flushes once more at exit, and would complain again of the pipe or the disk.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not _is_closed_pipe(error):
            click.echo(f"mafiamod: {error}", err=True)
        sys.exit(1)
