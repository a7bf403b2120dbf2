"""A TOML file's text to its checked model, with every failure worded to name the line and the cure."""

import tomllib
from collections.abc import Callable
from typing import Any, TypeVar

from assistant.gamefile import statements
from assistant.gamefile.problems import Problem, of_syntax
from assistant.model.advice import Advice
from assistant.model.errors import InputError

Model = TypeVar("Model")


def parsed(text: str, name: str, check: Callable[[dict[str, Any]], Model], noun: str) -> Model:
    """`name` is what errors call the file, and `noun` says what it should be."""
    try:
        return check(statements.parse(text))
    except tomllib.TOMLDecodeError as error:
        line, words = of_syntax(str(error), text)
        raise InputError(Advice(words, where=f"{name}, line {line}")) from None
    except Problem as problem:
        raise InputError(Advice(str(problem), where=f"{name}{_place(text, problem)}")) from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}: A value is too long or nested too deeply. Check that this is the {noun}.") from None


def _place(text: str, problem: Problem) -> str:
    match problem.where:
        case ["players" | "events" | "alerts" | "roles" | "deals" as table, int(index), *rest]:
            line = statements.line_of(text, (table, index), str(rest[0]) if rest else "")
            return f"{f', line {line}' if line else ''} ({table.removesuffix('s')} {index + 1})"
        case [str(table), str(key), *_]:
            line = statements.line_of(text, (table, None), key)
        case [key, *_]:
            line = statements.line_of(text, (str(key), None)) or statements.line_of(text, (str(key), 0))
        case _:
            line = None
    return f", line {line}" if line else ""
