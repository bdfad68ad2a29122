"""What programs written against release 0.1.0 rely on. Add to these tests; never loosen them."""

import numpy as np
import pytest
from conftest import ROOT, SA, A, M, digits

import bitdoku

RELEASE = ROOT / "tests/release"


@pytest.mark.parametrize("line", (RELEASE / "generate.txt").read_text().splitlines(), ids=lambda line: line[:16])
def test_seeds_give_the_released_puzzles(line):
    difficulty, symmetry, *puzzles = line.split()
    made = bitdoku.generate(n=len(puzzles), seed=7, difficulty=difficulty, symmetry=symmetry, threads=2)
    assert made.dtype == np.uint8 and made.tolist() == [digits(puzzle) for puzzle in puzzles]


def test_augment_gives_the_released_symmetries():
    puzzles, solutions = bitdoku.read(path=RELEASE / "pairs.csv", labels=True, column="puzzle", layout="records")
    expected = np.array(bitdoku.read(RELEASE / "augment.csv", labels=True))
    assert np.array_equal(bitdoku.augment(puzzles=puzzles, solutions=solutions, copies=4, seed=11, threads=1), expected)
    assert np.array_equal(bitdoku.augment(puzzles, copies=4, seed=11), expected)
    assert bitdoku.augment(A) == bitdoku.augment(A, SA, copies=1, seed=0)


def test_every_released_argument_is_taken():
    result = bitdoku.solve(puzzles=A, engine="fast", first=True, max_guesses=999, threads=1)
    assert isinstance(result, bitdoku.Result) and (result.solutions, result.status) == (SA, "solved")
    assert bitdoku.count(puzzles=M, limit=5, engine="simd", threads=1) == 2
    assert bitdoku.canonical(puzzles="7".ljust(81, "."), threads=1) == "1".rjust(81, ".")
    assert bitdoku.INVALID == 127 and bitdoku.__version__.count(".") == 2
