"""Making puzzles."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _native
from ._arguments import STATUSES, thread_count, whole
from ._forms import Cells, Notation, form_of


def generate(
    n: int,
    *,
    seed: int = 0,
    difficulty: str = "any",
    symmetry: str = "none",
    clues: int | tuple[int, int] | None = None,
    rating: float | tuple[float, float] | None = None,
    tries: int = _native.TRIES,
    size: int = 9,
    threads: int | None = None,
) -> Cells:
    """Makes `n` puzzles with one solution each, as an (n, 81) array: the same as `bitdoku generate` makes.

    `difficulty` is "any", "easy", "medium", "hard" or "extreme".
    `symmetry` is "none", "rotate180", "rotate90", "mirror", "flip" or "diagonal".
    `clues`, from 22 to 80, and `rating` are each a value or a pair with both ends of a range. If no puzzle can fit
    them, or `tries` in a row do not, it raises ValueError.
    Another `size` has a column for each of its cells, and no `rating`.
    """
    n, series = whole("n", n, 0), (whole("seed", seed, 0), difficulty, symmetry)
    if clues is None and rating is None and size == 9:
        return _native.generate(n, series, thread_count(threads))
    counts = _ends("clues", clues)
    counts = counts and (whole("clues", counts[0], 0), whole("clues", counts[1], 0))
    if size != 9:
        if rating is not None:
            raise ValueError(f"rating takes only 9x9, not {size}x{size}")
        return _native.generate_sized(
            n, series, whole("size", size, 0, 99), counts, whole("tries", tries, 1), thread_count(threads)
        )
    return _native.select(n, series, counts, _ends("rating", rating), whole("tries", tries, 1), thread_count(threads))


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
