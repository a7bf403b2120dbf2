"""A program in a console that is not UTF-8: code page 437 on Windows, elsewhere a Latin-1 terminal."""

import json
import os
import subprocess
import sys
import time
from io import FileIO
from tempfile import TemporaryFile
from typing import NamedTuple

PATIENCE_SECONDS = 180
PROMPT = "Press Enter"


class Seen(NamedTuple):
    code: int
    screen: str
    waited: bool
    """It asked for Enter, and was still running a second later, when it got it."""


def in_console(command, **options):
    command = list(map(str, command))
    if sys.platform != "win32":
        return _in_terminal(command, **options)
    # A process has one console, so another process opens this one and reads it.
    with TemporaryFile() as report:
        done = subprocess.run(
            [sys.executable, __file__, *command],
            creationflags=subprocess.CREATE_NO_WINDOW,
            stdin=subprocess.DEVNULL,
            stdout=report,
            stderr=report,
            **options,
        )
        report.seek(0)
        assert done.returncode == 0, report.read()
        return Seen(*json.load(report))


def _attend(process, read_screen, press_enter):
    waited, give_up = False, time.monotonic() + PATIENCE_SECONDS
    while process.poll() is None and time.monotonic() < give_up:
        time.sleep(0.1)
        if PROMPT in read_screen() and not waited:
            time.sleep(1)
            waited = process.poll() is None
            press_enter()
    process.terminate()
    return Seen(process.wait(), read_screen(), waited)


def _in_terminal(command, env=os.environ, **options):
    ours, theirs = os.openpty()
    os.set_blocking(ours, False)
    shown = bytearray()
    with os.fdopen(ours, "r+b", buffering=0) as terminal, os.fdopen(theirs, "r+b", buffering=0) as streams:

        def read_screen():
            while more := terminal.read(65536):
                shown.extend(more)
            return shown.decode("latin-1")

        env = {**env, "PYTHONIOENCODING": "latin-1"}
        process = subprocess.Popen(command, stdin=streams, stdout=streams, stderr=streams, env=env, **options)
        return _attend(process, read_screen, lambda: terminal.write(b"\n"))


def _in_own_console(command):
    import ctypes
    import msvcrt
    import struct

    kernel = ctypes.windll.kernel32
    assert kernel.SetConsoleCP(437) and kernel.SetConsoleOutputCP(437)
    with FileIO("CONIN$", "r+") as keys, FileIO("CONOUT$", "r+") as screen:
        keys_handle, screen_handle = (ctypes.c_void_p(msvcrt.get_osfhandle(each.fileno())) for each in (keys, screen))
        done = ctypes.c_ulong()

        def read_screen():
            text = ctypes.create_unicode_buffer(20_000)
            assert kernel.ReadConsoleOutputCharacterW(screen_handle, text, len(text) - 1, 0, ctypes.byref(done))
            return text.value.rstrip()

        def press_enter():
            # A key event: down, once, Enter's virtual key, scan code and character, with no other key held.
            event = struct.pack("<HxxiHHHHI", 1, True, 1, 13, 28, 13, 0)
            assert kernel.WriteConsoleInputW(keys_handle, event, 1, ctypes.byref(done))

        return _attend(subprocess.Popen(command, stdin=keys, stdout=screen, stderr=screen), read_screen, press_enter)


if __name__ == "__main__":
    print(json.dumps(_in_own_console(sys.argv[1:])))
