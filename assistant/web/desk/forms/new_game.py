"""The form for a new game. Any list but one of bare names is shown as it was understood before anything is made."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from flask import request

from assistant.forums import is_url, read_source
from assistant.game.manage.casting import Casting
from assistant.game.manage.new import new_game, setup_named
from assistant.game.manage.signups import Signups, read_signups
from assistant.gamefile.setups import SETUPS, SHIPPED, Setup, loads_setup, shipped
from assistant.model.errors import InputError
from assistant.model.text import decode, listed
from assistant.reading.lists.names import read_list
from assistant.render.secret import is_composed_setup
from assistant.web.desk.context import Feedback, Form, desk_context
from assistant.web.desk.forms.cast import corrected

OWN_FILE = "file"
_UNDERSTOOD_FROM = ("setup", "players", "roles", "setup_text")


class NewGameForm:
    def __init__(self) -> None:
        self.typed = {key: value.replace("\r\n", "\n") for key, value in request.form.items()}
        # A browser does not send a file twice, so its text goes on in a hidden field.
        if (upload := request.files.get("setup_file")) and upload.filename:
            text = decode(upload.read()).replace("\r\n", "\n")
            self.typed |= {"setup": OWN_FILE, "setup_text": text, "setup_name": upload.filename}
        self.casting: Casting | None = None
        self.doubts: list[str] = []
        """All that the pasted list raises, also those that the moderator has settled."""
        self.origins: list[str] = []
        """Which entry of the list each row of the table stands for."""

    @property
    def variables(self) -> dict[str, Any]:
        return {
            "typed": self.typed,
            "ready_made": {name: shipped(name) for name in SHIPPED},
            "casting": self.casting,
            "doubts": self.doubts,
            "origins": self.origins,
            "runs_roles": is_composed_setup(self.typed.get("setup", "")),
            "checked": self._digest,
        }

    @property
    def _digest(self) -> str:
        return desk_context().digest(repr([self.typed.get(key, "").strip() for key in _UNDERSTOOD_FROM]))

    def make(self, form: Form) -> tuple[Path, Feedback] | None:
        """None while the moderator has yet to check what was understood."""
        moderators, pasted, source = read_list(form["moderators"]).players, form["players"].strip(), self._source()
        if not moderators:
            raise InputError("Give your name on the forum, so that your posts are known as the moderator's.")
        casting = Casting.read("" if is_url(pasted) else form["players"], form.get("roles", ""), source)
        is_own = self.typed["setup"] == OWN_FILE
        is_as_typed = is_url(pasted) or casting.names == [line.strip() for line in pasted.splitlines() if line.strip()]
        if is_own or not (casting.is_plain and is_as_typed):
            is_same_list = form.get("checked") == self._digest
            self.doubts = casting.cast.doubts
            casting = self._as_corrected(casting, form, is_same_list=is_same_list)
            casting.players(runs_roles=False)  # It refuses what the page could not show, such as an endless role.
            casting.pool(runs_roles=False)
            self.casting = casting
            if not is_same_list or "again" in form:
                return None
            if casting.cast.doubts:
                raise InputError("Nothing is made yet. Put the table right, and tick off each question above it.")
        settings = {key: form.get(key, "").strip() for key in ("title", "thread", "dialect")}
        signups = Signups(casting.names, casting.cast.replacements)
        if is_url(pasted):
            thread = read_source(pasted)
            signups = read_signups(thread, moderators, len(casting.to_deal) or (source.players if source else None))
            settings["dialect"] = settings["dialect"] or ("" if settings["thread"] else thread.dialect or "")
        path = desk_context().free_path(settings["title"])
        file = new_game(
            path,
            source if source and is_own else self.typed["setup"],
            moderators,
            signups.players,
            seats=casting.seats,
            to_deal=casting.to_deal,
            settings={**settings, "replacements": signups.replacements},
        )
        is_dealt = file.players[0].role and not casting.has_roles
        lines = [f"The {len(file.players)} players: {listed(player.name for player in file.players)}."]
        lines += [f"Waiting to replace in: {listed(file.replacements)}."] * bool(file.replacements)
        return path, Feedback(f"The game is made{', and the roles are dealt' if is_dealt else ''}.", lines=lines)

    def _as_corrected(self, casting: Casting, form: Form, *, is_same_list: bool) -> Casting:
        """The table's corrections outlast a mended list. A tick holds only for the list that it was given on."""
        before = self.typed.get("players before", "")
        shown = [] if is_url(before.strip()) else Casting.read(before, source=casting.source).cast.entries
        entries = corrected(casting.cast.entries, casting.cast.entries if is_same_list else shown, form)
        self.origins = list(entries)
        ticked = [doubt for number, doubt in enumerate(self.doubts) if is_same_list and f"settled {number}" in form]
        doubts = [doubt for doubt in self.doubts if doubt not in ticked]
        return replace(casting, cast=casting.cast._replace(entries=list(entries.values()), doubts=doubts))

    def _source(self) -> Setup | None:
        setup, text = self.typed.get("setup", ""), self.typed.get("setup_text", "")
        if setup == OWN_FILE and text:
            try:
                return loads_setup(text, self.typed.get("setup_name", "The setup file"))
            except InputError as error:  # With its line, which the desk leaves out for a game file.
                raise InputError(f"{error} Then choose the file again.") from None
        if setup not in SETUPS:
            raise InputError("Choose your setup file." if setup == OWN_FILE else "Choose a setup.")
        return setup_named(setup)
