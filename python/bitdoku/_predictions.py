"""Turns a model's answers of any form into an array with a row of bytes for each."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._forms import Cells, Form, grid_shapes, items_of, narrow


def predictions_of(predictions: Any, puzzles: Form, tag: str | None, threads: int) -> tuple[Cells, tuple[int, ...]]:
    """The grid of each prediction, or an invalid row where it has none, and the shape in which they came."""
    if isinstance(predictions, np.ndarray):
        predictions = predictions.tolist() if predictions.dtype.kind in "UOT" else predictions
    elif not isinstance(predictions, str | Mapping | None):
        predictions = items_of(predictions)[0]
    if not isinstance(predictions, np.ndarray) and not _has_numbers(predictions):
        is_batch = isinstance(predictions, list) and not puzzles.is_single
        texts = [_texts_of(item) for item in predictions] if is_batch else _texts_of(predictions)
        return _grids_in(np.array(texts, dtype=object), puzzles, tag, threads)
    if isinstance(predictions, list):
        predictions = _filled(predictions)
    array = np.asanyarray(predictions)
    side = puzzles.side
    for grid in grid_shapes(side):
        if array.shape[-len(grid) :] == grid:
            return _unshifted(narrow(array, side)), array.shape[: -len(grid)]
    raise ValueError(f"the shape of the predictions must end in {side * side} or in {side}, {side}, not {array.shape}")


def _unshifted(grids: Cells) -> Cells:
    offset = _native.offset(grids)
    if offset is not None:
        raise ValueError(f"the predictions look shifted, as models store them; subtract an offset of {offset}")
    return grids


def _filled(grids: list[Any]) -> list[Any]:
    """Lists of numbers, with an invalid grid for each null among them."""
    first = next(grid for grid in grids if grid is not None)
    if not isinstance(first, list | tuple | np.ndarray):
        return grids
    invalid = np.full(np.shape(list(first)), _native.INVALID)
    return [invalid if grid is None else list(grid) for grid in grids]


def message_of(item: Any) -> object:
    """What the library takes: a text or a null as it is, and a chat or a list as the bytes of its JSON."""
    if not isinstance(item, Mapping | list | tuple) and getattr(item, "ndim", 0) == 0:
        return item
    return json.dumps(item, default=_plain, ensure_ascii=False, skipkeys=True).encode(errors="replace")


def _plain(item: Any) -> Any:
    """An array as a list. Whatever else JSON lacks, such as a picture, has no grid."""
    if isinstance(item, Mapping):
        return dict(item)
    return item.tolist() if hasattr(item, "tolist") else None


def _texts_of(item: Any) -> Any:
    """`item` as a message, or as a list of them if it has several samples."""
    is_list = isinstance(item, list | tuple | np.ndarray)
    is_chat = is_list and all(isinstance(turn, Mapping) for turn in item)
    return [_texts_of(sample) for sample in item] if is_list and not is_chat else message_of(item)


def _grids_in(texts: NDArray[Any], puzzles: Form, tag: str | None, threads: int) -> tuple[Cells, tuple[int, ...]]:
    if any(isinstance(item, list | tuple | np.ndarray) for item in texts.flat):
        raise ValueError("each puzzle must have the same number of predictions")
    symbols, side = puzzles.notation.resolve([])
    grids = _native.predictions_in(texts.ravel().tolist(), puzzles, symbols, tag, threads)
    if tag is not None or (grids != _native.INVALID).any():
        return grids, texts.shape
    # One puzzle's own texts may be the cells or the rows of a grid. Those of different puzzles never are.
    own_shape = texts.shape if puzzles.is_single else texts.shape[1:]
    for parts in [*grid_shapes(side), (side,)]:
        if own_shape[-len(parts) :] == parts:
            lines = texts.reshape(-1, side, int(np.prod(parts)) // side)
            joined: list[object] = ["\n".join(" ".join(map(str, line)) for line in grid) for grid in lines]
            whole = _native.predictions_in(
                joined, replace(puzzles, cells=puzzles.cells[:0], candidates=None), symbols, None, threads
            )
            if _keep_most_clues(whole, puzzles.cells):
                return whole, texts.shape[: -len(parts)]
    return grids, texts.shape


def _keep_most_clues(grids: Cells, puzzles: Cells) -> bool:
    """Whether some grids are attempts at the puzzles, which short answers that only add up to a grid are not."""
    if len(puzzles) == 0 or len(grids) % len(puzzles) != 0:
        return False
    clues = puzzles.repeat(len(grids) // len(puzzles), axis=0)
    is_clue = (clues != 0) & (grids != _native.INVALID)
    return bool(2 * (is_clue & (grids == clues)).sum() > is_clue.sum())


def _has_numbers(items: Any) -> bool:
    while isinstance(items, list | tuple | np.ndarray) and len(items) > 0:
        items = next((item for item in items if item is not None), None)
    # A larger number is a grid that was read as one, which is refused as text.
    return isinstance(items, int | np.integer) and abs(int(items)) < 2**64
