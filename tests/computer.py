"""A user who has never run mafiamod: their own home, a browser that notes what it is asked to open, and processes."""

import os
import subprocess
import sys
import time
from tempfile import TemporaryFile

import lxml.html
import requests

PATIENCE_SECONDS = 180
_KEPT = ("SYSTEM", "WIN", "COMSPEC", "USERNAME", "PATHEXT", "LANG", "LC_")


class Computer:
    def __init__(self, folder, command):
        self.command = list(map(str, command))
        self.home = folder / "Zoë's игры"
        self.temp = self.home / "temp"
        self.temp.mkdir(parents=True)
        self._opened = self.home / "opened.txt"
        self._opened.touch()
        self._started = []
        self.environment = {
            **{key: value for key, value in os.environ.items() if key.upper().startswith(_KEPT)},
            **dict.fromkeys(["HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"], str(self.home)),
            **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(self.temp)),
            "PATH": os.path.expandvars(r"%SYSTEMROOT%\System32") if sys.platform == "win32" else str(self.temp),
            "BROWSER": str(self._browser()),
        }

    def _browser(self):
        if sys.platform == "win32":
            path, text = self.home / "browser.bat", '@>>"%~dp0opened.txt" echo %*\n'
        else:
            path, text = self.home / "browser", '#!/bin/sh\necho "$1" "$LD_LIBRARY_PATH" >>"$HOME/opened.txt"\n'
        path.write_text(text, encoding="ascii")
        path.chmod(0o700)
        return path

    def start(self, *arguments, out=subprocess.DEVNULL, err=subprocess.DEVNULL):
        process = subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=self.home,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=out,
            stderr=err,
        )
        self._started.append(process)
        return process

    def run(self, *arguments, code=0):
        """Its standard output and its standard error. Not by pipes, which Wine's desktop would hold open."""
        with TemporaryFile("w+", encoding="utf-8") as out, TemporaryFile("w+", encoding="utf-8") as err:
            ended = self.start(*arguments, out=out, err=err).wait(PATIENCE_SECONDS)
            out.seek(0)
            err.seek(0)
            assert ended == code, err.read()
            return out.read(), err.read()

    def opened(self, number):
        """What the browser was given that time, counting from 1."""
        give_up = time.monotonic() + PATIENCE_SECONDS
        while len(lines := self._opened.read_text(encoding="utf-8").split("\n")) <= number:
            running = [process for process in self._started if process.poll() is None]
            assert time.monotonic() < give_up, "No browser was opened."
            if not running:
                give_up = min(give_up, time.monotonic() + 5)
            time.sleep(0.1)
        return lines[number - 1].strip()

    def switch_off(self):
        for process in self._started:
            if process.poll() is None and sys.platform == "win32":
                # A built file runs as two processes, and on Windows the first passes no signal on.
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
            process.terminate()
            process.wait()


class Visit:
    """A browser at the desk."""

    def __init__(self, link):
        self.session = requests.Session()
        self.session.trust_env = False
        self.go(link)

    def go(self, address):
        return self._arrive(self.session.get(address, timeout=PATIENCE_SECONDS))

    def press(self, button, **typed):
        pressed = next(each for each in self.page.iter("button") if button in each.text_content())
        form = next(pressed.iterancestors("form"))
        fields = dict(form.form_values()) | typed
        return self._arrive(self.session.post(form.action or self.page.base_url, fields, timeout=PATIENCE_SECONDS))

    def _arrive(self, reply):
        assert reply.status_code == 200, reply.text
        self.page = lxml.html.fromstring(reply.text, base_url=reply.url)
        self.page.make_links_absolute()
        return " ".join(self.page.text_content().split())
