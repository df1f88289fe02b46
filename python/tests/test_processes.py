"""Threads, processes and Ctrl-C."""

import multiprocessing
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import pytest

from kdsearch import Rules

ENDLESS = "move(N, M) :- ( N =:= 0 -> writeln(running) ; true ), M is N + 1."


def test_other_threads_run_during_a_search(monkeypatch: pytest.MonkeyPatch) -> None:
    began = threading.Event()
    monkeypatch.setattr(sys.stdout, "write", lambda _: began.set())
    with ThreadPoolExecutor() as pool:
        search = pool.submit(Rules(ENDLESS).path, 0, -1, timeout=1)
        assert began.wait(60) and not search.done()
        assert search.result().limit == "time"


def test_threads_and_processes_share_rules() -> None:
    rules = Rules.load("graph", facts={"edge": [(number, number + 1) for number in range(20)]})
    for pool in ThreadPoolExecutor(2), ProcessPoolExecutor(2, multiprocessing.get_context("spawn")):
        with pool:
            assert [found.moves for found in pool.map(partial(rules.path, 0), range(20))] == list(range(20))


def test_pickled_rules_carry_their_files(tmp_path: Path) -> None:
    program, table = tmp_path / "moves.pl", tmp_path / "links.csv"
    program.write_text("move(A, B) :- link(A, B).")
    table.write_text("1,2\n2,3\n")
    pickled = pickle.dumps(Rules.load(program, facts={"link": table}).with_text("goal(3)."))
    program.write_text("move(_, 3).")
    table.unlink()
    assert pickle.loads(pickled).path(1).states == [1, 2, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
@pytest.mark.parametrize(
    "work",
    [
        "rules.path(0, -1)",
        "rules.path(0, -1, heuristic=lambda _: 0)",
        "rules.distances(0)",
        "list(rules.query('writeln(running), repeat, fail'))",
        "Rules(':- writeln(running), repeat, fail.', max_inferences=10**15)",
    ],
)
def test_ctrl_c_stops_the_work_and_leaves_the_rules_usable(work: str) -> None:
    script = f"""
import signal
from kdsearch import Rules
signal.signal(signal.SIGINT, signal.default_int_handler)
rules = Rules({ENDLESS!r})
try:
    {work}
except KeyboardInterrupt:
    print(rules.path(1, 5).moves)
"""
    with subprocess.Popen([sys.executable, "-u", "-c", script], stdout=subprocess.PIPE, text=True) as child:
        try:
            assert child.stdout and child.stdout.readline() == "running\n"
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=20)[0] == "4\n"
        finally:
            child.kill()


def test_python_exits_while_a_query_is_open() -> None:
    script = "import kdsearch; answers = kdsearch.Rules('').query('repeat'); next(answers)"
    assert subprocess.run([sys.executable, "-c", script], timeout=60).returncode == 0
