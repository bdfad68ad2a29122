"""Symmetries."""

import secrets
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from . import _native
from ._arguments import by_row, thread_count, warn, whole
from ._forms import Cells, form_of, labels_of

_Seed: TypeAlias = int | np.random.Generator | None


def canonical(puzzles: Any, *, threads: int | None = None) -> Any:
    """Each grid's strict minlex form, which equivalent grids share. An invalid grid gets `None` or `INVALID`."""
    form = form_of(puzzles)
    return form.restore(_native.canonical(form.cells, thread_count(threads)))


@dataclass(frozen=True, eq=False)
class Transforms:
    """The symmetry of each of the M rows that `augment` made. Indexing picks some of them.

    cells: (M, 81): the cell of the original that each cell comes from.
    digits: (M, 10): what each digit becomes. 0 stays 0.
    """

    cells: Cells
    digits: Cells

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: Any) -> "Transforms":
        return Transforms(self.cells[index].reshape(-1, 81), self.digits[index].reshape(-1, 10))

    def apply(self, grids: Any) -> Any:
        """Transforms one grid for each row, or one original for each equal run of rows.

        A value that is no digit moves with its cell, and becomes `INVALID`.
        """
        form = form_of(grids)
        copies = len(self) // max(len(form.cells), 1)
        if copies * len(form.cells) != len(self) or len(form.cells) > len(self):
            raise ValueError(f"there are {len(self)} transforms but {len(form.cells)} grids")
        warn("rows that are no grid", [f"row {index}" for index in np.flatnonzero((form.cells > 9).all(axis=1))])
        moved = np.take_along_axis(form.cells.repeat(copies, axis=0), self.cells, axis=1)
        images = np.where(moved <= 9, np.take_along_axis(self.digits, moved % 10, axis=1), np.uint8(_native.INVALID))
        return form.restore(images, as_many=copies > 1)

    def invert(self, grids: Any) -> Any:
        """Undoes `apply`, so that predictions for the copies of a puzzle can vote."""
        cells, digits = (np.argsort(order, axis=1).astype(np.uint8) for order in (self.cells, self.digits))
        return Transforms(cells, digits).apply(grids)


@overload
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: _Seed = 0,
    return_transforms: Literal[False] = False,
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
    threads: int | None = None,
) -> tuple[Any, Any, Transforms]: ...
def augment(
    puzzles: Any,
    solutions: Any = None,
    *,
    copies: int = 1,
    seed: _Seed = 0,
    return_transforms: bool = False,
    threads: int | None = None,
) -> tuple[Any, ...]:
    """Returns `copies` random symmetries of each puzzle in turn, their solutions, and if asked the `Transforms`.

    A whole `seed` gives the symmetries of `bitdoku augment`, the same on every call. For new ones each time, as in a
    loader, pass `None` or a NumPy `Generator`.

    A puzzle without a label is solved first. One with a wrong label gets invalid rows, and one with no solution gets
    none. Both get a warning.
    """
    form, copies, seed = form_of(puzzles), whole("copies", copies, 1), _draw(seed)
    images, labels, complaints = _native.augment(
        form.cells, labels_of(solutions, form), copies, seed, thread_count(threads)
    )
    if complaints:
        warn("invalid rows", by_row(complaints))
    pair = form.restore(images, as_many=True), form.restore(labels, keep_empty=False, as_many=True)
    return (*pair, Transforms(*_native.transforms(len(form.cells), copies, seed))) if return_transforms else pair


def _draw(seed: _Seed) -> int:
    if seed is None:
        # From the system, since forked workers would share the state of any generator here.
        return secrets.randbits(64)
    if isinstance(seed, np.random.Generator):
        return int(seed.random() * 2**53)
    return whole("seed", seed, 0)
