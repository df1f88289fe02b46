"""The geometry of the knight and of other leapers. It needs no rules.

A square is a row and a column, counted from 0. `leaper=(p, q)` gives the piece that moves p one way and q the other.

>>> from kdsearch import knight
>>> knight.distance((0, 0), (1, 1)), knight.distance((0, 0), (1, 1), board=(8, 8))
(2, 4)
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _native
from ._errors import InputError, LimitError

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

__all__ = ["distance", "path", "transform"]

_KNIGHT = (1, 2)
_LONGEST_PATH = 10_000_000


def distance(
    start: Sequence[int], goal: Sequence[int], *, board: Sequence[int] | None = None, leaper: Sequence[int] = _KNIGHT
) -> int | None:
    """The fewest moves between two squares, on the endless plane or on a board of so many rows and columns.

    None where no moves lead there.
    """
    return _leaper(leaper).distance(_pair("start", start), _pair("goal", goal), _board(board))


def path(
    start: Sequence[int], goal: Sequence[int], *, board: Sequence[int] | None = None, leaper: Sequence[int] = _KNIGHT
) -> list[tuple[int, int]] | None:
    """The squares of a shortest path, with both ends. None where there is none."""
    moves = distance(start, goal, board=board, leaper=leaper)
    if moves is not None and moves > _LONGEST_PATH:
        raise LimitError(f"the path has {moves:,} moves, and the limit for a list is {_LONGEST_PATH:,}")
    return _leaper(leaper).path(_pair("start", start), _pair("goal", goal), _board(board))


def transform(picture: ArrayLike, *, inside: bool = False, leaper: Sequence[int] = _KNIGHT) -> NDArray[numpy.int32]:
    """Each cell's distance to the nearest one that is true or not zero, or -1 where none can be reached.

    Paths may leave the array unless `inside` is set. For the dark pixels of a grey picture, pass `picture < 128`.
    """
    import numpy

    try:
        cells = numpy.asarray(picture)
    except ValueError:
        raise InputError("the rows of the picture differ in length") from None
    if cells.ndim != 2 or cells.size == 0 or cells.dtype.kind not in "biuf":
        raise InputError(f"a picture is a 2-dimensional array of numbers, and not {cells.dtype} of shape {cells.shape}")
    rows, columns = cells.shape
    distances = _leaper(leaper).transform(rows, columns, cells.astype(bool, copy=False).tobytes(), inside)
    return numpy.frombuffer(distances, dtype=numpy.int32).reshape(rows, columns)


def _leaper(steps: Sequence[int]) -> _native.Leaper:
    return _native.Leaper(*_pair("leaper", steps, range(2**32)))


def _board(board: Sequence[int] | None) -> tuple[int, int] | None:
    return None if board is None else _pair("board", board, range(1, 2**63))


def _pair(name: str, pair: Sequence[int], allowed: range = range(-(2**63), 2**63)) -> tuple[int, int]:
    try:
        first, second = map(operator.index, pair)
    except (TypeError, ValueError):
        raise InputError(f"{name} must be two integers, and not {pair!r}") from None
    if first not in allowed or second not in allowed:
        raise InputError(f"{name} must be two integers from {allowed.start} to {allowed.stop - 1}, and not {pair!r}")
    return first, second
