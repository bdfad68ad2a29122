"""Reading files."""

from os import PathLike
from typing import Literal, TypeAlias, overload

from . import _native
from ._arguments import Size, warn
from ._forms import Cells, Notation

_Path: TypeAlias = str | PathLike[str]
_Column: TypeAlias = str | int | None


@overload
def read(
    path: _Path,
    *,
    labels: Literal[False] = False,
    column: _Column = None,
    layout: str | None = None,
    offset: int = 0,
    size: Size = None,
    symbols: str | None = None,
) -> Cells: ...
@overload
def read(
    path: _Path,
    *,
    labels: Literal[True],
    column: _Column = None,
    label_column: _Column = None,
    layout: str | None = None,
    label_file: _Path | None = None,
    offset: int = 0,
    size: Size = None,
    symbols: str | None = None,
) -> tuple[Cells, Cells]: ...
def read(
    path: _Path,
    *,
    labels: bool = False,
    column: _Column = None,
    label_column: _Column = None,
    layout: str | None = None,
    label_file: _Path | None = None,
    offset: int = 0,
    size: Size = None,
    symbols: str | None = None,
) -> Cells | tuple[Cells, Cells]:
    """Reads any file, folder or zip that the command line reads, as an (N, 81) array, or the like for another size.

    With `labels`, also returns the solutions stored beside the puzzles, and raises ValueError if there are none.
    A damaged record keeps its place as a row of `INVALID`, and a warning gives its line and cause.
    `label_file` is `--labels`, and the other options are as the program's flags.
    A file that cannot be read raises OSError or ValueError.
    """
    puzzle, label = (None if name is None else str(name) for name in (column, label_column))
    puzzles, solutions, messages, skipped = _native.read(
        path, (puzzle, label), layout, (labels, label_file), offset, Notation(size, symbols).as_text()
    )
    warn("damaged records", messages)
    warn("skipped, although they hold a grid", skipped)
    return (puzzles, solutions) if labels else puzzles
