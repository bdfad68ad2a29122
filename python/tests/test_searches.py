"""Patterns, techniques, neighbours, estimates and sheets."""

import numpy as np
import pytest

import bitdoku

PUZZLE = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"


def test_generate_on_a_pattern_and_for_a_technique():
    pattern = bitdoku.generate(1, seed=0, clues=27)[0] > 0
    made = bitdoku.generate(3, seed=0, pattern=pattern, technique="pointing")
    assert ((made > 0) == pattern).all() and set(bitdoku.rate(made).technique) == {"pointing"}
    text = "".join("x" if mark else "." for mark in pattern)
    assert (bitdoku.generate(3, seed=0, pattern=text, technique="pointing") == made).all()
    with pytest.raises(ValueError, match="swordfish"):
        bitdoku.generate(1, technique="fish")


def test_neighbors():
    found = bitdoku.neighbors(["11" + "." * 79, PUZZLE])
    assert found.counts.tolist() == [-1, len(found.puzzles)] and set(found.index) == {1}
    assert set(bitdoku.solve(found.puzzles).status) == {"unique"} and PUZZLE not in found.puzzles


def test_estimate():
    found = bitdoku.estimate(["." * 81, PUZZLE, "11" + "." * 79], limit=100)
    assert found.count[0] == pytest.approx(6.671e21, rel=0.03) and found.count[1] == 1 and np.isnan(found.count[2])
    assert found.exact.tolist() == [False, True, False] and found.standard_error[1] == 0


def test_sheet():
    with pytest.warns(UserWarning, match="row 1: multiple"):
        html = bitdoku.sheet([PUZZLE, "." * 81])
    assert "Rating 2.6" in html and "Unsound: multiple solutions" in html
