"""Symmetries."""

from dataclasses import dataclass
from typing import Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import Seed, Size, by_row, draw, thread_count, warn, whole
from ._forms import Cells, Notation, form_of


def canonical(
    puzzles: Any,
    *,
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """Each grid's strict minlex form, which equivalent grids share. An invalid grid gets `None` or `INVALID`."""
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("canonical")
    return form.restore(_native.canonical(form, thread_count(threads))["canonical"])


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
    seed: Seed = None,
    return_transforms: Literal[False] = False,
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, Any]: ...
@overload
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: Seed = None,
    return_transforms: Literal[True],
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, Any, Transforms]: ...
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: Seed = None,
    return_transforms: bool = False,
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> tuple[Any, ...]:
    """Returns `copies` random symmetries of each puzzle in turn, their solutions, and if asked the `Transforms`.

    Each call gives new symmetries. A whole `seed` gives those of `bitdoku augment --seed`, the same every time, and a
    NumPy `Generator` gives new ones that can be repeated.

    A puzzle without a label is solved first. One with a wrong label gets invalid rows, one with no solution gets none,
    and one with several gets any of them. Each of those gets a warning.
    """
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("augment")
    copies = whole("copies", copies, 1)
    seed = draw(seed)
    images, labels, complaints = _native.augment(form.with_labels(solutions), copies, seed, thread_count(threads))
    if complaints:
        warn("unsound rows", by_row(complaints))
        if solutions is not None:
            labels[images[:, 0] == _native.INVALID] = _native.INVALID
    pair = form.restore(images, as_many=True), form.restore(labels, keep_empty=False, as_many=True)
    if not return_transforms:
        return pair
    cells, digits = _native.transforms(len(form.cells), form.size, copies, seed)
    return (*pair, Transforms(cells.astype(np.uint8) if form.side <= 16 else cells, digits))
