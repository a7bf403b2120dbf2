"""Each cure in the words of the desk, whose user has no terminal and never opens the game file."""

import re
from typing import NamedTuple

from flask import request, url_for
from markupsafe import Markup, escape

from assistant.model.advice import Advice, Cure
from assistant.model.schema.gamefile import SETTINGS
from assistant.web.desk.secrecy import SHOW, secrets_shown

_KEY = re.compile(r"`([a-z_]+)`")
_LABELS = {setting.key: setting.description for setting in SETTINGS.values()}


class DeskCure(NamedTuple):
    words: str
    form: str = ""
    """Where it is done: a page of the game, and the id of the form on it. Empty for the form that was just sent."""
    secret: bool = False
    """That form is there only while secrets are showing."""


CURES = {
    Cure.OVERRIDE: DeskCure("If you change it all the same, tell the players."),
    Cure.MODERATORS: DeskCure("Check the moderators’ names.", "settings#moderators"),
    Cure.THREAD: DeskCure("Give the thread’s link.", "settings#thread"),
    Cure.READ: DeskCure("Check the thread’s link.", "settings#thread"),
    Cure.LOG_IN: DeskCure("Log in, if the address is right.", "settings#log-in"),
    Cure.COOKIES: DeskCure("Export your browser’s cookies to a file, and give that file.", "settings#cookies"),
    Cure.PASSWORD: DeskCure("Log in again.", "settings#log-in"),
    Cure.TEMPLATES: DeskCure("Correct the folder’s name.", "settings#templates"),
    Cure.EARLIER_POST: DeskCure("If you mean it, give the post from which it held."),
    Cure.OPEN_DAY: DeskCure("Give a post from an open day, or start Day {day} first.", "rulings#day"),
    Cure.VOTER: DeskCure("Choose who cast it."),
    Cure.DAY: DeskCure("Enter the day’s start.", "rulings#day"),
    Cure.DEATH: DeskCure("Enter any death.", "rulings#kill"),
    Cure.WIN: DeskCure("Enter the winner.", "rulings#win"),
    Cure.REPLACE: DeskCure("Enter any replacement.", "players#replace"),
    Cure.DEADLINE: DeskCure("Set the deadline.", "now#deadline"),
    Cure.FORTRESS: DeskCure("Enter what is missing.", "rulings#place"),
    Cure.NAME_MODERATOR: DeskCure("Name the moderator under “Help it along”.", "adopt#help"),
    Cure.NAME_PLAYERS: DeskCure("Name each player under “Help it along”.", "adopt#help"),
    Cure.NAME_EACH_ONCE: DeskCure("Check the names under “Help it along”."),
    Cure.ROLES: DeskCure("Give the roles.", "private#roles", secret=True),
    Cure.CAST: DeskCure("Check the cast.", "private#roles", secret=True),
    Cure.OWN_RULES: DeskCure("Write them under “What it does”.", "private#roles", secret=True),
    Cure.SETTLED: DeskCure("Then say that it is all.", "now#aftermath", secret=True),
    Cure.TOPICS: DeskCure("Check the private topics.", "private#topics", secret=True),
    Cure.LIST_ROLES: DeskCure("Paste their list on the Private page.", "private#paste-roles", secret=True),
    Cure.OWN_SIDES: DeskCure("Say whether they do, under Settings and “Night rulings”.", "settings#own_sides"),
    Cure.SIDES: DeskCure("Give the sides.", "private#roles", secret=True),
    Cure.NEW_GAME: DeskCure("Put it back, if it was moved."),
    Cure.POSTS_FILE: DeskCure("Give the thread’s link instead.", "settings#thread"),
    Cure.ONLY_DRAFTS: DeskCure("They are all on the Now page.", "now#main"),
    Cure.TIMEZONE: DeskCure("Choose the time zone.", "settings#timezone"),
    Cure.READ_AGAIN: DeskCure("Read the thread.", "now#read"),
    Cure.FLAG: DeskCure("Check the post.", "now#holds"),
    Cure.NIGHT: DeskCure("Go to the night.", "now#night", secret=True),
    Cure.PAST_NIGHT: DeskCure("Go to that night.", "private#past-nights", secret=True),
    Cure.END_DAY: DeskCure("End the day.", "rulings#end-day"),
    Cure.LOT: DeskCure("Draw the lot.", "rulings#lot"),
    Cure.PLACE: DeskCure("Place a player.", "rulings#place"),
    Cure.AWARD: DeskCure("Decide a minigame.", "rulings#award"),
    Cure.TAKE_BACK: DeskCure("Take it back.", "rulings#given", secret=True),
    Cure.ALERTS: DeskCure("Test or remove it.", "settings#alerts"),
    Cure.PUBLISH: DeskCure("Check the folder.", "settings#publish"),
    Cure.TWIN: DeskCure("Archive or remove one of the two.", "settings#manage"),
    Cure.RULE: DeskCure("Go to the rulings.", "rulings#main"),
    Cure.PLAYERS: DeskCure("Check the players.", "players#main"),
    Cure.OTHER_SETUP: DeskCure("Under “Help it along”, name each player or choose “Any other game”.", "adopt#help"),
}


def in_desk_words(message: object) -> str:
    """An error or a warning as plain text."""
    advice = Advice.of(message)
    cure = CURES[advice.cure].words.format(**advice.data) if advice.cure else ""
    return f"{_labelled(advice.fact)} {cure}".strip()


def advised(message: object, otherwise: str = "") -> Markup:
    """For a page: the cure is a link to its form. `otherwise` names the cure for a message that has none."""
    advice = Advice.of(message)
    cure = advice.cure or (Cure[otherwise] if otherwise else None)
    name = (request.view_args or {}).get("name")
    if not (cure and CURES[cure].form and name):
        return escape(in_desk_words(advice))
    words, form, secret = CURES[cure]
    warning = " (it shows secrets)" if secret and not secrets_shown() else ""
    link = Markup('<a href="{}">{}</a>').format(_address(name, form, secret), words.format(**advice.data))
    return Markup("{} {}{}").format(_labelled(advice.fact), link, warning)


def _labelled(fact: str) -> str:
    """A key of the game file, in backticks, is called what the desk's form calls it."""
    return _KEY.sub(lambda key: f"“{_LABELS.get(key[1], key[1].replace('_', ' '))}”", fact)


def _address(name: str, form: str, secret: bool) -> str:
    page, _, anchor = form.partition("#")
    if page == "adopt":
        return url_for("make.adopt", again=name, _anchor=anchor)
    if request.endpoint == f"show.{page}" and (secrets_shown() or not secret):
        return f"#{anchor}"
    return url_for(f"show.{page}", name=name, secrets=SHOW if secret else None, _anchor=anchor)
