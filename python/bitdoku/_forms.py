"""Turns puzzles of any form into an (N, 81) array of bytes, and results back into that form."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Cells: TypeAlias = NDArray[np.uint8]
_Wrap: TypeAlias = Callable[[Any], Any]

NO_ROWS: Cells = np.zeros((0, 81), np.uint8)
GRID_SHAPES = [(81,), (9, 9)]


@dataclass(slots=True)
class Form:
    """Some puzzles as `cells`, and what it takes to give grids back as they came."""

    cells: Cells
    is_single: bool
    is_text: bool
    wrap: _Wrap

    def restore(self, grids: Cells, *, keep_empty: bool = True, as_many: bool = False) -> Any:
        """`grids` in this form. As text, an empty grid is `None` unless it is kept."""
        restored = self.wrap(_native.spell(grids, keep_empty) if self.is_text else grids)
        return restored[0] if self.is_single and not as_many else restored

    def each(self, values: NDArray[Any]) -> Any:
        """A value for each puzzle, or the one value."""
        return values.item() if self.is_single else values


def form_of(puzzles: Any, noun: str = "puzzle", null: int = _native.INVALID) -> Form:
    """`null` fills the row of a null among strings."""
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind in "iu":
        return _of_array(puzzles)
    if isinstance(puzzles, str):
        return Form(_native.parse([puzzles], noun, null), True, True, list)
    if _is_nested(puzzles):
        return _of_lists(list(puzzles), null, list)
    items, wrap = items_of(puzzles)
    if _is_nested(items):
        return _of_lists(items, null, wrap)
    return Form(_native.parse(items, noun, null), False, True, wrap)


def _of_lists(items: list[Any], null: int, wrap: _Wrap) -> Form:
    """One grid as a list, or a list of them in which some may be null or of the wrong length."""
    try:
        form = _of_array(np.asarray(items))
    except (TypeError, ValueError):
        rows = [_cells_of(item) for item in items]
        sound = next((row for row in rows if row is not None), None)
        if sound is None:
            raise
        blank = np.zeros(sound.shape, np.int64)
        fillers = [blank + (null if item is None else _native.INVALID) for item in items]
        form = _of_array(
            np.array(
                [filler if row is None else row.reshape(sound.shape) for row, filler in zip(rows, fillers, strict=True)]
            )
        )
    return Form(form.cells, form.is_single, False, lambda grids: wrap(form.wrap(grids).tolist()))


def _cells_of(item: Any) -> NDArray[np.int64] | None:
    """The integers of one grid, or `None` if it is none. pandas has nine rows as an array of arrays."""
    try:
        cells = np.array(list(item))
    except (TypeError, ValueError):
        return None
    return cells.astype(np.int64) if cells.shape in GRID_SHAPES and cells.dtype.kind in "iu" else None


def labels_of(solutions: Any, puzzles: Form, null: int = 0) -> Cells:
    """A row for each of the puzzles, or else no rows at all. Zeros mean no label."""
    if solutions is None:
        return NO_ROWS
    labels = form_of(solutions, "solution", null).cells
    if len(labels) != len(puzzles.cells):
        raise ValueError(f"there are {len(puzzles.cells)} puzzles but {len(labels)} solutions")
    return labels


def _is_nested(items: Any) -> bool:
    is_list = isinstance(items, Sequence) and not isinstance(items, bytes | bytearray) and len(items) > 0
    first = next((item for item in items if item is not None), None) if is_list else None
    # A large number is a grid that was read as one, which is refused as text.
    is_cell = isinstance(first, int | np.integer) and abs(int(first)) < 2**64
    return is_cell or isinstance(first, list | tuple | np.ndarray)


def items_of(column: Any) -> tuple[list[object], _Wrap]:
    """The items of a sequence or a column, and a way to make one like it."""
    if isinstance(column, list):
        return column, lambda strings: strings
    if isinstance(column, Sequence) and not isinstance(column, bytes | bytearray):
        return list(column), tuple if isinstance(column, tuple) else list
    if isinstance(column, np.ndarray):
        if column.dtype.kind not in "UOT" or column.ndim != 1:
            raise _not_integers(column)
        return column.tolist(), lambda strings: np.array(strings, dtype=object)
    # A column's library is loaded already, so none is a dependency.
    pandas, polars, arrow = (sys.modules.get(name) for name in ("pandas", "polars", "pyarrow"))
    if pandas and isinstance(column, pandas.Series):
        dtype = column.dtype if isinstance(column.dtype, pandas.StringDtype) else object

        def series(strings: list[object]) -> Any:
            index = column.index.repeat(len(strings) // max(len(column), 1))
            return pandas.Series(strings, index=index, name=column.name, dtype=dtype)

        return column.tolist(), series
    if polars and isinstance(column, polars.Series):
        return column.to_list(), lambda items: polars.Series(
            column.name, items, dtype=column.dtype if column.dtype.is_nested() else polars.String
        )
    if arrow and isinstance(column, arrow.Array | arrow.ChunkedArray):
        return column.to_pylist(), lambda items: arrow.array(
            items, column.type if arrow.types.is_nested(column.type) else arrow.string()
        )
    # A column of a Hugging Face dataset.
    if type(column).__module__.startswith("datasets.") and type(column).__name__ == "Column":
        return list(column), list
    raise TypeError(
        f"grids must be a NumPy array, a string, or a sequence or column of strings, not {type(column).__name__}"
    )


def _not_integers(array: NDArray[Any]) -> TypeError:
    return TypeError(
        f"grids must be integers or a row of strings, not an array of {array.dtype} with shape {array.shape}"
    )


def _of_array(array: NDArray[Any]) -> Form:
    is_single = array.shape in GRID_SHAPES
    shape, dtype = array.shape if is_single else array.shape[1:], array.dtype
    if shape not in GRID_SHAPES:
        raise ValueError(f"puzzles must have shape (N, 81), (N, 9, 9), (81,) or (9, 9), not {array.shape}")
    return Form(narrow(array), is_single, False, lambda grids: grids.reshape(-1, *shape).astype(dtype, copy=False))


def narrow(array: NDArray[Any]) -> Cells:
    """Rows of 81 bytes, in which whatever was not from 0 to 9 is above 9."""
    if array.dtype.kind not in "iu":
        raise _not_integers(array)
    if type(array) is not np.ndarray:
        array = np.asarray(np.ma.filled(array, _native.INVALID))
    if array.itemsize == 1:
        return np.ascontiguousarray(array, np.uint8).reshape(-1, 81)
    # Casting alone would wrap 256 round to a blank. Unsigned, a negative number is large too.
    cells = np.empty(array.shape, np.uint8)
    np.minimum(array.view(array.dtype.str.replace("i", "u")), 255, out=cells, casting="unsafe")
    return cells.reshape(-1, 81)
