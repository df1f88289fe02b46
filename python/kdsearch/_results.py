"""What the commands give."""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from ._errors import InputError
from ._native import Term
from ._request import Request, Value, fields

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._rules import Rules


@dataclass(frozen=True)
class Result:
    """How a search for a path or a tour ended. It is true where one was found, and a notebook shows it as a picture.

    Attributes:
        outcome: "found"; "unreachable", which is proved; or "stopped" at a limit, where the answer is unknown.
        moves: The number of moves, or None without a path.
        cost: The sum of their costs, or None without a path.
        states: From the start to the goal.
        actions: One for each move, where the rules name their moves.
        expanded: How many states the search expanded.
        tier: "native" if the moves ran as machine code, or else "engine".
        count: How many shortest paths or tours there are, where that was asked for. Free moves can make it infinite.
        limit: After a stop: "expanded", "time", "memory", "inferences" or "cost".
        lower_bound: After a stop, the cost that no path is below, unless the heuristic overestimates.
        method: What `solve` chose, in short sentences.
    """

    outcome: Literal["found", "unreachable", "stopped"]
    moves: int | None
    cost: int | float | None
    states: list[Any]
    actions: list[Any]
    expanded: int
    tier: str
    count: int | float | None = field(repr=False)
    limit: str | None = field(repr=False)
    lower_bound: int | float | None = field(repr=False)
    method: list[str] = field(repr=False)
    _remark: str = field(repr=False, compare=False)
    _origin: tuple[Rules, Request] | None = field(repr=False, compare=False)

    @staticmethod
    def _of(found: dict[str, Any], rules: Rules, request: Request) -> Result:
        count = found.get("count")
        return Result(
            found["outcome"],
            found.get("moves"),
            found.get("cost"),
            found["states"],
            found["actions"],
            found["expanded"],
            found["tier"],
            # int() refuses a text of many thousand digits.
            float("inf") if "free_cycle" in found else None if count is None else int(Decimal(count)),
            found.get("limit"),
            found.get("lower_bound"),
            found.get("method", []),
            found["text"],
            (rules, request),
        )

    def svg(self) -> str:
        """A picture of the path, on the board or as a chain of states."""
        picture = self._drawn(as_svg=True)
        if picture is None:
            raise InputError("a result that was pickled has left its rules" if self.states else "there is no path")
        return picture

    def _drawn(self, as_svg: bool) -> str | None:
        if self._origin is None or self.cost is None:
            return None
        rules, asked = self._origin
        request = Request(self.states[0], move=asked.move, timeout=asked.timeout)
        return str(fields(rules._loaded.draw(request, self.states, self.actions, self.cost, as_svg))["text"])

    def _repr_svg_(self) -> str | None:
        return self._drawn(as_svg=True)

    def __str__(self) -> str:
        path = self._drawn(as_svg=False) or " -> ".join(map(str, self.states))
        return "\n\n".join(part.rstrip("\n") for part in (path, self._remark) if part)

    def __bool__(self) -> bool:
        return self.outcome == "found"

    def __getstate__(self) -> dict[str, Any]:
        # A worker's answer should not carry all its data back.
        return {**self.__dict__, "_origin": None}


