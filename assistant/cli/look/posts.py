import sys

import click

from assistant.cli.terminal import progress, say
from assistant.forums import dump_post, read_source


@click.command()
@click.argument("source")
def posts(source: str) -> None:
    """Print a thread's posts, as a posts file.

    SOURCE is a link into the thread, a saved page, a folder of saved pages or a posts file.

    $ mafiamod posts "https://forum.example/viewtopic.php?t=12"
    """
    with progress() as update:
        thread = read_source(source, progress=update)
    for warning in thread.warnings:
        say(warning)
    sys.stdout.writelines(f"{dump_post(post)}\n" for post in thread.posts)
