"""Rating and explaining, as docs/rating.md describes."""

import json
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, thread_count, warn, whole
from ._forms import Cells, Form, form_of

TECHNIQUES: tuple[str, ...] = tuple(_native.techniques())
"""The names of the techniques, easiest first."""

_DIGIT_SETS = (np.arange(512)[:, None] >> np.arange(9) & 1).astype(bool)


@dataclass(frozen=True, eq=False)
class Ratings:
    """What `rate` returns.

    text: what the program prints: "7.2", "9.5+" or a status word.
    rating: as a float. It is infinity for "9.5+" and beyond `max_rating`, and NaN unless unique.
    technique: the hardest technique, or `None` where the rating is not exact.
    status: one of "unique", "multiple", "unsolvable" and "invalid", for each.
    ep, ed: like `rating`, but of the steps up to the first placement, and of the first step.
    """

    text: Any
    rating: Any
    technique: Any
    status: Any
    _puzzles: Form = field(repr=False)
    _threads: int = field(repr=False)
    ep: Any = None
    ed: Any = None

    @cached_property
    def guesses(self) -> Any:
        """The difficulty for a search, which is the same for all disguises, or NaN. It is measured on first use."""
        return self._puzzles.each(_native.rate(self._puzzles, 1.0, False, True, self._threads)["guesses"])


def rate(puzzles: Any, *, max_rating: float | None = None, nested: bool = False, threads: int | None = None) -> Ratings:
    """Rates each puzzle on Sudoku Explainer's scale. It stops on one as soon as that proves above `max_rating`.

    With `nested`, it goes on past "9.5+", which takes up to a few seconds a puzzle.
    """
    form = form_of(puzzles)
    threads = thread_count(threads)
    table = _native.rate(form, max_rating, nested, False, threads)
    table["status"] = STATUSES[table["status"]]
    text, rating, technique, status, ep, ed = (
        form.each(table[name]) for name in "text rating technique status ep ed".split()
    )
    # The guesses need a copy, since the caller may change the puzzles first.
    return Ratings(text, rating, technique, status, replace(form, cells=form.cells.copy(), wrap=list), threads, ep, ed)


def depth(puzzles: Any, *, threads: int | None = None) -> Any:
    """Each puzzle's trial-and-error depth, or -1 unless it has exactly one solution."""
    form = form_of(puzzles)
    return form.each(_native.depth(form, thread_count(threads))["depth"].astype(np.int16))


@dataclass(frozen=True, eq=False)
class Paths:
    """The S steps of N paths, end to end. Rows and columns count from 1.

    status: (N,): "solved", "step-limit", "stuck", "exhausted", "mistaken", or the puzzle's status word.
    offsets: (N + 1,): puzzle i has the steps from `offsets[i]` up to `offsets[i + 1]`.
    technique: (S,): an index of `TECHNIQUES`.
    rating: (S,).
    place: (S, 3): the row, column and digit placed, or zeros.
    remove_offsets: (S + 1,): each step's rows of `remove`, likewise.
    remove: the row, column and digit of each candidate removed.
    """

    status: NDArray[np.object_]
    offsets: NDArray[np.int64]
    technique: Cells
    rating: NDArray[np.float64]
    place: Cells
    remove_offsets: NDArray[np.int64]
    remove: Cells


def explain(
    puzzles: Any,
    *,
    steps: int | None = None,
    hint: bool = False,
    nested: bool = False,
    original: Any = None,
    brief: bool = False,
    flat: bool = False,
    threads: int | None = None,
) -> Any:
    """Each puzzle's path, or its first `steps`: a dictionary with the `status` and `steps` of `explain -f jsonl`.

    A `hint` ends with the next placement, and `nested` goes on where a path would be "stuck".
    If the puzzles are games that began as `original`, one with a wrong entry is "mistaken", and lists its `mistakes`.
    With `brief`, each step is just `[technique, placements, removals]`.
    With `flat`, it returns `Paths`, which take a hundredth of the memory.
    """
    form = form_of(puzzles)
    most = 2**32 - 1 if steps is None else whole("steps", steps, 1, 2**32 - 1)
    options = (most, hint, nested, None if original is None else _one_grid(original))
    if not flat:
        table = _native.explain(form, options, brief, thread_count(threads))
        paths = [{"status": status} for status in table["status"]]
        for name in ("mistakes", "steps"):
            for path, text in zip(paths, table.get(name, ()), strict=False):
                path[name] = json.loads(text)
        return paths[0] if form.is_single else paths
    ends, rows, remove = _native.explain_flat(form, options, thread_count(threads))
    status, offsets = np.array([word for word, _ in ends], object), _offsets([length for _, length in ends])
    return Paths(status, offsets, rows[:, 0], rows[:, 1] / 10, rows[:, 2:5], _offsets(rows[:, 5]), remove)


def _one_grid(original: Any) -> list[int]:
    cells = form_of(original).without_candidates("original").cells
    if cells.shape != (1, 81) or cells.max() > 9:
        raise ValueError("original must be one valid 9x9 puzzle")
    return [int(digit) for digit in cells[0]]


def _offsets(lengths: Any) -> NDArray[np.int64]:
    return np.insert(np.cumsum(lengths, dtype=np.int64), 0, 0)


def candidates(puzzles: Any, *, threads: int | None = None) -> NDArray[np.bool_]:
    """The legal digits, as an (N, 81, 9) array: a clue's own, and for a blank those that no peer has.

    An invalid puzzle has none, and gets a warning.
    """
    form = form_of(puzzles).without_candidates("candidates")
    masks = _native.candidates(form, thread_count(threads))
    warn("invalid rows", [f"row {index}" for index in np.flatnonzero(~masks.any(axis=1))])
    return _DIGIT_SETS.take(masks[0] if form.is_single else masks, axis=0)
