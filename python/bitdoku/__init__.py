"""A bit-sliced Sudoku engine for whole datasets.

Wherever a function takes `puzzles`, they may be

- a NumPy integer array of shape (N, 81) or (N, 9, 9), with 0 for a blank, or nested lists of that shape;
- a sequence of 81-cell strings, or a pandas, Polars or Arrow column of them;
- a single puzzle: one string, or an array of shape (81,) or (9, 9).

Grids come back in the same form. A damaged, null or out-of-range puzzle is invalid in its own row.
Calls release the GIL, use all cores unless `threads` says otherwise, stop on Ctrl-C, and work after a fork.
"""

import operator
import warnings
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Any, Literal, overload

import numpy as np

from . import _native
from ._forms import Cells, form_of

__all__ = ["INVALID", "Result", "augment", "canonical", "count", "generate", "read", "solve"]
__version__: str = _native.VERSION

INVALID: int = _native.INVALID
"""Fills an array's row where there is no grid to give."""

_STATUSES = np.array(_native.statuses(), dtype=object)
_MOST_MESSAGES = 20


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `solve` returns."""

    solutions: Any
    """In the form of the puzzles. Where there is no solution, an array has zeros, and text has `None`."""
    _codes: Any

    @cached_property
    def status(self) -> Any:
        """An array of "unique", "solved", "multiple", "unsolvable", "invalid" or "gave-up"; a word for one puzzle."""
        return _STATUSES[self._codes]

    def __repr__(self) -> str:
        return f"Result(solutions={self.solutions!r}, status={self.status!r})"


def solve(
    puzzles: Any,
    *,
    engine: str = "simd",
    first: bool = False,
    max_guesses: int | None = None,
    threads: int | None = None,
) -> Result:
    """Solves each puzzle, and proves its solution unique unless `first` is set.

    `engine` is "simd", "solo", "fast" or "slow". A puzzle that needs more than `max_guesses` guesses is given up.
    """
    form = form_of(puzzles)
    limit = None if max_guesses is None else _whole("max_guesses", max_guesses, 0)
    solutions, codes = _native.solve(form.cells, engine, first, limit, _threads(threads))
    return Result(form.restore(solutions, keep_empty=False), codes[0] if form.is_single else codes)


def count(puzzles: Any, *, limit: int = 1_000_000, engine: str = "simd", threads: int | None = None) -> Any:
    """Counts each puzzle's solutions up to `limit`: an int64 array, or an int for one puzzle. Invalid is -1."""
    form = form_of(puzzles)
    counts = _native.count(form.cells, _whole("limit", limit, 1), engine, _threads(threads))
    return int(counts[0]) if form.is_single else counts


def generate(
    n: int, *, seed: int = 0, difficulty: str = "any", symmetry: str = "none", threads: int | None = None
) -> Cells:
    """Makes `n` puzzles with one solution each, as an (n, 81) array: the same as `bitdoku generate` makes.

    `difficulty` is "any", "easy", "medium", "hard" or "extreme".
    `symmetry` is "none", "rotate180", "rotate90", "mirror", "flip" or "diagonal".
    """
    return _native.generate(_whole("n", n, 0), _whole("seed", seed, 0), difficulty, symmetry, _threads(threads))


def canonical(puzzles: Any, *, threads: int | None = None) -> Any:
    """Each grid's strict minlex form, which equivalent grids share. An invalid grid gets `None` or `INVALID`."""
    form = form_of(puzzles)
    return form.restore(_native.canonical(form.cells, _threads(threads)))


def augment(
    puzzles: Any, solutions: Any = None, *, copies: int = 1, seed: int = 0, threads: int | None = None
) -> tuple[Any, Any]:
    """Returns `copies` random symmetries of each puzzle in turn, and their solutions transformed alike.

    Without `solutions`, the puzzles are solved first. The symmetries are those of `bitdoku augment`.
    """
    form = form_of(puzzles)
    labels = form_of(solve(form.cells, threads=threads).solutions if solutions is None else solutions).cells
    if len(labels) != len(form.cells):
        raise ValueError(f"there are {len(form.cells)} puzzles but {len(labels)} solutions")
    options = _whole("copies", copies, 1), _whole("seed", seed, 0), _threads(threads)
    return (
        form.restore(_native.augment(form.cells, *options), as_many=True),
        form.restore(_native.augment(labels, *options), keep_empty=False, as_many=True),
    )


@overload
def read(
    path: str | PathLike[str],
    *,
    labels: Literal[False] = False,
    column: str | int | None = None,
    layout: str | None = None,
) -> Cells: ...
@overload
def read(
    path: str | PathLike[str], *, labels: Literal[True], column: str | int | None = None, layout: str | None = None
) -> tuple[Cells, Cells]: ...
def read(
    path: str | PathLike[str], *, labels: bool = False, column: str | int | None = None, layout: str | None = None
) -> Cells | tuple[Cells, Cells]:
    """Reads any file that the command line reads, as an (N, 81) array.

    With `labels`, also returns the solutions stored beside the puzzles, with zeros if there are none.
    A damaged record keeps its place as a row of `INVALID`, and a warning gives its line and cause.
    `column` and `layout` are as `--column` and `--layout`. A file that cannot be read raises OSError or ValueError.
    """
    puzzles, solutions, messages = _native.read(path, None if column is None else str(column), layout, labels)
    if messages:
        warnings.warn("\n".join([f"damaged records: {len(messages)}", *messages[:_MOST_MESSAGES]]), stacklevel=2)
    return (puzzles, solutions) if labels else puzzles


def _whole(name: str, value: int, least: int, most: int = 2**64 - 1) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def _threads(threads: int | None) -> int:
    return 0 if threads is None else _whole("threads", threads, 1, 1024)
