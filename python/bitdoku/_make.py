"""Making puzzles."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, Seed, Size, draw, thread_count, warn, whole
from ._forms import Cells, Notation, form_of


def generate(
    n: int,
    *,
    seed: Seed = None,
    difficulty: str = "any",
    symmetry: str = "none",
    clues: int | tuple[int, int] | None = None,
    rating: float | tuple[float, float] | Sequence[tuple[float, float]] | None = None,
    technique: str | None = None,
    pattern: Any = None,
    tries: int = _native.TRIES,
    size: int | str = 9,
    threads: int | None = None,
) -> Cells:
    """Makes `n` puzzles with one solution each, as an (n, 81) array.

    Each call gives new ones. A whole `seed` gives those of `bitdoku generate --seed`, the same every time.
    `difficulty` is "any", "easy", "medium", "hard" or "extreme".
    `symmetry` is "none", "rotate180", "rotate90", "mirror", "flip" or "diagonal".
    `clues`, from 22 to 80, and `rating` are each a value or a pair with both ends of a range. If no puzzle can fit
    them, or `tries` in a row do not, it raises ValueError.
    A list of pairs for `rating` gives equal shares of each, in turn.
    `technique` is the hardest step, from `TECHNIQUES`. `pattern` has the cells of the clues: as text with "." or "0"
    for a blank, or as an array of 81 truth values.
    Another `size` has a column for each of its cells, and no `rating`, `technique` or `pattern`.
    """
    if pattern is not None and not isinstance(pattern, str):
        pattern = "".join("x" if mark else "." for mark in np.asarray(pattern, float).ravel())
    ranges: Any = [] if rating is None else rating if np.ndim(rating) == 2 else [rating]
    wanted = {
        "size": str(size),
        "difficulty": difficulty,
        "symmetry": symmetry,
        "clues": None if clues is None else tuple(whole("clues", end, 0) for end in _ends("clues", clues)),
        "ratings": [_ends("rating", ends) for ends in ranges],
        "technique": technique,
        "pattern": pattern,
        "tries": whole("tries", tries, 1),
    }
    return _native.generate(whole("n", n, 0), draw(seed), wanted, thread_count(threads))


def _ends(name: str, wanted: Any) -> tuple[Any, Any]:
    if np.ndim(wanted) == 0 and not isinstance(wanted, str):
        return wanted, wanted
    if isinstance(wanted, str | range) or len(wanted) != 2:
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
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Minimized:
    """Removes clues in a random order until none is spare. A result depends only on its puzzle and `seed`."""
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("minimize")
    table = _native.minimize(form, whole("seed", seed, 0), thread_count(threads))
    return Minimized(form.restore(table["minimal"]), form.each(STATUSES[table["status"]]))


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


def neighbors(puzzles: Any, *, remove: int = 1, add: int = 1, threads: int | None = None) -> Neighbors:
    """Every other puzzle with one solution that is reached by taking out `remove` clues and putting in `add`.

    If that will take long, it warns before it starts.
    """
    form = form_of(puzzles).without_candidates("neighbors")

    def warn_of_wait(seconds: float) -> None:
        warnings.warn(f"{{-{remove}+{add}}} will take one thread roughly {seconds:.2g} s a puzzle", stacklevel=3)

    steps = whole("remove", remove, 0, 81), whole("add", add, 0, 81)
    grids, index, invalid = _native.neighbors(form, *steps, warn_of_wait, thread_count(threads))
    counts = np.bincount(index, minlength=len(form.cells))
    counts[[row for row, _ in invalid]] = -1
    return Neighbors(form.spell(grids) if form.is_text else form.wrap(grids), index, form.each(counts))


def sheet(puzzles: Any, *, threads: int | None = None) -> str:
    """A page of HTML to print, with the ratings, and the solutions at the end.

    A puzzle that does not have exactly one solution is marked there, and gets a warning.
    """
    form = form_of(puzzles).without_candidates("sheet")
    html, statuses = _native.sheet(form, thread_count(threads))
    warn("unsound puzzles", [f"row {row}: {status}" for row, status in enumerate(statuses) if status != "unique"])
    return html
