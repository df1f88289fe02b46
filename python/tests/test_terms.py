"""Terms, queries and loading."""

import pickle
from itertools import islice
from pathlib import Path
from typing import Any

import numpy
import pytest

import kdsearch
from kdsearch import Rules, Term

EMPTY = Rules("")


@pytest.mark.parametrize(
    "value",
    [0, -(2**63), 1.0, 1e300, "", "Old Gate", "it's", "é😀", "a), halt, b(", [], [1, ["a", []]], Term("f", [1.5], "X")],
)
def test_values_pass_through_prolog_and_pickle_unchanged(value: Any) -> None:
    (answer,) = EMPTY.query("Out = In", {"In": value})
    assert answer == {"Out": value} and type(answer["Out"]) is type(value)
    assert pickle.loads(pickle.dumps(Term("box", value))).args == (value,)


def test_a_term_is_built_read_and_taken_apart() -> None:
    term = Term("-", 2, Term("at", "Old Gate"))
    assert term == Term.parse("2-at('Old Gate')") == eval(repr(term)) and str(term) == "2-at('Old Gate')"
    assert len({term, Term.parse(str(term))}) == 1 and Term("f", 1) < Term("f", 2) and Term("f", 1) != Term("f", 1.0)
    match term:
        case Term("-", (row, Term("at", (place,)))):
            assert (row, place) == (2, "Old Gate")
        case _:
            pytest.fail("it did not match")
    assert Term.parse('"text"').name is None and Term.parse("[1|_]").args[0] == 1


def test_long_and_deep_terms_do_not_overflow_the_stack() -> None:
    rules = Rules("deep(0, []). deep(N, [T]) :- N > 0, M is N - 1, deep(M, T).")
    answer = next(rules.query("numlist(1, 100000, Long), deep(100000, Deep)"))
    assert answer["Long"] == list(range(1, 100001))
    assert len(str(Term("f", answer["Deep"]))) == 200005


def test_what_is_no_term_is_refused() -> None:
    cycle: list[Any] = []
    cycle.append(cycle)
    values: list[Any] = [(1, 2), True, 2**63, float("nan"), {"a": 1}, b"a", "\ud800", [None], cycle]
    for value in values:
        with pytest.raises(kdsearch.TermError):
            Rules.load("knight8x8").path(value, 1)


def test_answers_come_one_at_a_time(capsys: pytest.CaptureFixture[str]) -> None:
    answers = EMPTY.query("between(1, inf, N), _Hidden = N, format('~w é ', [N])")
    assert list(islice(answers, 2)) == [{"N": 1}, {"N": 2}]
    assert capsys.readouterr().out == "1 é 2 é "
    assert list(EMPTY.query("true")) == [{}] and list(EMPTY.query("fail")) == []
    assert next(Rules.load("knight4x4").query("path(1, 16, P, C)")) == {"P": [1, 7, 16], "C": 2}


def test_an_answer_shows_what_it_still_depends_on() -> None:
    assert [goal.name for goal in next(EMPTY.query("dif(X, a)"))["waiting"]] == ["dif"]


def test_a_query_leaves_the_rules_as_they_were() -> None:
    rules = Rules(":- dynamic seen/1.")
    assert list(rules.query("assertz(seen(1)), seen(X)")) == [{"X": 1}] and list(rules.query("seen(X)")) == []


def test_errors_and_limits_are_exceptions() -> None:
    for goal, message in ("nosuch(1)", "nosuch/1"), ("X is 1 / 0", "zero"), ("f(", "syntax"), ("halt", "halt"):
        with pytest.raises(kdsearch.InputError, match=message):
            list(EMPTY.query(goal))
    with pytest.raises(kdsearch.LimitError):
        list(EMPTY.query("repeat, fail", max_inferences=1000))
    with pytest.raises(kdsearch.LimitError):
        list(Rules("move(N, M) :- M is N + 1.").query("path(0, -1, _)", max_expanded=10))
    with pytest.raises(kdsearch.Error, match="rules:2"):
        Rules("a.\nmove(X, Y) :- .")
    with pytest.raises(kdsearch.Error, match="knight8x8"):
        Rules.load("knigt8x8")
    with pytest.raises(kdsearch.Error, match="Rules.load"):
        Rules("moves.pl")


def test_a_warning_points_at_the_caller() -> None:
    with pytest.warns(kdsearch.RulesWarning, match="singleton") as caught:
        Rules("move(Lonely, b).").with_text("other.")
    assert [warning.filename for warning in caught] == [__file__]


def test_a_grid_is_the_same_in_every_form(tmp_path: Path) -> None:
    lines = ["S.#", "#.#", "#.E"]
    (tmp_path / "maze.txt").write_text("\n".join(lines))
    cells = [list(line) for line in lines]
    forms: list[Any] = [tmp_path / "maze.txt", str(tmp_path / "maze.txt"), "\n".join(lines), lines, cells]
    for grid in [*forms, numpy.array(cells)]:
        squares = [state.args for state in Rules.load("maze", grid=grid).path().states]
        assert squares == [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)]
    for array, values in (numpy.array([[True, False]]), ["#", "."]), (numpy.array([[1.5], [20]]), [1.5, 20.0]):
        assert [answer["V"] for answer in Rules("", grid=array).query("cell(_, _, V)")] == values


def test_facts_come_from_files_and_rows(tmp_path: Path) -> None:
    rows = [("Arad", "Sibiu", 140), ("Sibiu", "Rimnicu Vilcea", 80)]
    (tmp_path / "roads.csv").write_text("from,to,km\n" + "\n".join(",".join(map(str, row)) for row in rows))
    for data in rows, iter(rows), tmp_path / "roads.csv":
        assert Rules.load("graph", facts={"edge": data}).path("Arad", "Rimnicu Vilcea").cost == 220
    assert Rules.load("graph", facts={"edge": numpy.array([[1, 2], [2, 3]])}).path(1, 3).moves == 2
    assert list(Rules("", facts={"town": ["Arad"]}).query("town(T)")) == [{"T": "Arad"}]
    wrong: list[Any] = [[(1, 2), (3,)], [(1, [2])], [(1, None)], tmp_path / "missing.csv", 7]
    for data in wrong:
        with pytest.raises(kdsearch.InputError):
            Rules("", facts={"edge": data})
