"""The drafts that are asked for by name, and the templates behind all of them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from assistant.cli.common import copy_option, flavour_option, game_command
from assistant.cli.printing import command_line, print_draft
from assistant.cli.terminal import say, show
from assistant.game.drafts import announcements, counts, first_post
from assistant.game.drafts.audit import audits
from assistant.game.game import Game
from assistant.game.loading.expected_edits import expect_edit
from assistant.game.manage import sections
from assistant.game.references import find_post
from assistant.gamefile.parsing import read_bytes
from assistant.gamefile.problems import suggestion
from assistant.model.errors import InputError
from assistant.model.text import decode
from assistant.render.templating.posts import BUNDLED, template_names


@game_command
@click.option("--confirmations", is_flag=True, help="Only who has confirmed, as a post of its own.")
@click.option("--sections", "listing", is_flag=True, help="List its sections.")
@click.option("--section", metavar="NAME", help="Print this section's text, or change it with one of the next four.")
@click.option("--text", metavar="TEXT", help="Your own text, in your forum's markup. A new name adds a section.")
@click.option("--file", type=click.Path(path_type=Path), help="The same, from a text file.")
@click.option("--drop", is_flag=True, help="Leave it out.")
@click.option("--default", is_flag=True, help="Go back to the built-in text.")
@flavour_option
@copy_option
def opening(
    game: Game, confirmations: bool, listing: bool, section: str | None, flavour: str, copy: bool, **change: Any
) -> None:
    """Print the opening post as the game stands, or change a section.

    Paste it over the thread's first post whenever that is out of date.

    $ mafiamod opening game.toml --copy
    $ mafiamod opening game.toml --section "House rules" --file rules.txt
    $ mafiamod opening game.toml --section voting --drop
    """
    given = [value for value in change.values() if value not in (None, False)]
    if len(given) > 1 or (given and not section):
        raise InputError("To change a section, give --section NAME with one of --text, --file, --drop and --default.")
    if section and given:
        _change(game, section, **change)
    elif section:
        found = sections.section_called(game.file, section)
        show(found.text or first_post.our_wording(game, found.key))
    elif listing:
        show("\n".join(f"{each.title}: {each.status}" for each in sections.sections(game.file)))
    else:
        _print_opening(game, confirmations, flavour, copy)


def _change(game: Game, name: str, text: str | None, file: Path | None, drop: bool, default: bool) -> None:
    if file:
        text = decode(read_bytes(file, "text file"))
    if text is not None and not text.strip():
        raise InputError("That text is empty. To leave the section out, use --drop.")
    changed = replace(game, file=sections.change_section(game.path, name, "" if drop else text))
    show(sections.unused_note(changed) or f"Saved. The opening post: {command_line(game, 'opening')}")


def _print_opening(game: Game, confirmations: bool, flavour: str, copy: bool) -> None:
    draft = announcements.confirmations(game) if confirmations else announcements.opening(game)
    if not confirmations:
        expect_edit(game)
    print_draft(draft, copy, flavour)


@game_command
@click.argument("post", required=False)
@flavour_option
@copy_option
def correction(game: Game, post: str | None, flavour: str, copy: bool) -> None:
    """Print a correction of a posted count.

    POST is the post with the wrong count; by default, the last count in the thread.

    $ mafiamod correction game.toml 120
    """
    wanted = find_post(game, post) if post else None
    found = [audit for audit in audits(game.state) if wanted in (None, audit.post)]
    if not found:
        raise InputError(f"No moderator's count was found in {f'post {post}' if post else 'the thread'}.")
    if not found[-1].differences:
        say(f"Note: the count in post {found[-1].post.number} agrees with the thread for every voter that it lists.")
    print_draft(counts.correction(game, found[-1]), copy, flavour)


@click.command()
@click.argument("name", required=False)
def template(name: str | None) -> None:
    """List the templates, or print one to adapt.

    $ mafiamod template count.j2
    """
    names = template_names()
    if name is None:
        show("\n".join(names))
        return
    name = name.replace("\\", "/").removesuffix(".j2") + ".j2"
    if name not in names:
        raise InputError(f'There is no template "{name}". {suggestion(name, names)}')
    show((BUNDLED / name).read_text(encoding="utf-8").rstrip("\n"))
