"""Loaded rules, and the commands on them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from . import _native
from ._data import Data, PathLike, Table, Text, fact_tables, grid_table
from ._errors import InputError
from ._request import Heuristic, Limits, Options, Request, Value, fields, request, warn
from ._results import Check, Distances, Replay, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Header = Literal["auto", "yes", "no"]
Strategy = Literal["best-first", "ida", "greedy", "depth-first", "astar", "dijkstra", "bfs", "dfs", "iddfs"]

_LIMITS = tuple(Limits.__annotations__)


@dataclass(frozen=True)
class _Recipe:
    """All that some rules were loaded from. Two recipes are equal where one is a copy of the other."""

    texts: tuple[Text, ...] = field(compare=False)
    grid: Table | None = field(compare=False)
    facts: tuple[tuple[str, Table], ...] = field(compare=False)
    header: str = field(compare=False)
    limits: Request = field(compare=False)
    identity: bytes = field(default_factory=lambda: os.urandom(16))

    @staticmethod
    def of(text: Text, grid: Data | None, facts: Mapping[str, Data] | None, header: Header, limits: Limits) -> _Recipe:
        tables = () if facts is None else fact_tables(facts)
        cells = None if grid is None else grid_table(grid)
        return _Recipe((text,), cells, tables, header, request(limits, allowed=_LIMITS))

    def load(self) -> _native.Loaded:
        return _native.Loaded([text.source() for text in self.texts], self.grid, self.facts, self.header, self.limits)


class Rules:
    """A Prolog program that defines moves: `move(State, Next)`, or `move(State, Next, Action, Cost)`.

    Rules never change once they are loaded, and each call starts from them afresh. Threads can share them, and other
    threads run while one searches. They can be pickled, with their data.

    Every search also takes these keywords:
        move: A goal over From, To and perhaps Action and Cost, in place of move/2 or move/4.
        tier: "auto", "engine" or "native". It changes the speed, and never the result.
        timeout: In seconds.
        max_expanded: The most states to expand.
        max_memory: In bytes. By default, half of what is free.
        max_inferences: The most work for one call of the rules.
    """

    def __init__(
        self,
        text: str,
        *,
        grid: Data | None = None,
        facts: Mapping[str, Data] | None = None,
        header: Header = "auto",
        **limits: Unpack[Limits],
    ) -> None:
        """Load Prolog text.

        Args:
            text: The clauses.
            grid: Gives cell(Row, Col, Value) and grid_size(Rows, Cols): a path, a text of several lines, a list of
                lines, a list of rows or a NumPy array. Of booleans, True is '#' and False is '.'.
            facts: For each name, a path or some rows, each of which becomes a fact of that name.
            header: Whether the first row of a file names its columns.

        Raises:
            InputError: A syntax error, or data that cannot be read.
        """
        if not isinstance(text, str) or (text.endswith((".pl", ".rules")) and len(text.split()) == 1):
            raise InputError(f"Rules() takes Prolog text; for a file, write Rules.load({str(text)!r})")
        self._load(_Recipe.of(Text("rules", text.encode()), grid, facts, header, limits))

    @staticmethod
    def load(
        path: PathLike,
        *,
        grid: Data | None = None,
        facts: Mapping[str, Data] | None = None,
        header: Header = "auto",
        **limits: Unpack[Limits],
    ) -> Rules:
        """Load a file or, where there is none, the bundled rules of that name. The keywords are those of `Rules`."""
        return Rules.__new__(Rules)._load(_Recipe.of(Text.of_file(path), grid, facts, header, limits))

    def with_file(self, path: PathLike) -> Rules:
        """These rules and one more file or bundled name, whose predicates replace any of the same name and arity."""
        return self._with(Text.of_file(path))

    def with_text(self, text: str) -> Rules:
        """These rules and more clauses, whose predicates replace any of the same name and arity."""
        return self._with(Text(f"text {len(self._recipe.texts) + 1}", text.encode()))

    def term(self, text: str) -> Any:
        """Read a term, with the operators that the rules declare. A goal may hold variables: `rules.term("_-2")`."""
        return self._loaded.term(text)

    def path(
        self,
        start: Value | None = None,
        goal: Value | None = None,
        *,
        strategy: Strategy = "best-first",
        heuristic: Heuristic = None,
        all_starts: bool = False,
        count: bool = False,
        **options: Unpack[Options],
    ) -> Result:
        """Find a path: by default a shortest one, unless the heuristic overestimates.

        Args:
            start: By default, the first answer of start/1.
            goal: A state or a pattern. By default, any state that passes goal/1.
            strategy: The order of the search. "best-first" or "astar", "dijkstra" and "ida" find the least cost.
            heuristic: "zero", a predicate's name, a file, or a function from a state to its estimate. A function is
                called on another thread, and may be asked about a state twice. By default, the rules' own.
            all_starts: Start from any answer of start/1.
            count: Also count the shortest paths.
        """
        asked = request(options, start, goal, heuristic, all_starts)
        return Result._of(fields(self._loaded.path(asked, strategy, count)), self, asked)

    def solve(
        self,
        start: Value | None = None,
        goal: Value | None = None,
        *,
        heuristic: PathLike | None = None,
        all_starts: bool = False,
        threads: int | None = None,
        **options: Unpack[Options],
    ) -> Result:
        """Find a cheapest path by whatever means is quickest. The result's `method` says what was chosen.

        Args:
            start: By default, the first answer of start/1.
            goal: A state or a pattern. By default, any state that passes goal/1.
            heuristic: What is used beside the derived one: "zero", a predicate's name or a file. By default, the
                rules' own.
            all_starts: Start from any answer of start/1.
            threads: By default, one for each core.
        """
        if callable(heuristic):
            raise InputError("solve uses only a heuristic that is written in Prolog; path takes a function")
        asked = request(options, start, goal, heuristic, all_starts, threads)
        return Result._of(fields(self._loaded.solve(asked)), self, asked)

    def replay(
        self,
        start: Value | None = None,
        goal: Value | None = None,
        *,
        strategy: Strategy | Sequence[Strategy] = "best-first",
        heuristic: Heuristic = None,
        all_starts: bool = False,
        **options: Unpack[Options],
    ) -> Replay:
        """Search as `path` does, and record the steps. Several strategies are shown side by side."""
        strategies = [strategy] if isinstance(strategy, str) else list(strategy)
        if not strategies:
            raise InputError("there is no strategy to replay")
        asked = request(options, start, goal, heuristic, all_starts)
        return Replay(fields(self._loaded.replay(asked, strategies))["text"])

    def distances(
        self,
        start: Value | None = None,
        *,
        all_starts: bool = False,
        threads: int | None = None,
        **options: Unpack[Options],
    ) -> Distances:
        """Measure the distance to every reachable state, from the start or from the nearest of all the starts."""
        asked = request(options, start, all_starts=all_starts, threads=threads)
        return Distances._of(fields(self._loaded.distances(asked, False, False)), self, asked)

    def tour(
        self, start: Value | None = None, *, closed: bool = False, count: bool = False, **options: Unpack[Options]
    ) -> Result:
        """Find a path that visits every reachable state once and, if `closed`, returns. `count` counts them instead."""
        asked = request(options, start)
        return Result._of(fields(self._loaded.tour(asked, closed, count)), self, asked)

    def check(
        self,
        start: Value | None = None,
        goal: Value | None = None,
        *,
        heuristic: PathLike | None = None,
        board: tuple[int, int] | None = None,
        first: int = 1,
        **options: Unpack[Options],
    ) -> Check:
        """Find faults in the moves and the heuristic.

        Args:
            start: By default, the first answer of start/1.
            goal: What the heuristic is judged against. By default goal/1, or else every state in turn.
            heuristic: "zero", a predicate's name or a file. By default, the rules' own.
            board: The rows and columns, where the states are integers that number a board row by row.
            first: The number of that board's first square.
        """
        if callable(heuristic):
            raise InputError("check judges only a heuristic that is written in Prolog")
        if board is not None and min(board) < 1:
            raise InputError("a board has at least one row and one column")
        asked = request(options, start, goal, heuristic)
        return Check._of(fields(self._loaded.check(asked, None if board is None else (*board, first))))

    def query(
        self, goal: str, given: Mapping[str, Value] | None = None, **limits: Unpack[Limits]
    ) -> Iterator[dict[str, Any]]:
        """The answers of a Prolog goal, each found only when it is asked for.

        An answer has the value of each variable whose name does not start with `_`. `given` binds some of them first:
        `rules.query("move(S, Next)", {"S": 1})`. What the goal asserts lasts until its last answer. Where
        constraints are left over, the key "waiting" lists them.

        Raises:
            InputError: A syntax error, or an exception that the goal did not catch.
            LimitError: A limit was reached. The time counts afresh for each answer.
        """
        return self._loaded.query(goal, list((given or {}).items()), request(limits, allowed=_LIMITS))

    def _load(self, recipe: _Recipe, known: Sequence[str] = ()) -> Rules:
        self._recipe, self._loaded = recipe, recipe.load()
        warn(message for message in self._loaded.warnings() if message not in known)
        return self

    def _with(self, text: Text) -> Rules:
        recipe = replace(self._recipe, texts=(*self._recipe.texts, text), identity=os.urandom(16))
        return Rules.__new__(Rules)._load(recipe, self._loaded.warnings())

    def __repr__(self) -> str:
        return f"<kdsearch.Rules: {', '.join(text.name for text in self._recipe.texts)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self._recipe,)


@lru_cache(maxsize=4)
def _unpickled(recipe: _Recipe) -> Rules:
    """A pool sends the same rules with each job, and they should be loaded and compiled only once."""
    rules = Rules.__new__(Rules)
    rules._recipe, rules._loaded = recipe, recipe.load()
    return rules
