"""The time and memory that one rendering has used, and what an operation would add."""

import re
import time
from collections.abc import ItemsView, Iterator, KeysView, ValuesView
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import is_dataclass
from types import MethodType
from typing import Any

from jinja2.exceptions import SecurityError

_TIMES_LARGEST = 5
"""All the values of one rendering together may be this many times the largest."""
_MAX_ESTIMATE = 20_000_000
MAX_BITS = 1000
MAX_SLOW = 50_000
_ITEM = 8
TOO_LARGE = "that value would be too large"

_GROWING = frozenset(
    [
        *("center", "ljust", "rjust", "zfill", "expandtabs", "indent", "wordwrap", "replace", "translate", "join"),
        *("batch", "slice", "tojson", "urlize", "to_bytes"),
    ]
)
"""Filters and methods whose result can be as large as their subject times an argument."""
_SLOW = frozenset(["wordwrap", "striptags", "urlize", "pprint", "strftime", "encode", "decode", "round"])
"""Those whose time grows faster than their arguments."""
_STRIPPING = frozenset(["trim", "strip", "lstrip", "rstrip"])
_COLLECTIONS = (list, tuple, set, frozenset, KeysView, ValuesView, ItemsView)


class _Meter:
    def __init__(self, seconds: float, largest: int) -> None:
        self._seconds, self.largest = seconds, largest
        self._ends = time.thread_time() + seconds  # Not the wall clock: a busy computer is no fault of the template.
        self._made = 0
        self._views: dict[int, tuple[object, int]] = {}

    def charge(self, value: Any) -> Any:
        if time.thread_time() > self._ends:
            raise SecurityError(f"it takes longer than {self._seconds:g} s")
        if self.weigh(value) > self.largest or (isinstance(value, int) and value.bit_length() > MAX_BITS):
            raise SecurityError(TOO_LARGE)
        if isinstance(value, str | bytes | list | tuple | dict):
            self._made += len(value) * (1 if isinstance(value, str | bytes) else _ITEM)
        if self._made > _TIMES_LARGEST * self.largest:
            raise SecurityError("it needs too much memory")
        return value

    def weigh(self, value: Any) -> int:
        """About its length when printed: a part that it holds twice counts twice."""
        if isinstance(value, str | bytes):
            return len(value)
        if isinstance(value, int):
            return value.bit_length() // 3
        if isinstance(value, MethodType):
            return self.weigh(value.__self__)
        if is_dataclass(value):
            if id(value) not in self._views:
                self._views[id(value)] = value, self.weigh(vars(value).values())
            return self._views[id(value)][1]
        if isinstance(value, dict):
            return self.weigh(value.items())
        weight = 0
        for item in value if isinstance(value, _COLLECTIONS) else ():
            weight += _ITEM + self.weigh(item)
            if weight > self.largest:
                break
        return weight

    def size(self, value: Any) -> int:
        """A number counts as the width that it may be."""
        return abs(value) if isinstance(value, int) else len(value) if isinstance(value, range) else self.weigh(value)


ESTIMATED = frozenset([*_GROWING, *_SLOW, *_STRIPPING, "sum", "format"])
running: ContextVar[_Meter] = ContextVar("meter")


@contextmanager
def bounded(seconds: float, largest: int) -> Iterator[None]:
    """Around all rendering in a `Bounded`. `largest` is the most characters in one value."""
    token = running.set(_Meter(seconds, largest))
    try:
        yield
    finally:
        running.reset(token)


def expect(size: int, limit: int = _MAX_ESTIMATE) -> None:
    if size > limit:
        raise SecurityError(TOO_LARGE)


def estimate(name: str, subject: Any, arguments: list[Any]) -> None:
    meter = running.get()
    sizes = [meter.size(each) for each in arguments]
    if name in _GROWING:
        own = len(subject) * _ITEM if isinstance(subject, list | tuple | range) else meter.weigh(subject)
        own = meter.weigh(subject) if name == "tojson" else own
        expect((own + 1) * max(sizes, default=1))
    if name in ("batch", "slice"):
        expect(max(sizes, default=0), MAX_SLOW)
    if name in _SLOW:
        expect(meter.weigh(subject) + sum(sizes), MAX_SLOW)
    if name in _STRIPPING:
        expect(sum(sizes), MAX_BITS)
    if name == "sum" and any(isinstance(each, list | tuple) for each in arguments):
        expect(meter.size(subject), MAX_SLOW)
    if name == "format":
        estimate_percent(str(subject), arguments)


def estimate_percent(form: str, values: list[Any]) -> None:
    meter = running.get()
    measure = meter.size if "*" in form else meter.weigh
    widths = sum(widest(spec) for spec in re.findall(r"[%)][-+ #\d.*]+", form))
    expect(widths + form.count("%") * max(map(measure, values), default=0))


def widest(spec: str) -> int:
    return max((int(digits.lstrip("0")[:12] or 0) for digits in re.findall(r"\d+", spec)), default=0)
