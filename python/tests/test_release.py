"""What programs written against release 0.1.0 rely on. Add to these tests; never loosen them."""

import dataclasses
import inspect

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
    assert bitdoku.augment(A, seed=0) == bitdoku.augment(A, SA, copies=1, seed=0)


def test_every_released_argument_is_taken():
    result = bitdoku.solve(puzzles=A, engine="fast", first=True, max_guesses=999, threads=1)
    assert isinstance(result, bitdoku.Result) and (result.solutions, result.status) == (SA, "solved")
    assert bitdoku.count(puzzles=M, limit=5, engine="simd", threads=1) == 2
    assert bitdoku.canonical(puzzles="7".ljust(81, "."), threads=1) == "1".rjust(81, ".")
    assert bitdoku.INVALID == 127 and bitdoku.__version__.count(".") == 2


SIGNATURES = {
    "read": "path * labels column label_column layout",
    "solve": "puzzles * engine first max_guesses threads",
    "count": "puzzles * limit engine threads",
    "enumerate": "puzzles * limit threads",
    "generate": "n * seed difficulty symmetry clues rating tries threads",
    "minimize": "puzzles * seed threads",
    "canonical": "puzzles * threads",
    "candidates": "puzzles * threads",
    "augment": "puzzles solutions * copies seed return_transforms threads",
    "rate": "puzzles * max_rating threads",
    "explain": "puzzles * steps flat threads",
    "check": "puzzles solutions * minimal threads",
    "dedupe": "puzzles solutions * against against_solutions by exact threads",
    "score": "puzzles predictions solutions * threads",
}
FIELDS = {
    "Checked": "ok status wrong_label not_minimal findings",
    "Minimized": "puzzles status",
    "Paths": "status offsets technique rating place remove_offsets remove",
    "Ratings": "text rating technique status",
    "Scores": "scored solved found right_cells right_blank_cells blank_cells violations changed_clues",
    "Solutions": "solutions index counts cut",
    "Transforms": "cells digits",
}


def test_the_second_releases_names_stay():
    for name, signature in SIGNATURES.items():
        positional, keywords = (part.split() for part in signature.split("*"))
        parameters = list(inspect.signature(getattr(bitdoku, name)).parameters)
        assert parameters[: len(positional)] == positional and set(keywords) <= set(parameters), name
    for name, fields in FIELDS.items():
        present = [field.name for field in dataclasses.fields(getattr(bitdoku, name))]
        assert present[: len(fields.split())] == fields.split(), name


@pytest.mark.filterwarnings("ignore:damaged records")
@pytest.mark.parametrize("name", ["solved.parquet", "kept.parquet", "kept.csv", "kept.jsonl"])
def test_the_second_releases_files_open(name):
    grids = np.array(bitdoku.read(RELEASE / "2" / name, labels=True))
    assert np.array_equal(grids[:, :3], bitdoku.read(RELEASE / "pairs.csv", labels=True))
    assert (grids[:, 3] == bitdoku.INVALID).all()
    assert np.array_equal(bitdoku.read(RELEASE / "2/solved.npy"), [*grids[1, :3], [0] * 81])


def test_the_second_releases_series_stay():
    pinned = dict(line.split(": ") for line in (RELEASE / "to-order.txt").read_text().splitlines())
    made = bitdoku.generate(3, seed=7, clues=(31, 51))
    assert made.tolist() == [digits(puzzle) for puzzle in pinned["generate 3 --seed 7 --clues 31-51"].split()]
    assert bitdoku.minimize(SA, seed=7).puzzles == pinned["minimize --seed 7"].split()[0]
