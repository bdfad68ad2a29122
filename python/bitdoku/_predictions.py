"""Turns a model's answers of any form into an array with a row of bytes for each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._forms import NO_ROWS, Cells, Form, grid_shapes, items_of, narrow

_MODELS = ("assistant", "model", "gpt", "bot", "ai")


def predictions_of(predictions: Any, puzzles: Form, tag: str | None, threads: int) -> tuple[Cells, tuple[int, ...]]:
    """The grid of each prediction, or an invalid row where it has none, and the shape in which they came."""
    if isinstance(predictions, np.ndarray):
        predictions = predictions.tolist() if predictions.dtype.kind in "UOT" else predictions
    elif not isinstance(predictions, str | Mapping | None):
        predictions = items_of(predictions)[0]
    if not isinstance(predictions, np.ndarray) and not _has_numbers(predictions):
        return _grids_in(np.array(_texts_of(predictions), dtype=object), puzzles, tag, threads)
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


def _texts_of(item: Any) -> Any:
    """`item`, with the model's last words in the place of each chat or turn."""
    if isinstance(item, Mapping):
        return _last_answer([item])
    if not isinstance(item, list | tuple | np.ndarray):
        return item
    is_chat = len(item) > 0 and all(isinstance(turn, Mapping) for turn in item)
    return _last_answer(list(item)) if is_chat else [_texts_of(part) for part in item]


def _last_answer(chat: list[Mapping[str, Any]]) -> str | None:
    turns = [turn for turn in chat if str(turn.get("role", turn.get("from", "assistant"))).lower() in _MODELS]
    content = turns[-1].get("content", turns[-1].get("value")) if turns else None
    if content is None or isinstance(content, str):
        return content
    # A message in parts, of which reasoning and pictures are no text.
    texts = [part.get("text") if part.get("type", "text").endswith("text") else None for part in content]
    return "\n".join(text for text in texts if text)


def _grids_in(texts: NDArray[Any], puzzles: Form, tag: str | None, threads: int) -> tuple[Cells, tuple[int, ...]]:
    if any(isinstance(item, list | tuple | np.ndarray) for item in texts.flat):
        raise ValueError("each puzzle must have the same number of predictions")
    symbols, side = puzzles.notation.resolve([])
    grids = _native.predictions_in(texts.ravel().tolist(), puzzles.cells, symbols, tag, threads)
    # Texts without any grid may be the cells or the rows of grids.
    for parts in [*grid_shapes(side), (side,)] if tag is None and (grids == _native.INVALID).all() else []:
        if texts.shape[-len(parts) :] == parts:
            lines = texts.reshape(-1, side, int(np.prod(parts)) // side)
            joined: list[object] = ["\n".join(" ".join(map(str, line)) for line in grid) for grid in lines]
            whole = _native.predictions_in(joined, NO_ROWS, symbols, None, threads)
            if (whole != _native.INVALID).any():
                return whole, texts.shape[: -len(parts)]
    return grids, texts.shape


def _has_numbers(items: Any) -> bool:
    while isinstance(items, list | tuple | np.ndarray) and len(items) > 0:
        items = next((item for item in items if item is not None), None)
    # A larger number is a grid that was read as one, which is refused as text.
    return isinstance(items, int | np.integer) and abs(int(items)) < 2**64
