from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Bytes: TypeAlias = NDArray[np.uint8]
_Rows: TypeAlias = NDArray[np.uint8] | NDArray[np.uint16]
_Complaints: TypeAlias = list[tuple[int, str]]
_Explaining: TypeAlias = tuple[int, bool, bool, list[int] | None]
_Series: TypeAlias = tuple[int, str, str]

__all__ = [
    "INVALID",
    "MISSING",
    "TRIES",
    "VERSION",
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
    "explain_flat",
    "generate",
    "generate_sized",
    "guesses",
    "minimize",
    "neighbors",
    "neighbors_cost",
    "notation",
    "offset",
    "parse",
    "predictions_in",
    "rate",
    "read",
    "rewards",
    "score",
    "select",
    "sheet",
    "solve",
    "solve_string",
    "spell",
    "statuses",
    "techniques",
    "transforms",
]

INVALID: int
MISSING: int
TRIES: int
VERSION: str

def statuses() -> list[str]: ...
def techniques() -> list[str]: ...
def notation(strings: list[object], size: int | None, symbols: str | None) -> tuple[str, int]: ...
def parse(strings: list[object], symbols: str, noun: str, null: int) -> tuple[_Bytes, NDArray[np.uint16] | None]: ...
def spell(array: _Bytes, symbols: str, keep_empty: bool) -> list[str | None]: ...
def read(
    path: str | PathLike[str],
    columns: tuple[str | None, str | None],
    layout: str | None,
    labels: bool,
    label_file: str | PathLike[str] | None,
    notation: tuple[int, int | None, str | None],
) -> tuple[_Bytes, _Bytes, list[str], list[str]]: ...
def solve(puzzles: _Rows, engine: str, first: bool, max_guesses: int | None, threads: int) -> tuple[_Bytes, _Bytes]: ...
def solve_string(text: str, first: bool) -> tuple[str | None, int]: ...
def count(puzzles: _Rows, limit: int, engine: str, threads: int) -> NDArray[np.int64]: ...
def enumerate(puzzles: _Rows, limit: int, threads: int) -> tuple[_Bytes, NDArray[np.int64], NDArray[np.bool_]]: ...
def generate(count: int, series: _Series, threads: int) -> _Bytes: ...
def generate_sized(
    count: int, series: _Series, side: int, clues: tuple[int, int] | None, tries: int, threads: int
) -> _Bytes: ...
def select(count: int, series: _Series, wanted: dict[str, Any], tries: int, threads: int) -> _Bytes: ...
def minimize(puzzles: _Rows, seed: int, threads: int) -> tuple[_Bytes, _Bytes]: ...
def canonical(puzzles: _Rows, threads: int) -> _Bytes: ...
def augment(
    puzzles: _Rows, labels: _Bytes, copies: int, seed: int, threads: int
) -> tuple[_Bytes, _Bytes, _Complaints]: ...
def transforms(count: int, side: int, copies: int, seed: int) -> tuple[NDArray[np.uint16], _Bytes]: ...
def check(puzzles: _Rows, labels: _Bytes, minimal: bool, threads: int) -> tuple[_Bytes, _Complaints]: ...
def dedupe(
    own: tuple[_Bytes, _Bytes], against: tuple[_Bytes, _Bytes] | None, by_solution: bool, exact: bool, threads: int
) -> tuple[NDArray[np.bool_], list[int], list[int]]: ...
def offset(grids: _Bytes) -> int | None: ...
def predictions_in(texts: list[object], puzzles: _Rows, symbols: str, tag: str | None, threads: int) -> _Bytes: ...
def rewards(
    episodes: list[tuple[list[object], object, object, object]],
    by_blank_cells: bool,
    tag: str | None,
    notation: tuple[int | None, str | None],
) -> list[float | None]: ...
def score(
    puzzles: _Rows, labels: _Bytes, predictions: _Bytes, samples: int, threads: int
) -> tuple[NDArray[np.uint16], _Complaints]: ...
def rate(
    puzzles: _Rows, max_rating: float | None, nested: bool, threads: int
) -> tuple[list[tuple[str, float, str | None, str, float, float]], NDArray[np.uintp]]: ...
def depth(puzzles: _Rows, threads: int) -> NDArray[np.int16]: ...
def guesses(puzzles: _Rows, threads: int) -> NDArray[np.float64]: ...
def explain(puzzles: _Rows, options: _Explaining, threads: int) -> list[str]: ...
def explain_flat(
    puzzles: _Rows, options: _Explaining, threads: int
) -> tuple[list[tuple[str, int]], _Bytes, _Bytes]: ...
def candidates(puzzles: _Rows, threads: int) -> NDArray[np.uint16]: ...
def estimate(puzzles: _Rows, limit: int, seed: int, threads: int) -> list[tuple[float, float, bool]]: ...
def neighbors(puzzles: _Rows, remove: int, add: int, threads: int) -> tuple[_Bytes, NDArray[np.int64]]: ...
def neighbors_cost(puzzles: _Rows, remove: int, add: int) -> float: ...
def sheet(puzzles: _Rows, threads: int) -> tuple[str, _Bytes]: ...
