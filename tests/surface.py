"""Today's public surface, one fact a line, in a user's words and not by the names of our classes.

A line with ` requires ` is a demand on the user, which may be dropped and not added. Any other is a promise.
"""

import dataclasses
import inspect
import typing
from datetime import datetime, timedelta
from importlib.resources import files
from pathlib import Path
from unittest import mock

import click
import jinja2
from jinja2 import nodes
from pydantic import BaseModel

import assistant.game
from assistant.cli import mafiamod
from assistant.model.schema.events import EVENT_TYPES
from assistant.model.schema.gamefile import GameFile
from tests.games import START, Table, guardians_roles, paste_all, wheel_roles
from tests.render.templating.test_posts import DRAFTS
from tests.web.desks import Desk

TEMPLATES = Path(str(files("assistant.templates")))
OWN_PAGES = ("tally.html", "history.html", "parts.html", "base.html", "page.css")
ROUTES = ("/", "/game/", "/game/?at=1", "/game/history.html", "/game/tally.json", "/game/tally.json?at=1")
ASSETS = tuple(folder + name for folder in ("/", "/game/") for name in ("page.css", "page.js", "icon.svg"))
KINDS = {bool: "true or false", int: "a number", str: "text", datetime: "a time"}
PYTHON_MEMBERS = {"Agenda": ("drafts", "unsent", "waiting"), "Draft": ("title", "text", "to", "write")}


def commands(command=mafiamod, owner="command"):
    yield owner
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for param in command.params:
        flags = param.opts + param.secondary_opts
        for name in [f"argument {arguments.index(param) + 1}"] if param in arguments else flags:
            yield f"{owner} {name} {'is a switch' if getattr(param, 'is_flag', False) else 'takes a value'}"
            yield from (f"{owner} {name} may be {choice}" for choice in getattr(param.type, "choices", ()))
            if param.multiple or param.nargs == -1:
                yield f"{owner} {name} repeats"
            if param.required:
                yield f"{owner} requires {name}"
            if type(param.default) in (int, float, str) and param.default != "":
                yield f"{owner} {name} defaults to {param.default}"
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), f"{owner} {name}")


def types_in(annotation):
    yield annotation
    for part in typing.get_args(annotation):
        yield from types_in(part)


def keys(owner, table):
    yield owner
    for name, field in table.model_fields.items():
        key = f"{owner}.{field.alias or name}"
        yield key
        if field.is_required():
            yield f"{owner} requires {name}"
        elif isinstance(field.default, timedelta):
            yield f"{key} defaults to {field.default.total_seconds():.0f} seconds"
        elif isinstance(field.default, int | str) and name != "format":
            yield f"{key} defaults to {field.default!r}"
        for part in types_in(field.annotation):
            if typing.get_origin(part) is typing.Literal:
                yield from (f"{key} may be {choice}" for choice in typing.get_args(part))
            elif inspect.isclass(part) and issubclass(part, BaseModel):
                yield from keys(key, part)


def game_file():
    yield from keys("key file", GameFile)
    for type, event in EVENT_TYPES.items():
        yield from keys(f"event {type}", event)


def parameters(owner, function):
    yield owner
    for place, each in enumerate(inspect.signature(function).parameters.values(), 1):
        yield f"{owner} takes {each.name}" + ("" if each.kind is each.KEYWORD_ONLY else f" at place {place}")
        if each.default is each.empty:
            yield f"{owner} requires {each.name}"


def python():
    for name in assistant.game.__all__:
        value = getattr(assistant.game, name)
        yield f"python {name}"
        if inspect.isfunction(value):
            yield from parameters(f"python {name}", value)
        elif inspect.isclass(value) and issubclass(value, assistant.game.MafiamodError):
            yield f"python {name} is a MafiamodError"
    agenda = assistant.game.due(Table().game)
    for name, sample in (("Agenda", agenda), ("Draft", agenda.drafts[0])):
        yield from (f"python {name}.{member}" for member in PYTHON_MEMBERS[name] if hasattr(sample, member))
    yield from parameters("python Draft.write", agenda.drafts[0].write)


