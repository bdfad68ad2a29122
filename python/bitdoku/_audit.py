"""Checking, deduplicating, splitting and scoring."""

from dataclasses import dataclass, fields
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arguments import STATUSES, Size, by_row, thread_count, warn, whole
from ._forms import Form, Notation, form_of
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
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Checked:
    """Checks that each puzzle has one solution, that its label is right and, with `minimal`, that no clue is spare."""
    form = form_of(puzzles, Notation(size, symbols)).with_labels(solutions)
    table = _native.check(
        form.without_candidates("check(minimal=True)") if minimal else form, minimal, thread_count(threads)
    )
    status, wrong_label, not_minimal = STATUSES[table["status"]], table["wrong_label"], table["not_minimal"]
    findings = table["messages"]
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
    size: Size = None,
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
    others = None
    if against is not None:
        others = form_of(against, form.notation).without_candidates("dedupe").with_labels(against_solutions)
        if isinstance(against, str) and (others.cells == _native.INVALID).all():
            raise ValueError(f"against takes puzzles, and {against!r} is none; for a file, pass bitdoku.read(path)")
    keep, invalid, ignored = _native.dedupe(
        form.with_labels(solutions), others, by == "solution", exact, thread_count(threads)
    )
    rows = [f"row {index}" for index in invalid] + [f"row {index} of against" for index in ignored]
    warn(f"rows without a valid {by} to compare", rows)
    return form.each(keep)


@dataclass(frozen=True, eq=False)
class Split:
    """What `split` returns: the row numbers of each part, in order."""

    train: NDArray[np.intp]
    validation: NDArray[np.intp]
    test: NDArray[np.intp]


def split(
    puzzles: Any,
    *,
    test: float | str,
    validation: float | str | None = None,
    stratify: Any = None,
    seed: int = 0,
    solutions: Any = None,
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Split:
    """Splits puzzles into parts that share no puzzle or solution, even in disguise, as `bitdoku split` does.

    `test` and `validation` are each a number of rows, or a share such as 0.05 or "5%".
    `stratify` is "rating", "clues" or a value for each puzzle.
    A row that is invalid, has no single solution or has a wrong label is left out, with a warning.
    If related rows allow no parts of these sizes, it raises ValueError, and says what is possible.
    """
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("split").with_labels(solutions)
    threads = thread_count(threads)
    sizes = [f"{100 * part}%" if isinstance(part, float) else str(part) for part in (test, validation or 0)]
    codes, complaints = _native.split(form, sizes, _groups_of(form, stratify, threads), whole("seed", seed, 0), threads)
    warn("rows left out", by_row(complaints))
    return Split(*(np.flatnonzero(codes == part) for part in range(3)))


def _groups_of(form: Form, by: Any, threads: int) -> list[str]:
    if by is None or isinstance(by, str):
        return [] if by is None else _native.groups(form, by, threads)
    if len(by) != len(form.cells):
        raise ValueError(f"there are {len(form.cells)} puzzles but {len(by)} values to group them by")
    return [str(value) for value in by]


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


@dataclass(frozen=True, eq=False)
class GroupedScores(Scores):
    """What `score` returns with `by`.

    groups: the row numbers of each group, in order, as in `solved[groups["1.0-2.3"]].mean()`.
    """

    groups: dict[str, NDArray[np.intp]]


def score(
    puzzles: Any,
    predictions: Any,
    *,
    solutions: Any = None,
    answer_tag: str | None = None,
    by: Any = None,
    size: Size = None,
    symbols: str | None = None,
    threads: int | None = None,
) -> Scores:
    """Scores a prediction for each puzzle, or k of them: (N, k, 81), or a list of k texts for each.

    In an array, a stray value such as -1 costs only its cell. A model's answer is a text, or a chat whose last
    turn counts. Its reasoning never does, and with `answer_tag` only what lies inside that tag.
    A puzzle without a label is solved first. One that cannot be scored gets a warning.
    `by` is "rating", "clues" or a value for each puzzle, and adds `.groups`.
    """
    form = form_of(puzzles, Notation(size, symbols)).without_candidates("score")
    threads = thread_count(threads)
    form.predictions, shape = predictions_of(predictions, form, answer_tag, threads)
    leading = () if form.is_single else (len(form.cells),)
    samples = shape[len(leading) :]
    if shape[: len(leading)] != leading or len(samples) > 1 or 0 in samples:
        raise ValueError(f"there are {len(form.cells)} puzzles, but the predictions are grids in the shape {shape}")
    table = _native.score(form.with_labels(solutions), threads)
    warn("rows left out", by_row(table["messages"]))
    columns = [table[field.name] for field in fields(Scores)]
    columns = [column if column.dtype == bool else column.clip(0).astype(np.int32) for column in columns]
    marks: list[Any] = [column.reshape(shape) if shape else column.item() for column in columns]
    if by is None:
        return Scores(*marks)
    rows: dict[str, list[int]] = {}
    for row, group in enumerate(_groups_of(form, by, threads)):
        rows.setdefault(group, []).append(row)
    marks.append({group: np.array(rows[group]) for group in _native.in_order(list(rows))})
    return GroupedScores(*marks)
