"""Checking arguments, and warning about rows."""

import operator
import secrets
import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from . import _native

STATUSES = np.array(_native.statuses(), dtype=object)
_MOST_MESSAGES = 20

# The side of the puzzles, or the rows and columns of a tall box, as in "3x2".
Size: TypeAlias = int | str | None
Seed: TypeAlias = int | np.random.Generator | None


def whole(name: str, value: int, least: int, most: int = 2**64 - 1) -> int:
    if not hasattr(value, "__index__"):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be from {least} to {most}, not {value}")
    return operator.index(value)


def thread_count(threads: int | None) -> int:
    return 0 if threads is None else whole("threads", threads, 1, 1024)


def draw(seed: Seed) -> int:
    if seed is None:
        # From the system, since forked workers would share the state of any generator here.
        return secrets.randbits(64)
    if isinstance(seed, np.random.Generator):
        return int(seed.random() * 2**53)
    return whole("seed", seed, 0)


def warn(subject: str, messages: Sequence[str]) -> None:
    """Warns the caller of a public function, if there are any messages."""
    if messages:
        warnings.warn("\n".join([f"{subject}: {len(messages)}", *messages[:_MOST_MESSAGES]]), stacklevel=3)


def by_row(complaints: Sequence[tuple[int, str]]) -> list[str]:
    return [f"row {index}: {cause}" for index, cause in complaints]