def fields(path, value):
    """All that can be reached from a value, and the kind of each."""
    yield path
    if kind := next((words for type, words in KINDS.items() if isinstance(value, type)), None):
        yield f"{path} is {kind}"
    elif isinstance(value, list | tuple) and not hasattr(value, "_fields"):
        for item in value:
            yield from fields(f"{path}[]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from fields(f"{path}.{key}", item)
    elif inspect.isroutine(value):
        yield from parameters(path, value)
    elif dataclasses.is_dataclass(value) or hasattr(value, "_fields"):
        # A role is the engine's own record. The manual promises two of its fields.
        names = ("name", "side") if path.endswith("wheel[]") else set(dir(value)) - set(dir(tuple))
        for name in names:
            if not name.startswith("_"):
                yield from fields(f"{path}.{name}", getattr(value, name))


def template_files():
    """A game's own template may import, extend or replace any of these."""
    posts = {path.relative_to(TEMPLATES / "posts").as_posix(): path for path in (TEMPLATES / "posts").rglob("*.j2")}
    pages = {name: TEMPLATES / "pages" / name for name in OWN_PAGES}
    for name, path in (posts | pages).items():
        yield f"template {name}"
        tree = jinja2.Environment().parse(path.read_text(encoding="utf-8") if path.suffix != ".css" else "")
        if Path(name).stem in ("parts", "base", "abilities") or name.startswith("dialects/"):
            yield from exports(f"template {name}", tree)


def exports(owner, tree):
    yield from (f"{owner} block {block.name}" for block in tree.find_all(nodes.Block))
    for node in tree.body:
        if isinstance(node, nodes.Assign):
            yield f"{owner} sets {node.target.name}"
        elif isinstance(node, nodes.Macro):
            macro, names = f"{owner} macro {node.name}", [argument.name for argument in node.args]
            yield macro
            yield from (f"{macro} takes {name} at place {place}" for place, name in enumerate(names, 1))
            yield from (f"{macro} requires {name}" for name in names[: len(names) - len(node.defaults)])


def sample_games():
    """Between them, these give every field of the tally a value."""
    signups = Table("guardians", guardians_roles()).dawn().post("Pike", "<b>Guard: Gate</b>")
    minigames = Table("guardians", guardians_roles()).dawn().sign_up()
    minigames.event("swap", players=["Quillfeather", "Wallaby"]).event("confirm", player="Foxglove")
    paste_all(paste_all(paste_all(minigames)).vote("Marigold", "Foxglove", "Wallaby"))
    minigames.now("deadline", at=START + timedelta(days=9)).vote("the weather", "Pike")
    over = Table("wheel", wheel_roles(6)).dawn().now("replace", player="Pike", by="Newcomer")
    paste_all(over.vote("Newcomer", "Marigold").now("win", side="town"))
    return [signups, minigames, over]


def tally(folder):
    for number, table in enumerate(sample_games()):
        client = Desk(folder / str(number), table).tally
        for address in ROUTES + ASSETS:
            reply = client.get(address)
            yield f"route {address} gives {reply.status_code} {reply.mimetype}"
        yield from fields("json tally", client.get("/game/tally.json").json)


def rendered(folder):
    """The routes and the JSON, and what each template is really given while all drafts and pages are made."""
    given, new_context = [], jinja2.Template.new_context

    def spy(template, variables=None, shared=False, locals=None):
        if variables and not shared:
            given.append((template, variables))
        return new_context(template, variables, shared, locals)

    with mock.patch.object(jinja2.Template, "new_context", spy):
        yield from tally(folder)
        for draft in DRAFTS:
            draft.write("Story.", "phpbb")
    for template, variables in given:
        is_post = template.name.endswith(".j2")
        if is_post or template.name in OWN_PAGES:
            sort = "post" if is_post else "page"
            own_filters = template.environment.filters.keys() - jinja2.defaults.DEFAULT_FILTERS
            yield from (f"variable {sort} filter {name}" for name in own_filters)
            for name, value in variables.items():
                yield f"template {template.name} gets {name}"
                yield from fields(f"variable {sort} {name}", value)


def surface(folder):
    return {*commands(), *game_file(), *python(), *template_files(), *rendered(folder)}
