"""Rewards for reinforcement learning, with the signature that TRL's trainers call."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ._audit import score

_PUZZLE_COLUMNS = ("puzzle", "puzzles", "quiz", "quizzes", "question", "board", "grid", "sudoku")
_LABEL_COLUMNS = ("solution", "solutions", "answer")


@dataclass(frozen=True)
class Reward:
    """A reward function. Call it with `completions` and the dataset's columns as keywords, for a list of floats.

    by: "puzzle" gives 1 for a solution, and else 0. "blank_cells" gives the share of the blanks that are right.
    column: the puzzles' column, unless it has a usual name such as "puzzle" or "question".
    label_column: the labels' column, likewise. Without one, the puzzles are solved.
    answer_tag, size, symbols: as for `score`.

    A puzzle that cannot be scored raises ValueError, since no reward for it would be right.
    """

    by: Literal["puzzle", "blank_cells"] = "puzzle"
    column: str | None = None
    label_column: str | None = None
    answer_tag: str | None = None
    size: int | None = None
    symbols: str | None = None

    def __post_init__(self) -> None:
        if self.by not in ("puzzle", "blank_cells"):
            raise ValueError(f'by must be "puzzle" or "blank_cells", not {self.by!r}')
        # Trainers log each reward under its name.
        object.__setattr__(self, "__name__", f"sudoku_{self.by}")

    def __call__(self, completions: Any, **columns: Any) -> list[float]:
        puzzles = _column(columns, self.column, _PUZZLE_COLUMNS)
        if puzzles is None:
            raise ValueError(f"none of the columns {sorted(columns)} is named as the puzzles; pass Reward(column=...)")
        labels = _column(columns, self.label_column, _LABEL_COLUMNS)
        scores = score(puzzles, completions, labels, answer_tag=self.answer_tag, size=self.size, symbols=self.symbols)
        if not np.all(scores.scored):
            row = np.flatnonzero(np.logical_not(scores.scored))[0]
            raise ValueError(f"row {row} cannot be scored: it is no puzzle with a solution, or its label is wrong")
        # Right blanks beside a changed clue are not a solution, so each such clue costs a blank.
        cells = np.maximum(scores.right_blank_cells - scores.changed_clues, 0) / np.maximum(scores.blank_cells, 1)
        rewards = np.where(scores.solved, 1.0, cells if self.by == "blank_cells" else 0.0)
        return [float(reward) for reward in rewards.ravel()]


def _column(columns: Mapping[str, Any], wanted: str | None, usual: tuple[str, ...]) -> Any:
    if wanted is not None and wanted not in columns:
        raise ValueError(f"there is no column {wanted!r}; the columns are {sorted(columns)}")
    by_name = {name.lower(): values for name, values in columns.items()}
    return columns[wanted] if wanted else next((by_name[name] for name in usual if name in by_name), None)


reward = Reward()
"""The whole-puzzle reward, ready to use."""
