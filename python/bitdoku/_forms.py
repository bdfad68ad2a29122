"""Turns puzzles of any form into an array with a row of bytes for each, and results back into that form."""

import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Size

Cells: TypeAlias = NDArray[np.uint8]
_Wrap: TypeAlias = Callable[[Any], Any]

_SIDES = (9, 4, 6, 8, 12, 16, 25)
_CLASSIC_SYMBOLS = "123456789"


class Notation(NamedTuple):
    """What a caller has said of the puzzles' size and symbols. `None` is to be detected."""

    size: Size = None
    symbols: str | None = None

    def resolve(self, strings: list[object]) -> tuple[str, int]:
        """The symbols of `strings`, and the side of their grids."""
        if self.size is None and self.symbols is None and strings and _is_classic(strings[0]):
            return _CLASSIC_SYMBOLS, 9
        return _native.notation(strings, self.as_text())

    def as_text(self) -> tuple[str | None, str | None]:
        return None if self.size is None else str(self.size), self.symbols

    def sides(self) -> Sequence[int]:
        """The sides that an array's grids may have."""
        if self == _DETECTED:
            return _SIDES
        return [self.resolve([])[1]]


_DETECTED = Notation()


def _is_classic(item: object) -> bool:
    return isinstance(item, str) and len(item) == 81 and " " not in item


def grid_shapes(side: int) -> list[tuple[int, ...]]:
    return [(side * side,), (side, side)]


@dataclass(slots=True)
class Form:
    """Some puzzles as `cells`, and what it takes to give grids back as they came."""

    cells: Cells
    is_single: bool
    is_text: bool
    wrap: _Wrap
    side: int = 9
    # How text is written, where that is known.
    symbols: str | None = None
    # A bit for each digit of each cell, if any puzzle is given as candidates. Such a one is invalid in `cells`.
    candidates: NDArray[np.uint16] | None = None
    # These three complete what the native half takes as its input.
    size: str = "9"
    labels: Cells | None = None
    predictions: Cells | None = None

    @property
    def notation(self) -> Notation:
        """That of the labels and predictions of these puzzles."""
        return Notation(self.size, self.symbols)

    def with_labels(self, solutions: Any) -> "Form":
        """A null among them is a row of `MISSING`."""
        if solutions is not None:
            self.labels = form_of(solutions, self.notation, "solution", _native.MISSING).cells
            if len(self.labels) != len(self.cells):
                raise ValueError(f"there are {len(self.cells)} puzzles but {len(self.labels)} solutions")
        return self

    def without_candidates(self, function: str) -> "Form":
        """Tells the caller of `function`, which cannot honour candidates, if there are any."""
        if self.candidates is not None:
            message = f"{function} cannot honour puzzles that are given as candidates"
            if not self.is_text:
                raise TypeError(message)
            warnings.warn(f"{message}, so those are invalid", stacklevel=3)
        return self

    def spell(self, grids: Cells, keep_empty: bool = True) -> list[str | None]:
        return _native.spell(grids, self.symbols or _CLASSIC_SYMBOLS, keep_empty)

    def restore(self, grids: Cells, *, keep_empty: bool = True, as_many: bool = False) -> Any:
        """`grids` in this form. As text, an empty grid is `None` unless it is kept."""
        restored = self.wrap(self.spell(grids, keep_empty) if self.is_text else grids)
        return restored[0] if self.is_single and not as_many else restored

    def each(self, values: NDArray[Any]) -> Any:
        """A value for each puzzle, or the one value."""
        return values.item() if self.is_single else values


def form_of(puzzles: Any, notation: Notation = _DETECTED, noun: str = "puzzle", null: int = _native.INVALID) -> Form:
    """`null` fills the row of a null among strings."""
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind in "iu":
        return _of_array(puzzles, notation)
    if isinstance(puzzles, np.ndarray) and puzzles.dtype.kind == "b":
        return _of_candidates(puzzles)
    if _is_nested(puzzles):
        return _of_lists(list(puzzles), notation, null, list)
    is_single = isinstance(puzzles, str)
    items, wrap = items_of([puzzles] if is_single else puzzles)
    if _is_nested(items):
        return _of_lists(items, notation, null, wrap)
    symbols, side = notation.resolve(items)
    cells, candidates = _native.parse(items, symbols, noun, null)
    return Form(cells, is_single, True, wrap, side, symbols, candidates, str(notation.size or side))


