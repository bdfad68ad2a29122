"""Making puzzles."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, Seed, draw, thread_count, warn, whole
from ._forms import Cells, Notation, form_of


def generate(
    n: int,
    *,
    seed: Seed = None,
    difficulty: str = "any",
    symmetry: str = "none",
    clues: int | tuple[int, int] | None = None,
    rating: float | tuple[float, float] | None = None,
    technique: str | None = None,
    pattern: Any = None,
    tries: int = _native.TRIES,
    size: int = 9,
    threads: int | None = None,
) -> Cells:
    """Makes `n` puzzles with one solution each, as an (n, 81) array.

    Each call gives new ones. A whole `seed` gives those of `bitdoku generate --seed`, the same every time.
    `difficulty` is "any", "easy", "medium", "hard" or "extreme".
    `symmetry` is "none", "rotate180", "rotate90", "mirror", "flip" or "diagonal".
    `clues`, from 22 to 80, and `rating` are each a value or a pair with both ends of a range. If no puzzle can fit
    them, or `tries` in a row do not, it raises ValueError.
    `technique` is the hardest step, from `TECHNIQUES`. `pattern` has the cells of the clues: as text with "." or "0"
    for a blank, or as an array of 81 truth values.
    Another `size` has a column for each of its cells, and no `rating`, `technique` or `pattern`.
    """
    n = whole("n", n, 0)
    series = (draw(seed), difficulty, symmetry)
    options = {"rating": rating, "technique": technique, "pattern": pattern}
    classic_options = [name for name, value in options.items() if value is not None]
    if clues is None and not classic_options and size == 9:
        return _native.generate(n, series, thread_count(threads))
    counts = _ends("clues", clues)
    counts = counts and (whole("clues", counts[0], 0), whole("clues", counts[1], 0))
    if size != 9:
        if classic_options:
            raise ValueError(f"{classic_options[0]} takes only 9x9, not {size}x{size}")
        return _native.generate_sized(
            n, series, whole("size", size, 0, 99), counts, whole("tries", tries, 1), thread_count(threads)
        )
    if pattern is not None and not isinstance(pattern, str):
        pattern = "".join("x" if mark else "." for mark in np.asarray(pattern, float).ravel())
    wanted = {"clues": counts, "ratings": _ends("rating", rating), "technique": technique, "pattern": pattern}
    return _native.select(n, series, wanted, whole("tries", tries, 1), thread_count(threads))


def _ends(name: str, wanted: Any) -> tuple[Any, Any] | None:
    if wanted is None:
        return None
    if np.ndim(wanted) == 0:
        return wanted, wanted
    if len(wanted) != 2 or isinstance(wanted, range):
        raise ValueError(f"{name} must be a number or a pair of numbers, not {wanted!r}")
    return wanted[0], wanted[1]


@dataclass(frozen=True, eq=False)
class Minimized:
    """What `minimize` returns.

    puzzles: in the form that they came in. Where the status is not "unique", an array has `INVALID`, and text `None`.
    status: one of "unique", "multiple", "unsolvable" and "invalid", for each.
    """

    puzzles: Any
    status: Any


def minimize(
    puzzles: Any,
    *,
    seed: int = 0,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Minimized:
    """Removes clues in a random order until none is spare. A result depends only on its puzzle and `seed`."""
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("minimize")
    minimal, codes = _native.minimize(form.cells, whole("seed", seed, 0), thread_count(threads))
    return Minimized(form.restore(minimal), form.each(STATUSES[codes]))


@dataclass(frozen=True, eq=False)
class Neighbors:
    """What `neighbors` returns.

    puzzles: the neighbours of all the puzzles, in order: an array, or a list of strings.
    index: the puzzle that each is a neighbour of.
    counts: how many each puzzle has. Invalid is -1.
    """

    puzzles: Any
    index: NDArray[np.intp]
    counts: Any


_SECONDS_WORTH_A_WARNING = 10


def neighbors(puzzles: Any, *, remove: int = 1, add: int = 1, threads: int | None = None) -> Neighbors:
    """Every other puzzle with one solution that is reached by taking out `remove` clues and putting in `add`.

    If that will take long, it warns before it starts.
    """
    form = form_of(puzzles).require_classic("neighbors").without_candidates("neighbors")
    remove = whole("remove", remove, 0, 81)
    add = whole("add", add, 0, 81)
    seconds = _native.neighbors_cost(form.cells, remove, add)
    if seconds > _SECONDS_WORTH_A_WARNING:
        warnings.warn(f"{{-{remove}+{add}}} will take one thread roughly {seconds:.2g} s a puzzle", stacklevel=2)
    grids, counts = _native.neighbors(form.cells, remove, add, thread_count(threads))
    found = form.spell(grids) if form.is_text else form.wrap(grids)
    return Neighbors(found, np.arange(len(counts)).repeat(counts.clip(0)), form.each(counts))


def sheet(puzzles: Any, *, threads: int | None = None) -> str:
    """A page of HTML to print, with the ratings, and the solutions at the end.

    A puzzle that does not have exactly one solution is marked there, and gets a warning.
    """
    form = form_of(puzzles).require_classic("sheet").without_candidates("sheet")
    html, codes = _native.sheet(form.cells, thread_count(threads))
    statuses = STATUSES[codes]
    warn("unsound puzzles", [f"row {index}: {statuses[index]}" for index in np.flatnonzero(statuses != "unique")])
    return html
