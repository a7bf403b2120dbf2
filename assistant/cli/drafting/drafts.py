"""The drafts that are asked for by name, and the templates behind all of them."""

import click

from assistant.cli.common import copy_option, flavour_option, takes_game
from assistant.cli.printing import print_draft
from assistant.cli.terminal import say, show
from assistant.game.drafts import announcements, counts
from assistant.game.drafts.audit import audits
from assistant.game.game import Game
from assistant.game.references import find_post
from assistant.gamefile.problems import suggestion
from assistant.model.errors import InputError
from assistant.render.posts import BUNDLED, template_names


@click.command()
@takes_game
@click.option("--confirmations", is_flag=True, help="Only who has confirmed, as a post of its own.")
@flavour_option
@copy_option
def opening(game: Game, confirmations: bool, flavour: str, copy: bool) -> None:
    """Print the opening post, as the game stands.

    \b
    Example:
      mafiamod opening game.toml --copy
    """
    draft = announcements.confirmations(game) if confirmations else announcements.opening(game)
    say(f"--- {draft.heading}")
    print_draft(draft, copy, flavour)


@click.command()
@takes_game
@click.argument("post", required=False)
@flavour_option
@copy_option
def correction(game: Game, post: str | None, flavour: str, copy: bool) -> None:
    """Print a correction of a posted count.

    POST is the post with the wrong count; by default, the last count in the thread.

    \b
    Example:
      mafiamod correction game.toml 120
    """
    wanted = find_post(game, post) if post else None
    found = [audit for audit in audits(game.state) if wanted in (None, audit.post)]
    if not found:
        raise InputError(f"No moderator's count was found in {f'post {post}' if post else 'the thread'}.")
    if not found[-1].differences:
        say(f"Note: the count in post {found[-1].post.number} agrees with the thread for every voter that it lists.")
    draft = counts.correction(game, found[-1])
    say(f"--- {draft.heading}")
    print_draft(draft, copy, flavour)


@click.command()
@click.argument("name", required=False)
def template(name: str | None) -> None:
    """List the templates, or print one to adapt.

    \b
    Example:
      mafiamod template count.j2
    """
    names = template_names()
    if name is None:
        show("\n".join(names))
        return
    name = name.replace("\\", "/").removesuffix(".j2") + ".j2"
    if name not in names:
        raise InputError(f'There is no template "{name}". {suggestion(name, names)}')
    show((BUNDLED / name).read_text(encoding="utf-8").rstrip("\n"))
