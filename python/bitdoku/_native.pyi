from os import PathLike
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]

__all__ = [
    "INVALID",
    "VERSION",
    "augment",
    "canonical",
    "count",
    "generate",
    "parse",
    "read",
    "solve",
    "spell",
    "statuses",
]

INVALID: int
VERSION: str

def statuses() -> list[str]: ...
def parse(strings: list[object]) -> _Bytes: ...
def spell(array: _Bytes, keep_empty: bool) -> list[str | None]: ...
def solve(
    puzzles: _Bytes, engine: str, first: bool, max_guesses: int | None, threads: int
) -> tuple[_Bytes, _Bytes]: ...
def count(puzzles: _Bytes, limit: int, engine: str, threads: int) -> NDArray[np.int64]: ...
def generate(count: int, seed: int, difficulty: str, symmetry: str, threads: int) -> _Bytes: ...
def canonical(puzzles: _Bytes, threads: int) -> _Bytes: ...
def augment(grids: _Bytes, copies: int, seed: int, threads: int) -> _Bytes: ...
def read(
    path: str | PathLike[str], column: str | None, layout: str | None, labels: bool
) -> tuple[_Bytes, _Bytes, list[str]]: ...
