"""Checking, deduplicating and scoring."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from . import _native
from ._arguments import STATUSES, by_row, thread_count, warn
from ._forms import Notation, form_of, labels_of
from ._predictions import predictions_of


@dataclass(frozen=True, eq=False)
class Checked:
    """What `check` returns. It is true only if there is no finding.

    ok: whether each has no finding: the records that `check --keep` writes.
    status: one of "unique", "multiple", "unsolvable" and "invalid", for each.
    wrong_label: whether each is solvable, and has a label that is no solution.
    not_minimal: whether each has a spare clue, or `None` if that was not checked.
    findings: the index and the cause of every finding.
    """

    ok: Any
    status: Any
    wrong_label: Any
    not_minimal: Any
    findings: list[tuple[int, str]]

    def __bool__(self) -> bool:
        return not self.findings


def check(
    puzzles: Any,
    solutions: Any = None,
    *,
    minimal: bool = False,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Checked:
    """Checks that each puzzle has one solution, that its label is right and, with `minimal`, that no clue is spare."""
    form = form_of(puzzles, Notation(size, symbols))
    rows = form.without_candidates("check(minimal=True)").cells if minimal else form.rows
    labels = labels_of(solutions, form)
    verdicts, findings = _native.check(rows, labels, minimal, thread_count(threads))
    status, wrong_label, not_minimal = STATUSES[verdicts[:, 0]], verdicts[:, 1] == 1, verdicts[:, 2] == 1
    ok = (status == "unique") & ~wrong_label & ~not_minimal
    return Checked(
        form.each(ok), form.each(status), form.each(wrong_label), form.each(not_minimal) if minimal else None, findings
    )


def dedupe(
    puzzles: Any,
    *,
    solutions: Any = None,
    against: Any = None,
    against_solutions: Any = None,
    by: Literal["puzzle", "solution"] = "puzzle",
    exact: bool = False,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Any:
    """A mask of the puzzles to keep: the first of each class, unless that class is among those `against`.

    Classes are up to symmetry, unless `exact`. `by="solution"` compares the labels, or else the solver's solutions.
    A puzzle with nothing to compare is no duplicate, so it is kept, with a warning.
    If `against` is empty, or has only complete grids while puzzles are compared, it raises ValueError.
    """
    if by not in ("puzzle", "solution"):
        raise ValueError(f'by must be "puzzle" or "solution", not {by!r}')
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("dedupe")
    others = form_of(form.cells[:0] if against is None else against, form.notation).without_candidates("dedupe")
    if isinstance(against, str) and (others.cells == _native.INVALID).all():
        raise ValueError(f"against takes puzzles, and {against!r} is none; for a file, pass bitdoku.read(path)")
    keep, invalid, ignored = _native.dedupe(
        (form.cells, labels_of(solutions, form)),
        None if against is None else (others.cells, labels_of(against_solutions, others)),
        by == "solution",
        exact,
        thread_count(threads),
    )
    rows = [f"row {index}" for index in invalid] + [f"row {index} of against" for index in ignored]
    warn(f"rows without a valid {by} to compare", rows)
    return form.each(keep)


@dataclass(frozen=True, eq=False)
class Scores:
    """What `score` returns. Each field has shape (N,), or (N, k) for k samples of each puzzle.

    scored: false where the puzzle has no solution or a wrong label. Its other fields are then zero.
    solved: whether the prediction is a solution, even one other than the label.
    found: whether there was a grid to score. If not, every cell is wrong.
    right_cells: the cells that are right, clues included.
    right_blank_cells: the right cells among the puzzle's blanks.
    blank_cells: the puzzle's blanks.
    violations: the digits that repeat an earlier one, summed over the rows, columns and boxes.
    changed_clues: the clues that the prediction has replaced or left out.
    """

    scored: Any
    solved: Any
    found: Any
    right_cells: Any
    right_blank_cells: Any
    blank_cells: Any
    violations: Any
    changed_clues: Any


def score(
    puzzles: Any,
    predictions: Any,
    *,
    solutions: Any = None,
    answer_tag: str | None = None,
    size: int | None = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Scores:
    """Scores a prediction for each puzzle, or k of them: (N, k, 81), or a list of k texts for each.

    In an array, a stray value such as -1 costs only its cell. A model's answer is a text, or a chat whose last
    turn counts. Its reasoning never does, and with `answer_tag` only what lies inside that tag.
    A puzzle without a label is solved first. One that cannot be scored gets a warning.
    """
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("score")
    threads = thread_count(threads)
    grids, shape = predictions_of(predictions, form, answer_tag, threads)
    leading = () if form.is_single else (len(form.cells),)
    samples = shape[len(leading) :]
    if shape[: len(leading)] != leading or len(samples) > 1 or 0 in samples:
        raise ValueError(f"there are {len(form.cells)} puzzles, but the predictions are grids in the shape {shape}")
    labels = labels_of(solutions, form)
    marks, complaints = _native.score(form.cells, labels, grids, samples[0] if samples else 1, threads)
    warn("rows left out", by_row(complaints))
    fields = [*marks.T[:3].astype(bool, order="C"), *marks.T[3:].astype(np.int32, order="C")]
    return Scores(*(field.reshape(shape) if shape else field.item() for field in fields))
