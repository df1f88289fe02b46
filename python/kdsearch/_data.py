"""What rules are loaded from, in a form that can be pickled and loaded again on another machine."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from ._errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
Named: TypeAlias = tuple[str, bytes]
Source: TypeAlias = str | Named
Table: TypeAlias = Named | list[list[Any]]
Data: TypeAlias = PathLike | Iterable[Any]

_LARGEST_FILE = 1 << 30


@dataclass(frozen=True)
class Text:
    """Prolog text, with the file that it was read from if there is one. Bundled rules have only a name."""

    name: str
    contents: bytes | None
    file: str | None = None

    @staticmethod
    def of_file(path: PathLike) -> Text:
        """A file or a bundled name. Where it is neither, loading says why."""
        name = os.fspath(path)
        return Text(name, _read(name), os.path.abspath(name)) if os.path.isfile(name) else Text(name, None)

    def source(self) -> Source:
        """The file while it is as it was, so that what it consults is found beside it; otherwise the text."""
        if self.contents is None:
            return self.name
        if self.file and os.path.isfile(self.file) and _read(self.file) == self.contents:
            return self.name if os.path.abspath(self.name) == self.file else self.file
        return self.name, self.contents


def grid_table(grid: Data) -> Table:
    """A path, the text of a grid, its lines, or rows of cells. In an array of booleans, True is `#` and False is `.`."""
    if isinstance(grid, str) and "\n" in grid:
        return "grid", grid.encode()
    if isinstance(grid, str | os.PathLike):
        return _file(grid)
    rows = _rows(grid, "grid")
    if rows and all(isinstance(row, str) for row in rows):
        return "grid", "\n".join(row.rstrip("\r\n") for row in rows).encode()
    if not all(_is_row(row) for row in rows):
        raise InputError("a grid has two dimensions: give a list of rows, or a list of lines")
    cells = [_rows(row, "grid") for row in rows]
    return [[".#"[cell] if isinstance(cell, bool) else cell for cell in row] for row in cells]


def fact_tables(facts: Mapping[str, Data]) -> tuple[tuple[str, Table], ...]:
    """For each name, a path or some rows. A row that is a single value stands for a fact with one argument."""
    if not isinstance(facts, Mapping):
        raise InputError('facts must say what to call them, as in facts={"edge": "roads.csv"}')

    def table(name: str, data: Data) -> Table:
        if isinstance(data, str | os.PathLike):
            return _file(data)
        return [list(row) if _is_row(row) else [row] for row in _rows(data, name)]

    return tuple((name, table(name, data)) for name, data in facts.items())


def _is_row(row: object) -> bool:
    return isinstance(row, Iterable) and not isinstance(row, str | bytes | Mapping)


def _rows(data: Any, name: str) -> list[Any]:
    if not _is_row(data):
        raise InputError(f"{name} must be a path or some rows, and not {type(data).__name__}")
    # Iterating over a data frame would give the names of its columns.
    if hasattr(data, "itertuples"):
        return list(data.itertuples(index=False, name=None))
    return list(data.tolist() if hasattr(data, "tolist") else data)


def _file(path: PathLike) -> Named:
    return os.fspath(path), _read(os.fspath(path))


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            # Reading with a limit sets aside that much memory, so a file of known size is read whole.
            size = os.fstat(file.fileno()).st_size
            contents = b"" if size > _LARGEST_FILE else file.read(size or _LARGEST_FILE + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if max(size, len(contents)) > _LARGEST_FILE:
        raise InputError(f"{path} is larger than 1 GB, which is the limit")
    return contents
