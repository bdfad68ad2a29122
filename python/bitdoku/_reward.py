"""Rewards for reinforcement learning, with the signature that TRL's trainers call."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from . import _native
from ._arguments import Size
from ._forms import Notation, items_of
from ._predictions import message_of

_PUZZLE_COLUMNS = ("puzzle", "puzzles", "quiz", "quizzes", "question", "board", "grid", "sudoku", "prompts", "prompt")
_LABEL_COLUMNS = ("solution", "solutions", "answer")


@dataclass(frozen=True)
class Reward:
    """A reward function. Call it with `completions` and the dataset's columns as keywords, for a list of floats.

    by: "puzzle" gives 1 for a solution, and else 0. "blank_cells" gives the share of the blanks that are right.
    column: the puzzles' column, unless it has a usual name such as "puzzle" or "question", or they are in the prompts.
    label_column: the labels' column, likewise. Without one, the puzzles are solved.
    answer_tag, size, symbols: as for `score`.

    A puzzle may lie in prose or in a chat. A row without one is of another task, and gets `None`.
    A puzzle that cannot be scored raises ValueError, since no reward for it would be right.
    """

    by: Literal["puzzle", "blank_cells"] = "puzzle"
    column: str | None = None
    label_column: str | None = None
    answer_tag: str | None = None
    size: Size = None
    symbols: str | None = None

    def __post_init__(self) -> None:
        if self.by not in ("puzzle", "blank_cells"):
            raise ValueError(f'by must be "puzzle" or "blank_cells", not {self.by!r}')
        # Trainers log each reward under its name.
        object.__setattr__(self, "__name__", f"sudoku_{self.by}")

    def __call__(self, completions: Any, **columns: Any) -> list[float | None]:
        questions = _columns(columns, self.column, _PUZZLE_COLUMNS)
        if not questions:
            raise ValueError(f"none of the columns {sorted(columns)} is named as the puzzles; pass Reward(column=...)")
        completions = _rows(completions)
        nulls = [None] * len(completions)
        labels = [*_columns(columns, self.label_column, _LABEL_COLUMNS), nulls][0]
        prompts = [*_columns(columns, None, ("prompts", "prompt")), nulls][0]
        if any(len(column) != len(completions) for column in [*questions, labels, prompts]):
            raise ValueError(f"there are {len(completions)} completions, and each column must have as many rows")
        episodes = [
            (
                [message_of(question) for question in places],
                message_of(label),
                message_of(prompt),
                message_of(completion),
            )
            for completion, label, prompt, *places in zip(completions, labels, prompts, *questions, strict=True)
        ]
        return _native.rewards(
            episodes, self.by == "blank_cells", self.answer_tag, Notation(self.size, self.symbols).as_text()
        )


def _columns(columns: Mapping[str, Any], wanted: str | None, usual: tuple[str, ...]) -> list[list[Any]]:
    """The column that is wanted, or else those that have a usual name."""
    if wanted is None:
        by_name = {name.lower(): values for name, values in columns.items() if values is not None}
        return [_rows(by_name[name]) for name in usual if name in by_name]
    # Trainers pass the column "prompt" as `prompts`.
    name = "prompts" if wanted == "prompt" and wanted not in columns else wanted
    if name not in columns:
        raise ValueError(f"there is no column {wanted!r}; the columns are {sorted(columns)}")
    return [_rows(columns[name])]


def _rows(column: Any) -> list[Any]:
    return list(column) if hasattr(column, "ndim") else items_of(column)[0]


reward = Reward()
"""The whole-puzzle reward, ready to use."""
