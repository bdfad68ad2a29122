from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._forms import Form

_Bytes: TypeAlias = NDArray[np.uint8]
_Table: TypeAlias = dict[str, Any]
_Messages: TypeAlias = list[tuple[int, str]]
_Explaining: TypeAlias = tuple[int, bool, bool, list[int] | None]
_Notation: TypeAlias = tuple[str | None, str | None]
_Path: TypeAlias = str | PathLike[str]
_Episode: TypeAlias = tuple[list[object], object, object, object]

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
    "groups",
    "in_order",
    "minimize",
    "neighbors",
    "notation",
    "offset",
    "parse",
    "predictions_in",
    "rate",
    "read",
    "rewards",
    "score",
    "sheet",
    "solve",
    "solve_string",
    "spell",
    "split",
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
def notation(strings: list[object], given: _Notation) -> tuple[str, int]: ...
def parse(strings: list[object], symbols: str, noun: str, null: int) -> tuple[_Bytes, NDArray[np.uint16] | None]: ...
def spell(array: _Bytes, symbols: str, keep_empty: bool) -> list[str | None]: ...
def read(
    path: _Path,
    columns: tuple[str | None, str | None],
    layout: str | None,
    labels: tuple[bool, _Path | None],
    offset: int,
    notation: _Notation,
) -> tuple[_Bytes, _Bytes, list[str], list[str]]: ...
def solve(input: Form, engine: str, first: bool, max_guesses: int, threads: int) -> _Table: ...
def solve_string(text: str, first: bool) -> tuple[str | None, int]: ...
def count(input: Form, limit: int, engine: str, threads: int) -> _Table: ...
def estimate(input: Form, limit: int, seed: int, threads: int) -> _Table: ...
def canonical(input: Form, threads: int) -> _Table: ...
def minimize(input: Form, seed: int, threads: int) -> _Table: ...
def check(input: Form, minimal: bool, threads: int) -> _Table: ...
def score(input: Form, threads: int) -> _Table: ...
def rate(input: Form, max_rating: float | None, nested: bool, has_guesses: bool, threads: int) -> _Table: ...
def depth(input: Form, threads: int) -> _Table: ...
def explain(input: Form, options: _Explaining, is_brief: bool, threads: int) -> _Table: ...
def explain_flat(input: Form, options: _Explaining, threads: int) -> tuple[list[tuple[str, int]], _Bytes, _Bytes]: ...
def candidates(input: Form, threads: int) -> NDArray[np.uint16]: ...
def enumerate(input: Form, limit: int, threads: int) -> tuple[_Bytes, NDArray[np.intp], list[bool | None]]: ...
def neighbors(
    input: Form, remove: int, add: int, warn: Callable[[float], None], threads: int
) -> tuple[_Bytes, NDArray[np.intp], _Messages]: ...
def generate(count: int, seed: int, wanted: dict[str, Any], threads: int) -> _Bytes: ...
def augment(input: Form, copies: int, seed: int, threads: int) -> tuple[_Bytes, _Bytes, _Messages]: ...
def transforms(count: int, size: str, copies: int, seed: int) -> tuple[NDArray[np.uint16], _Bytes]: ...
def sheet(input: Form, threads: int) -> tuple[str, list[str]]: ...
def dedupe(
    input: Form, against: Form | None, by_solution: bool, exact: bool, threads: int
) -> tuple[NDArray[np.bool_], list[int], list[int]]: ...
def split(
    input: Form, sizes: list[str], strata: list[str], seed: int, threads: int
) -> tuple[NDArray[np.int8], _Messages]: ...
def groups(input: Form, measure: str, threads: int) -> list[str]: ...
def in_order(names: list[str]) -> list[str]: ...
def offset(grids: _Bytes) -> int | None: ...
def predictions_in(texts: list[object], puzzles: Form, symbols: str, tag: str | None, threads: int) -> _Bytes: ...
def rewards(
    episodes: list[_Episode], by_blank_cells: bool, tag: str | None, notation: _Notation
) -> list[float | None]: ...
