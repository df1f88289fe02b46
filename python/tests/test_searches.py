"""The searches, against brute force in Python and against the command line."""

import json
import subprocess
import sys
from collections import deque
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pytest

import kdsearch
from kdsearch import Rules, Term

KNIGHT = Rules.load("knight8x8")
COUNTER = Rules("move(N, M) :- M is N + 1.")


def command(*words: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run([Path(sys.executable).with_name("kdsearch"), *words], capture_output=True, text=True)


def jumps(square: int) -> set[int]:
    row, column = divmod(square - 1, 8)
    return {8 * r + c + 1 for r in range(8) for c in range(8) if abs(r - row) * abs(c - column) == 2}


def flood(start: int) -> dict[int, int]:
    distances, queue = {start: 0}, deque([start])
    while queue:
        square = queue.popleft()
        for landing in jumps(square) - distances.keys():
            distances[landing] = distances[square] + 1
            queue.append(landing)
    return distances


def test_paths_are_shortest_and_real() -> None:
    for goal, moves in flood(1).items():
        found = KNIGHT.path(1, goal)
        assert found and (found.outcome, found.moves, found.cost) == ("found", moves, moves)
        assert all(after in jumps(before) for before, after in zip(found.states, found.states[1:], strict=False))


def test_solve_gives_the_cost_of_a_blind_search_and_proves_no_path() -> None:
    assert KNIGHT.solve(2, 15).moves == flood(2)[15]
    tiles, hardest, solved = Rules.load("puzzle8"), [8, 6, 7, 2, 5, 4, 3, 0, 1], [1, 2, 3, 4, 5, 6, 7, 8, 0]
    found = tiles.solve(hardest, solved, heuristic="zero", threads=2)
    assert (found.moves, found.states[0], found.states[-1]) == (31, hardest, solved) and found.method
    assert tiles.solve([2, 1, *solved[2:]], solved).outcome == "unreachable"
    with pytest.raises(kdsearch.InputError, match="threads"):
        tiles.solve(threads=0)


def test_the_command_and_the_module_agree() -> None:
    printed, found = json.loads(command("roads", "path", "--json").stdout), Rules.load("roads").path()
    assert (found.states, found.actions, found.cost, found.expanded) == tuple(
        printed[name] for name in ("path", "actions", "cost", "expanded")
    )
    assert f"{KNIGHT.path(2, 15)}\n" == command("knight8x8", "path", "2", "15").stdout


def test_the_command_has_its_exit_codes() -> None:
    assert command("--version").stdout.split() == ["kdsearch", kdsearch.__version__]
    assert command("jugs", "path", "0-0", "9-9").returncode == 1
    assert command("nosuch", "path").returncode == 2
    assert subprocess.run([sys.executable, "-m", "kdsearch", "roads", "path"], capture_output=True).returncode == 0


def test_no_path_and_a_limit_are_results() -> None:
    none = Rules("move(a, b).").path("b", "a")
    assert not none and (none.outcome, none.moves, none.states) == ("unreachable", None, [])
    assert str(none).startswith("No path") and none._repr_svg_() is None
    stopped = COUNTER.path(0, -1, max_expanded=1000)
    assert (stopped.outcome, stopped.limit, stopped.expanded, stopped.lower_bound) == (
        "stopped",
        "expanded",
        1000,
        1000,
    )
    assert COUNTER.path(0, -1, timeout=0.05).limit == "time"


def test_options_reach_the_search() -> None:
    arcs = Rules("start(a). start(b). arc(a, b, 2). arc(b, c, 2.5). arc(a, c, 9).")
    assert arcs.path("a", "c", move="arc(From, To, Cost)").cost == 4.5
    assert arcs.path("a", "c", move="arc(From, To, Cost)", strategy="bfs").states == ["a", "c"]
    assert arcs.path(goal="c", move="arc(From, To, Cost)", all_starts=True).states == ["b", "c"]
    with pytest.warns(kdsearch.RulesWarning, match="all_starts"):
        arcs.path(goal="c", move="arc(From, To, Cost)")
    assert KNIGHT.path(1, 64, count=True).count == 108
    assert KNIGHT.path(1, 64, tier="native").tier == "native"
    jugs = Rules.load("jugs")
    assert jugs.path(Term("-", 0, 0), jugs.term("_-2")).states[-1].args[1] == 2


def test_a_heuristic_may_be_a_function_or_a_name() -> None:
    exact = flood(64)
    guided = KNIGHT.path(1, 64, heuristic=lambda square: exact[square])
    assert (guided.moves, guided.expanded) == (6, 6)
    assert KNIGHT.path(1, 64, heuristic=lambda _: 0).expanded == KNIGHT.path(1, 64, heuristic="zero").expanded
    assert KNIGHT.path(1, 64, heuristic="knight_exact").expanded == 6


def test_what_a_heuristic_raises_reaches_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        KNIGHT.path(1, 64, heuristic=lambda square: 1 // (square - 11))
    wrong: Any = str
    with pytest.raises(kdsearch.InputError, match="not a number"):
        KNIGHT.path(1, 64, heuristic=wrong)


def test_distances_match_a_flood() -> None:
    distances, expected = KNIGHT.distances(1), flood(1)
    assert (distances.outcome, distances.states, distances.layers) == ("complete", 64, [1, 2, 9, 20, 21, 10, 1])
    assert dict(distances.items()) == expected and distances[64] == 6 and 65 not in distances
    assert distances.board().flatten().tolist() == [expected[square] for square in range(1, 65)]
    assert Rules.load("pancakes").distances([1, 2, 3])[[1, 3, 2]] == 3
    stopped = COUNTER.distances(0, max_expanded=5)
    assert (stopped.outcome, list(stopped)) == ("stopped", [0, 1, 2, 3, 4])


def test_tours_are_found_counted_and_refused() -> None:
    tour = KNIGHT.tour(1, closed=True)
    assert sorted(tour.states[1:]) == list(range(1, 65)) and tour.states[-1] == 1
    assert Rules("move(A, B) :- between(1, 4, B), A \\== B.").tour(1, count=True).count == 6
    assert str(Rules.load("knight4x4").tour(1)).startswith("No tour")


def test_check_finds_a_planted_fault() -> None:
    assert KNIGHT.check(1).complete and KNIGHT.check(1).findings == []
    report = KNIGHT.with_text("heuristic(S, G, H) :- H is abs(S - G).").check(1, 64)
    fault = report.findings[0]
    assert (fault.kind, fault.severity) == ("inadmissible", "error") and 64 - fault.state > flood(64)[fault.state]
    assert "inadmissible" in str(report)


def test_pictures_keep_a_state_as_text() -> None:
    rules = Rules("move('<script>', b).")
    for picture in rules.path("<script>", "b").svg(), KNIGHT.path(2, 15).svg(), KNIGHT.distances(1).svg():
        assert not ElementTree.fromstring(picture).findall(".//{*}script")
    replay = rules.replay("<script>", "b", strategy=["bfs", "astar"], heuristic=lambda _: 0)
    assert "<html" in replay.html and "<script" not in replay._repr_html_()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "a*"}, "astar"),
        ({"tier": "fast"}, "native"),
        ({"heuristic": "nosuch"}, "no heuristic"),
        ({"timeout": -1}, "timeout"),
        ({"max_expanded": -1}, "max_expanded"),
        ({"max_memory": "1G"}, "max_memory"),
        ({"all_starts": True}, "start/1"),
    ],
)
def test_a_bad_option_is_named(options: dict[str, Any], message: str) -> None:
    with pytest.raises(kdsearch.InputError, match=message):
        KNIGHT.path(1, 64, **options)