@dataclass(frozen=True)
class Distances:
    """How far the reachable states are. `distances[state]` gives one, and a notebook shows a picture.

    The search keeps only counts, which is far quicker. Looking up a state, `items`, `board` and `svg` search once more.

    Attributes:
        outcome: "complete", or "stopped" at a limit, where the rest describes the nearest states.
        states: How many states there are.
        histogram: The number of states at each distance, nearest first.
        tier: "native" if the moves ran as machine code, or else "engine".
        limit: After a stop: "expanded", "time", "memory", "inferences" or "cost".
    """

    outcome: Literal["complete", "stopped"]
    states: int
    histogram: dict[int | float, int]
    tier: str
    limit: str | None = field(repr=False)
    _rules: Rules = field(repr=False, compare=False)
    _request: Request = field(repr=False, compare=False)

    @staticmethod
    def _of(found: dict[str, Any], rules: Rules, request: Request) -> Distances:
        histogram = dict(found["histogram"])
        states = sum(histogram.values())
        if found["outcome"] == "stopped":
            # The next search should stop at the same state, however long it takes this time.
            request = replace(request, timeout=None, max_memory=None, max_expanded=states)
        return Distances(found["outcome"], states, histogram, found["tier"], found.get("limit"), rules, request)

    @property
    def layers(self) -> list[int]:
        """The number of states at each distance, nearest first."""
        return list(self.histogram.values())

    def items(self) -> list[tuple[Any, int | float]]:
        """Each state with its distance, nearest first."""
        return list(self._items)

    def board(self) -> NDArray[numpy.float64]:
        """The least distance on each square of the rules' board, as a NumPy array with NaN where there is none."""
        import numpy

        if "board" not in self._picture:
            raise InputError("the rules give no board; define board/2 and square/3")
        board = numpy.full(self._picture["board"], numpy.nan)
        for row, column, distance in self._picture["squares"]:
            board[row, column] = distance
        return board

    def svg(self) -> str:
        """A heat map of the board, or else a histogram."""
        return str(self._picture["text"])

    def _repr_svg_(self) -> str:
        return self.svg()

    @cached_property
    def _items(self) -> list[tuple[Any, int | float]]:
        _, terms, _, _ = self._rules._loaded.distances(self._request, True, False)
        return list(zip(terms["states"], terms["distances"], strict=True))

    @cached_property
    def _by_state(self) -> dict[Term, int | float]:
        # Wrapping a state makes a list hashable, and keeps 1 apart from 1.0.
        return {Term("state", state): distance for state, distance in self._items}

    @cached_property
    def _picture(self) -> dict[str, Any]:
        encoded, terms, text, _ = self._rules._loaded.distances(self._request, False, True)
        return fields((encoded, terms, text, []))

    def __getitem__(self, state: Value) -> int | float:
        try:
            return self._by_state[Term("state", state)]
        except KeyError:
            raise KeyError(state) from None

    def __contains__(self, state: Value) -> bool:
        return Term("state", state) in self._by_state

    def __iter__(self) -> Iterator[Any]:
        return (state for state, _ in self._items)

    def __len__(self) -> int:
        return self.states


@dataclass(frozen=True)
class Finding:
    """One fault that `check` found, with its smallest counterexample and the likely repair."""

    kind: str
    severity: Literal["error", "warning"]
    message: str
    hint: str | None
    file: str | None
    line: int | None
    state: Any
    count: int | None


@dataclass(frozen=True)
class Check:
    """What `check` found. `print` and a notebook show the report.

    Attributes:
        findings: The faults, errors first.
        complete: Whether everything was examined. A partial check without findings proves nothing.
        states: How many states were met.
        edges: How many moves join them.
        notes: What the check covered, and what it did not.
    """

    findings: list[Finding]
    complete: bool
    states: int
    edges: int
    notes: list[str]
    _report: str = field(repr=False, compare=False)

    @staticmethod
    def _of(found: dict[str, Any]) -> Check:
        culprits = iter(found["culprits"])
        findings = [
            Finding(
                finding["kind"],
                finding["severity"],
                finding["message"],
                finding.get("hint"),
                finding.get("file"),
                finding.get("line"),
                next(culprits) if "state" in finding else None,
                finding.get("count"),
            )
            for finding in found["findings"]
        ]
        return Check(findings, found["complete"], found["states"], found["edges"], found["notes"], found["text"])

    def __str__(self) -> str:
        return self._report.rstrip("\n")

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


@dataclass(frozen=True)
class Replay:
    """A search that can be played and stepped through. A notebook shows it.

    Attributes:
        html: One page that needs no network.
    """

    html: str = field(repr=False)

    def _repr_html_(self) -> str:
        # The frame keeps the page's scripts and styles apart from the notebook's.
        style = "width: 100%; height: 720px; border: 0"
        page = html.escape(self.html)
        return f'<div><iframe title="Search replay" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe></div>'
