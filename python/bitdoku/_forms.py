"""Turns puzzles of any form into an (N, 81) array of bytes, and results back into that form."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native

Cells: TypeAlias = NDArray[np.uint8]


@dataclass(frozen=True)
class Form:
    """Some puzzles as `cells`, and what it takes to give grids back as they came."""

    cells: Cells
    is_single: bool
    is_text: bool
    wrap: Callable[[Any], Any]

    def restore(self, grids: Cells, *, keep_empty: bool = True, as_many: bool = False) -> Any:
        """`grids` in this form. As text, an empty grid is `None` unless it is kept."""
        restored = self.wrap(_native.spell(grids, keep_empty) if self.is_text else grids)
        return restored[0] if self.is_single and not as_many else restored


def form_of(puzzles: Any) -> Form:
    if isinstance(puzzles, str):
        return Form(_native.parse([puzzles]), True, True, list)
    if isinstance(puzzles, np.ndarray):
        return _of_array(puzzles)
    if isinstance(puzzles, Sequence) and not isinstance(puzzles, bytes | bytearray):
        if puzzles and isinstance(puzzles[0], int | np.integer | list | tuple | np.ndarray):
            form = _of_array(np.asarray(puzzles))
            return Form(form.cells, form.is_single, form.is_text, lambda grids: form.wrap(grids).tolist())
        if isinstance(puzzles, list):
            return _of_strings(puzzles, lambda strings: strings)
        return _of_strings(list(puzzles), tuple if isinstance(puzzles, tuple) else list)
    return _of_column(puzzles)


def _of_strings(strings: list[object], wrap: Callable[[Any], Any]) -> Form:
    return Form(_native.parse(strings), False, True, wrap)


def _of_column(column: Any) -> Form:
    # A column's library is loaded already, so none is a dependency.
    pandas, polars, arrow = (sys.modules.get(name) for name in ("pandas", "polars", "pyarrow"))
    if pandas and isinstance(column, pandas.Series):
        dtype = column.dtype if isinstance(column.dtype, pandas.StringDtype) else object

        def series(strings: list[object]) -> Any:
            index = column.index.repeat(len(strings) // max(len(column), 1))
            return pandas.Series(strings, index=index, name=column.name, dtype=dtype)

        return _of_strings(column.tolist(), series)
    if polars and isinstance(column, polars.Series):
        return _of_strings(column.to_list(), lambda strings: polars.Series(column.name, strings, dtype=polars.String))
    if arrow and isinstance(column, arrow.Array | arrow.ChunkedArray):
        return _of_strings(column.to_pylist(), lambda strings: arrow.array(strings, arrow.string()))
    raise TypeError(
        f"puzzles must be an integer array, a string, or a sequence or column of strings, not {type(column).__name__}"
    )


def _of_array(array: NDArray[Any]) -> Form:
    if array.dtype.kind in "UOT" and array.ndim == 1:
        return _of_strings(array.tolist(), lambda strings: np.array(strings, dtype=object))
    if array.dtype.kind not in "iu":
        raise TypeError(
            f"puzzles must be integers or a row of strings, not an array of {array.dtype} with shape {array.shape}"
        )
    is_single = array.shape in [(81,), (9, 9)]
    shape = array.shape if is_single else array.shape[1:]
    if shape not in [(81,), (9, 9)]:
        raise ValueError(f"puzzles must have shape (N, 81), (N, 9, 9), (81,) or (9, 9), not {array.shape}")
    values = np.ma.filled(array, _native.INVALID)
    if values.dtype.itemsize > 1:
        # Narrowing alone would wrap 256 round to a blank.
        values = np.where((values < 0) | (values > 9), _native.INVALID, values)
    cells = np.ascontiguousarray(values, dtype=np.uint8).reshape(-1, 81)
    return Form(cells, is_single, False, lambda grids: grids.reshape(-1, *shape).astype(array.dtype, copy=False))