def _of_candidates(array: NDArray[np.bool_]) -> Form:
    """Whether each cell may hold each digit, as `candidates` gives it."""
    if array.shape[-2:] != (81, 9) or array.ndim > 3:
        raise _not_integers(array)
    masks = (array.reshape(-1, 81, 9) @ (1 << np.arange(9))).astype(np.uint16)
    cells = np.full(masks.shape, _native.INVALID, np.uint8)
    return Form(cells, array.ndim == 2, False, lambda grids: grids, candidates=masks)


def _of_lists(items: list[Any], notation: Notation, null: int, wrap: _Wrap) -> Form:
    """One grid as a list, or a list of them in which some may be null or of the wrong length."""
    try:
        form = _of_array(np.asarray(items), notation)
    except (TypeError, ValueError):
        sides = (side for side in notation.sides() if any(_cells_of(item, side) is not None for item in items))
        side = next(sides, None)
        # Sixteen lists of sixteen may be one grid.
        if side is None or (side == 4 and len(items) == 16 and notation == _DETECTED):
            raise
        rows = [_cells_of(item, side) for item in items]
        shape = next(row.shape for row in rows if row is not None)
        fillers = [np.full(shape, null if item is None else _native.INVALID, np.int64) for item in items]
        grids = [filler if row is None else row.reshape(shape) for row, filler in zip(rows, fillers, strict=True)]
        form = _of_array(np.array(grids), Notation(notation.size or side))
    return replace(form, wrap=lambda grids: wrap(form.wrap(grids).tolist()))


def _cells_of(item: Any, side: int) -> NDArray[np.int64] | None:
    """The integers of one grid, or `None` if it is none. pandas has the rows as an array of arrays."""
    try:
        cells = np.array(list(item))
    except (TypeError, ValueError):
        return None
    return cells.astype(np.int64) if cells.shape in grid_shapes(side) and cells.dtype.kind in "iu" else None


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
        axes = getattr(column.type, "permutation", None)
        if axes and axes != sorted(axes):
            raise TypeError("the grids are a tensor with a permutation of its axes; pass its to_numpy_ndarray()")
        storage = getattr(column.type, "storage_type", column.type)
        if arrow.types.is_nested(storage):
            return column.to_pylist(), lambda items: arrow.array(items, storage).cast(column.type)
        return column.to_pylist(), lambda items: arrow.array(items, arrow.string())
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


def _of_array(array: NDArray[Any], notation: Notation) -> Form:
    is_classic = array.shape[-1:] in ((81,), (9,)) and notation.size in (None, 9, "9") and notation.symbols is None
    sides = [
        side
        for side in ([9] if is_classic else notation.sides())
        if array.shape in grid_shapes(side) or array.shape[1:] in grid_shapes(side)
    ]
    if not sides:
        raise ValueError(f"puzzles must have shape (N, 81), (N, 9, 9), (81,) or (9, 9), or the like, not {array.shape}")
    if len(sides) > 1:
        raise ValueError("an array of shape (16, 16) may be one 16x16 puzzle or sixteen of 4x4; say which with size=")
    side = sides[0]
    is_single = array.shape in grid_shapes(side)
    shape = array.shape if is_single else array.shape[1:]
    dtype = array.dtype
    cells = narrow(array, side)
    if notation.size is None and side in (6, 8, 12):
        # The shape of an array does not show that of its boxes, so the library looks at its first puzzles.
        notation.resolve(list(_native.spell(cells[:16], f"1-{side}", True)))

    def wrap(grids: Cells) -> Any:
        return grids.reshape(-1, *shape).astype(dtype, copy=False)

    return Form(cells, is_single, False, wrap, side, notation.symbols, size=str(notation.size or side))


def narrow(array: NDArray[Any], side: int) -> Cells:
    """A row of bytes for each grid, in which whatever was not from 0 to `side` is above that."""
    if array.dtype.kind not in "iu":
        raise _not_integers(array)
    if type(array) is not np.ndarray:
        array = np.asarray(np.ma.filled(array, _native.INVALID))
    if array.itemsize == 1:
        return np.ascontiguousarray(array, np.uint8).reshape(-1, side * side)
    # Casting alone would wrap 256 round to a blank. Unsigned, a negative number is large too.
    cells = np.empty(array.shape, np.uint8)
    np.minimum(array.view(array.dtype.str.replace("i", "u")), 255, out=cells, casting="unsafe")
    return cells.reshape(-1, side * side)
