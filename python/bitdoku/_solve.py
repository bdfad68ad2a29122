"""Solving, counting and listing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, thread_count, whole
from ._forms import Notation, form_of

_USUAL_LIMIT = 1_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """What `solve` returns.

    solutions: in the form of the puzzles. Where there is no solution, an array has zeros, and text has `None`.
    """

    solutions: Any
    _codes: Any

    @cached_property
    def status(self) -> Any:
        """An array of "unique", "solved", "multiple", "unsolvable", "invalid" or "gave-up"; a word for one puzzle."""
        return STATUSES[self._codes]

    def __repr__(self) -> str:
        return f"Result(solutions={self.solutions!r}, status={self.status!r})"


def solve(
    puzzles: Any,
    *,
    engine: str = "simd",
    first: bool = False,
    max_guesses: int | None = None,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Result:
    """Solves each puzzle, and proves its solution unique unless `first` is set.

    `engine` is "simd", "solo", "fast" or "slow". A puzzle that needs more than `max_guesses` guesses is given up.
    """
    threads = thread_count(threads)
    if (
        isinstance(puzzles, str)
        and len(puzzles) == 81
        and (size, symbols) == (None, None)
        and engine == "simd"
        and max_guesses is None
    ):
        return Result(*_native.solve_string(puzzles, first))
    form = form_of(puzzles, Notation(size, symbols))
    limit = None if max_guesses is None else whole("max_guesses", max_guesses, 0)
    solutions, codes = _native.solve(form.rows, engine, first, limit, threads)
    return Result(form.restore(solutions, keep_empty=False), form.each(codes))


def count(
    puzzles: Any,
    *,
    limit: int | None = None,
    engine: str = "simd",
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """Counts each puzzle's solutions: an int64 array, or an int for one puzzle. Invalid is -1.

    A count stops at `limit`. Without one, a puzzle with a million solutions or more raises ValueError.
    """
    form = form_of(puzzles, Notation(size, symbols))
    counts = _native.count(form.rows, _limit(limit), engine, thread_count(threads))
    _refuse_unasked_bounds(limit, counts == _USUAL_LIMIT)
    return form.each(counts)


def _limit(limit: int | None) -> int:
    return _USUAL_LIMIT if limit is None else whole("limit", limit, 1)


def _refuse_unasked_bounds(limit: int | None, is_bound: NDArray[np.bool_]) -> None:
    if limit is None and is_bound.any():
        raise ValueError(
            f"row {is_bound.argmax()} has at least {_USUAL_LIMIT:,} solutions; "
            "pass limit= to stop at a number of your own, or use estimate"
        )


@dataclass(frozen=True, eq=False)
class Estimates:
    """What `estimate` returns, for each puzzle.

    count: the number of solutions as a float, or NaN for an invalid puzzle.
    standard_error: that of the estimate, or 0 where the count is exact.
    exact: whether the solutions were few enough to count.
    """

    count: Any
    standard_error: Any
    exact: Any


def estimate(puzzles: Any, *, limit: int = 1_000_000, seed: int = 0, threads: int | None = None) -> Estimates:
    """Counts each puzzle's solutions if they are fewer than `limit`, and otherwise gives an unbiased estimate."""
    form = form_of(puzzles).require_classic("estimate").without_candidates("estimate")
    rows = _native.estimate(form.cells, whole("limit", limit, 1), whole("seed", seed, 0), thread_count(threads))
    counts, errors, exact = np.array(rows, float).reshape(-1, 3).T
    return Estimates(form.each(counts), form.each(errors), form.each(exact.astype(bool)))


@dataclass(frozen=True, eq=False)
class Solutions:
    """What `enumerate` returns.

    solutions: those of all the puzzles, in order: an array, or a list of strings.
    index: the puzzle that each solves.
    counts: how many each puzzle has here. Invalid is -1.
    cut: whether the limit left some of each puzzle's out.
    """

    solutions: Any
    index: NDArray[np.intp]
    counts: Any
    cut: Any


def enumerate(
    puzzles: Any,
    *,
    limit: int | None = None,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Solutions:
    """Lists up to `limit` solutions of each puzzle, in the order of `bitdoku enumerate`.

    Without a limit, a puzzle with more than a million raises ValueError.
    """
    form = form_of(puzzles, Notation(size, symbols))
    grids, counts, cut = _native.enumerate(form.rows, _limit(limit), thread_count(threads))
    _refuse_unasked_bounds(limit, cut)
    solutions = form.spell(grids) if form.is_text else form.wrap(grids)
    return Solutions(solutions, np.arange(len(counts)).repeat(counts.clip(0)), form.each(counts), form.each(cut))
