"""Solving, counting and listing."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, Size, thread_count, whole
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
    size: Size = None,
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
    limit = 2**64 - 1 if max_guesses is None else whole("max_guesses", max_guesses, 0)
    table = _native.solve(form, engine, first, limit, threads)
    return Result(form.restore(table["solution"], keep_empty=False), form.each(table["status"]))


def count(
    puzzles: Any,
    *,
    limit: int | None = None,
    engine: str = "simd",
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """Counts each puzzle's solutions: an int64 array, or an int for one puzzle. Invalid is -1.

    A count stops at `limit`. Without one, a puzzle with a million solutions or more raises ValueError.
    """
    form = form_of(puzzles, Notation(size, symbols))
    counts = _native.count(form, _limit(limit), engine, thread_count(threads))["count"]
    _refuse_unasked_bounds(limit, np.isinf(counts))
    return form.each(np.nan_to_num(counts, nan=-1, posinf=_limit(limit)).astype(np.int64))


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
    form = form_of(puzzles).without_candidates("estimate")
    table = _native.estimate(form, whole("limit", limit, 1), whole("seed", seed, 0), thread_count(threads))
    return Estimates(form.each(table["count"]), form.each(table["standard_error"]), form.each(table["exact"]))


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
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Solutions:
    """Lists up to `limit` solutions of each puzzle, in the order of `bitdoku enumerate`.

    Without a limit, a puzzle with more than a million raises ValueError.
    """
    form = form_of(puzzles, Notation(size, symbols))
    grids, index, are_cut = _native.enumerate(form, _limit(limit), thread_count(threads))
    cut = np.array(are_cut, bool)
    _refuse_unasked_bounds(limit, cut)
    counts = np.bincount(index, minlength=len(cut)) - np.array([is_cut is None for is_cut in are_cut], np.int64)
    return Solutions(form.spell(grids) if form.is_text else form.wrap(grids), index, form.each(counts), form.each(cut))
