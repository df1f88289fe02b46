"""What a command is asked, and the reading of its reply."""

from __future__ import annotations

import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from ._errors import InputError, RulesWarning
from ._native import Term

if TYPE_CHECKING:
    from ._native import _Reply

Value: TypeAlias = int | float | str | list[Any] | Term
"""A Python value that stands for a Prolog term. A `str` is an atom."""

Heuristic: TypeAlias = str | os.PathLike[str] | Callable[[Any], float] | None


class Limits(TypedDict, total=False):
    """What a call may spend."""

    timeout: float | None
    max_expanded: int | None
    max_memory: int | None
    max_inferences: int | None


class Options(Limits, total=False):
    """The keywords of every search."""

    move: str | None
    tier: Literal["auto", "engine", "native"]


@dataclass(frozen=True)
class Request:
    """The native module reads these fields by name."""

    start: Value | None = None
    goal: Value | None = None
    all_starts: bool = False
    heuristic: str | Callable[[Any], float] | None = None
    threads: int | None = None
    move: str | None = None
    tier: str = "auto"
    timeout: float | None = None
    max_expanded: int | None = None
    max_memory: int | None = None
    max_inferences: int | None = None


def request(
    options: Mapping[str, Any],
    start: Value | None = None,
    goal: Value | None = None,
    heuristic: Heuristic = None,
    all_starts: bool = False,
    threads: int | None = None,
    allowed: Iterable[str] = tuple(Options.__annotations__),
) -> Request:
    """Check the keywords of a call. A count may be written as a float, such as 1e6."""
    checked = dict(options)
    for name, value in options.items():
        if name not in allowed:
            raise TypeError(f"there is no keyword {name!r}; the shared ones are {', '.join(allowed)}")
        if name.startswith("max_") and value is not None:
            if isinstance(value, str) or not 0 <= value < 2**63 or value != int(value):
                raise InputError(f"{name} must be a whole number, zero or more, and not {value!r}")
            checked[name] = int(value)
    if threads is not None and not (isinstance(threads, int) and 0 < threads < 2**31):
        raise InputError(f"threads must be a whole number, one or more, and not {threads!r}")
    if all_starts and start is not None:
        raise InputError("all_starts takes the starts from start/1, so no start may be given")
    chosen = os.fspath(heuristic) if isinstance(heuristic, os.PathLike) else heuristic
    return Request(start, goal, all_starts, chosen, threads, **checked)


def fields(reply: _Reply) -> dict[str, Any]:
    """The fields of a reply, with its `text`. Its warnings are issued."""
    encoded, terms, text, messages = reply
    warn(messages)
    return {**json.loads(encoded), **terms, "text": text}


def warn(messages: Iterable[str]) -> None:
    """Issue each message as a warning about the line that called this package."""
    for message in messages:
        frame, level = sys._getframe(), 1
        while frame.f_back and frame.f_globals.get("__package__") == __package__:
            frame, level = frame.f_back, level + 1
        warnings.warn(message.removeprefix("warning: "), RulesWarning, stacklevel=level)
