"""What the built file runs. It first makes up for being unpacked into a temporary folder."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from assistant.cli.start.launcher import launch

RENEW_SECONDS = 3600


def give_back_the_systems_libraries() -> None:
    """On Linux, a browser or an upload command that we start would otherwise load our copies, and may fail on them."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original


def keep_renewing(folder: Path) -> None:
    """A game runs for weeks, and systems clear away temporary files that have been left alone for some days."""
    while True:
        time.sleep(RENEW_SECONDS)
        for path in folder.rglob("*"):
            with suppress(OSError):
                os.utime(path)


give_back_the_systems_libraries()
# A mafiamod that one of our children starts must unpack itself, since our folder goes when we end.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
threading.Thread(target=keep_renewing, args=[Path(__file__).parent], daemon=True).start()
launch()
