"""The closed form, against a breadth-first search."""

from collections import deque
from typing import Any

import numpy
import pytest

import kdsearch
from kdsearch import knight

Square = tuple[int, int]


def flood(starts: list[Square], rows: range, columns: range, leaper: Square) -> dict[Square, int]:
    steps = {(a * down, b * across) for down, across in (leaper, leaper[::-1]) for a in (1, -1) for b in (1, -1)}
    distances, queue = dict.fromkeys(starts, 0), deque(starts)
    while queue:
        row, column = queue.popleft()
        for landing in ((row + down, column + across) for down, across in steps):
            if landing[0] in rows and landing[1] in columns and landing not in distances:
                distances[landing] = distances[row, column] + 1
                queue.append(landing)
    return distances


@pytest.mark.parametrize("leaper", [(1, 2), (1, 3), (2, 3)])
def test_distances_and_paths(leaper: Square) -> None:
    plane = flood([(0, 0)], range(-30, 30), range(-30, 30), leaper)
    board = flood([(0, 0)], range(5), range(6), leaper)
    for square in ((row, column) for row in range(5) for column in range(6)):
        assert knight.distance((0, 0), square, leaper=leaper) == plane.get(square)
        assert knight.distance((0, 0), square, board=(5, 6), leaper=leaper) == board.get(square)
        path = knight.path((0, 0), square, board=(5, 6), leaper=leaper)
        assert [board[step] for step in path or []] == list(range(board.get(square, -1) + 1))


@pytest.mark.parametrize("inside", [False, True])
def test_the_transform_of_an_array_in_any_layout(inside: bool) -> None:
    picture = (numpy.random.default_rng(1).random((21, 6)) < 0.06).T[::2]
    margin = 0 if inside else 10
    dark = [(int(row), int(column)) for row, column in numpy.argwhere(picture)]
    distances = flood(dark, range(-margin, 3 + margin), range(-margin, 21 + margin), (1, 2))
    expected = [[distances.get((row, column), -1) for column in range(21)] for row in range(3)]
    for form in picture, picture * 0.5, picture.astype(numpy.uint16) * 256, picture.tolist():
        found = knight.transform(form, inside=inside)
        assert dark and found.dtype == numpy.int32 and found.tolist() == expected
    assert knight.transform([[0, 0]]).tolist() == [[-1, -1]]


def test_bad_input_is_an_error() -> None:
    pictures: list[Any] = [[], [1, 0], [["#"]], [[1], [1, 0]]]
    for picture in pictures:
        with pytest.raises(kdsearch.InputError):
            knight.transform(picture)
    for goal in (8, 0), (1, 2, 3), (2**63, 0):
        with pytest.raises(kdsearch.InputError):
            knight.distance((0, 0), goal, board=(8, 8))
    with pytest.raises(kdsearch.LimitError):
        knight.path((0, 0), (10**15, 0))
