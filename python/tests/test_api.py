import re
import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import A2, ROOT, SA, UNSOLVABLE, A, M, digits

import bitdoku


@pytest.mark.parametrize("dtype", [np.uint8, np.int8, np.int32, np.uint64, ">i2"])
@pytest.mark.parametrize("shape", [(3, 81), (3, 9, 9), (81,), (9, 9), (0, 81)])
def test_an_array_keeps_its_shape_and_type(dtype, shape):
    result = bitdoku.solve(np.asfortranarray(np.resize(digits(A), shape).astype(dtype)))
    assert result.solutions.dtype == dtype
    assert np.array_equal(result.solutions, np.resize(digits(SA), shape))
    assert np.all(result.status == "unique")


@pytest.mark.parametrize("engine", ["slow", "fast", "simd"])
def test_each_row_has_its_own_status(engine):
    result = bitdoku.solve([A, M, UNSOLVABLE, A[1:], None, "11".ljust(81, "."), "\ud800"], engine=engine)
    assert result.status.tolist() == ["unique", "multiple", "unsolvable"] + ["invalid"] * 4
    assert result.solutions[0] == SA and result.solutions[2:] == [None] * 5


def test_a_single_puzzle_and_the_options():
    assert (bitdoku.solve(A).solutions, bitdoku.solve(A, first=True, threads=1).status) == (SA, "solved")
    assert bitdoku.solve(A, engine="slow", max_guesses=3).status == "gave-up"
    assert bitdoku.solve(np.reshape(digits(A), (9, 9)).tolist()).solutions[0] == digits(SA[:9])


def test_a_column_comes_back_as_a_column():
    for dtype in [object, "string"]:
        solutions = bitdoku.solve(pd.Series([A, None], index=[7, 3], name="q", dtype=dtype)).solutions
        assert (solutions[7], pd.isna(solutions[3]), solutions.name) == (SA, True, "q")
    assert bitdoku.solve(pl.Series("q", [None, A])).solutions.equals(pl.Series("q", [None, SA]))
    assert bitdoku.solve((A,)).solutions == (SA,)
    assert bitdoku.solve(np.array([A])).solutions.tolist() == [SA]


@pytest.mark.parametrize(
    "dtype, value", [(np.int64, 256), (np.int64, 259), (np.int64, -253), (np.int8, -1), (np.uint8, 10)]
)
def test_a_value_out_of_range_never_wraps(dtype, value):
    puzzles = np.array([digits(A)] * 3, dtype=dtype)
    puzzles[1, 0] = value
    result = bitdoku.solve(puzzles)
    assert result.status.tolist() == ["unique", "invalid", "unique"] and not result.solutions[1].any()


@pytest.mark.parametrize(
    "puzzles, options, error, named",
    [
        (np.zeros((2, 80), int), {}, ValueError, "(2, 80)"),
        (np.zeros((2, 81)), {}, TypeError, "float64"),
        ([A, 5], {}, TypeError, "puzzle 1 has type int"),
        ({A}, {}, TypeError, "set"),
        (A, {"engine": "quick"}, ValueError, '"quick" is not one of slow, fast, simd'),
        (A, {"threads": 0}, ValueError, "threads"),
        (A, {"max_guesses": 1.5}, TypeError, "max_guesses"),
    ],
)
def test_a_wrong_argument_is_named(puzzles, options, error, named):
    with pytest.raises(error, match=re.escape(named)):
        bitdoku.solve(puzzles, **options)


def test_count_and_canonical():
    assert bitdoku.count([A, M, UNSOLVABLE, "", "." * 81], limit=9).tolist() == [1, 2, 0, -1, 9]
    assert bitdoku.count(M) == 2
    assert bitdoku.canonical([A2, "." * 81, "1" * 81]) == [bitdoku.canonical(A), "." * 81, None]


def test_generate_makes_the_bundled_puzzles():
    assert np.array_equal(bitdoku.generate(5000, seed=1, difficulty="hard"), bitdoku.read(ROOT / "datasets/hard.txt"))


def test_augment_transforms_solutions_alike():
    with pytest.warns(UserWarning, match="row 1: not a grid"):
        puzzles, solutions = bitdoku.augment([A, None, A], copies=3, seed=4)
    assert len(set(puzzles)) == 7 and puzzles[3:6] == [None] * 3
    assert bitdoku.solve(puzzles).solutions == solutions
    assert set(bitdoku.canonical(puzzles)) == {bitdoku.canonical(A), None}
    assert bitdoku.augment(A, SA, copies=3, seed=4) == (puzzles[:3], solutions[:3])


def test_read_takes_every_sample():
    samples = [path for path in (ROOT / "tests/samples").glob("*.*") if path.suffix not in (".expected", ".md")]
    assert len(samples) > 50
    for path in samples:
        expected = [digits(line) for line in path.with_suffix(".expected").read_text().split()]
        assert bitdoku.solve(bitdoku.read(path)).solutions.tolist() == expected, path
    puzzles, labels = bitdoku.read(ROOT / "datasets/minimal.csv", labels=True)
    assert np.array_equal(bitdoku.solve(puzzles).solutions, labels)


def test_read_names_what_is_wrong():
    with pytest.warns(UserWarning, match="short-line.txt:3: 80 cells"):
        puzzles = bitdoku.read(ROOT / "tests/samples/refuse/short-line.txt")
    assert bitdoku.solve(puzzles).status.tolist() == ["unique", "unique", "invalid", "unique", "unique"]
    with pytest.raises(ValueError, match="binary"):
        bitdoku.read(ROOT / "tests/samples/refuse/binary.png")
    with pytest.raises(FileNotFoundError, match="absent"):
        bitdoku.read("absent.txt")


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_in_the_docs_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    subprocess.run([sys.executable, "-W", "error::UserWarning", "-c", "\n".join(examples)], cwd=ROOT, check=True)


def test_an_arrow_tensor_comes_back_as_one():
    tensor = pa.FixedShapeTensorArray.from_numpy_ndarray(bitdoku.generate(2, seed=1).reshape(2, 9, 9))
    solutions = bitdoku.solve(tensor).solutions
    assert solutions.type == tensor.type and bitdoku.check(tensor, solutions).ok.all()
