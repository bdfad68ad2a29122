"""A bit-sliced Sudoku engine for whole datasets.

Wherever a function takes `puzzles`, they may be

- a NumPy integer array of shape (N, 81) or (N, 9, 9), with 0 for a blank, or nested lists of that shape;
- a sequence of 81-cell strings, or a pandas, Polars, Arrow or Hugging Face column of strings or of lists;
- a single puzzle: one string, or an array of shape (81,) or (9, 9).

Other sizes, from 4x4 to 25x25, come in the same forms. `size` and `symbols` say what the puzzles do not show.
A 9x9 puzzle may be given as candidates: as text, or as a Boolean array of shape (N, 81, 9).

Grids come back in the same form, and other results as an array with a value for each puzzle, or as one value.
A damaged, null or out-of-range puzzle is invalid in its own row. Among `solutions`, only `None` means no label.
Calls release the GIL, use all cores unless `threads` says otherwise, stop on Ctrl-C, and work after a fork.
"""

from . import _native
from ._audit import Checked, GroupedScores, Scores, Split, check, dedupe, score, split
from ._augment import Transforms, augment, canonical
from ._logic import TECHNIQUES, Paths, Ratings, candidates, depth, explain, rate
from ._make import Minimized, Neighbors, generate, minimize, neighbors, sheet
from ._read import read
from ._reward import Reward, reward
from ._solve import Estimates, Result, Solutions, count, enumerate, estimate, solve

__all__ = [
    "INVALID",
    "TECHNIQUES",
    "Checked",
    "Estimates",
    "GroupedScores",
    "Minimized",
    "Neighbors",
    "Paths",
    "Ratings",
    "Result",
    "Reward",
    "Scores",
    "Solutions",
    "Split",
    "Transforms",
    "augment",
    "candidates",
    "canonical",
    "check",
    "count",
    "dedupe",
    "depth",
    "enumerate",
    "estimate",
    "explain",
    "generate",
    "minimize",
    "neighbors",
    "rate",
    "read",
    "reward",
    "score",
    "sheet",
    "solve",
    "split",
]
__version__: str = _native.VERSION

INVALID: int = _native.INVALID
"""Fills an array's row where there is no grid to give."""
