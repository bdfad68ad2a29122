"""Symmetries."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import by_row, thread_count, warn, whole
from ._forms import Cells, Notation, form_of, labels_of

_Seed: TypeAlias = int | np.random.Generator | None


def canonical(
    puzzles: Any,
    *,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """Each grid's strict minlex form, which equivalent grids share. An invalid grid gets `None` or `INVALID`."""
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("canonical")
    return form.restore(_native.canonical(form.cells, thread_count(threads)))


@dataclass(frozen=True, eq=False)
class Transforms:
    """The symmetry of each of the M rows that `augment` made. Indexing picks some of them.

    cells: (M, 81): the cell of the original that each cell comes from.
    digits: (M, 10): what each digit becomes. 0 stays 0.

    Other sizes have a column for each of their cells and digits.
    """

    cells: NDArray[Any]
    digits: Cells

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> "Transforms":
        return Transforms(
            self.cells[index].reshape(-1, self.cells.shape[1]), self.digits[index].reshape(-1, self.digits.shape[1])
        )

    def apply(self, grids: Any) -> Any:
        """Transforms one grid for each row, or one original for each equal run of rows.

        A value that is no digit moves with its cell, and becomes `INVALID`.
        """
        side = self.digits.shape[1] - 1
        form = form_of(grids, Notation(side))
        copies = len(self) // max(len(form.cells), 1)
        if copies * len(form.cells) != len(self) or len(form.cells) > len(self):
            raise ValueError(f"there are {len(self)} transforms but {len(form.cells)} grids")
        warn("rows that are no grid", [f"row {index}" for index in np.flatnonzero((form.cells > side).all(axis=1))])
        moved = np.take_along_axis(form.cells.repeat(copies, axis=0), self.cells, axis=1)
        images = np.where(
            moved <= side, np.take_along_axis(self.digits, moved % (side + 1), axis=1), np.uint8(_native.INVALID)
        )
        return form.restore(images, as_many=copies > 1)

    def invert(self, grids: Any) -> Any:
        """Undoes `apply`, so that predictions for the copies of a puzzle can vote."""
        cells, digits = (np.argsort(order, axis=1).astype(order.dtype) for order in (self.cells, self.digits))
        return Transforms(cells, digits).apply(grids)


@overload
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: _Seed = 0,
    return_transforms: Literal[False] = False,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, Any]: ...
@overload
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: _Seed = 0,
    return_transforms: Literal[True],
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, Any, Transforms]: ...
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: _Seed = 0,
    return_transforms: bool = False,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, ...]:
    """Returns `copies` random symmetries of each puzzle in turn, their solutions, and if asked the `Transforms`.

    A whole `seed` gives the symmetries of `bitdoku augment`, the same on every call. For new ones each time, as in a
    loader, pass `None` or a NumPy `Generator`.

    A puzzle without a label is solved first. One with a wrong label gets invalid rows, and one with no solution gets
    none. Both get a warning.
    """
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("augment")
    copies = whole("copies", copies, 1)
    seed = _draw(seed)
    images, labels, complaints = _native.augment(
        form.cells, labels_of(solutions, form), copies, seed, thread_count(threads)
    )
    if complaints:
        warn("invalid rows", by_row(complaints))
    pair = form.restore(images, as_many=True), form.restore(labels, keep_empty=False, as_many=True)
    if not return_transforms:
        return pair
    cells, digits = _native.transforms(len(form.cells), form.side, copies, seed)
    return (*pair, Transforms(cells.astype(np.uint8) if form.side <= 16 else cells, digits))


def _draw(seed: _Seed) -> int:
    if seed is None:
        # From the system, since forked workers would share the state of any generator here.
        return secrets.randbits(64)
    if isinstance(seed, np.random.Generator):
        return int(seed.random() * 2**53)
    return whole("seed", seed, 0)
