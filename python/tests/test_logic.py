"""Nested ratings, depth and hints."""

import os
import signal
import threading

import pytest

import bitdoku

PUZZLE = ".....7..4.....6..386.2.....5.9.82...64.....8.......7.........42.1..3....7.3.....9"
INKALA = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."


def test_nested_ratings_and_depth():
    assert bitdoku.rate(INKALA).text == "9.5+"
    rated = bitdoku.rate([INKALA, PUZZLE], nested=True)
    assert (rated.rating.tolist(), rated.ep.tolist(), rated.ed.tolist()) == ([10.7, 2.6], [10.7, 1.2], [9.7, 1.2])
    assert bitdoku.depth([INKALA, PUZZLE, "." * 81]).tolist() == [2, 1, -1]
    assert bitdoku.depth(PUZZLE) == 1


def test_hints_and_mistakes():
    steps = bitdoku.explain(INKALA, hint=True, nested=True)["steps"]
    assert [bool(step["place"]) for step in steps] == [False] * (len(steps) - 1) + [True]
    assert any("inner" in link for step in steps for chain in step.get("chains", []) for link in chain)
    wrong = bitdoku.explain("1" + PUZZLE[1:], original=PUZZLE)
    assert wrong == {"status": "mistaken", "mistakes": [[1, 1]], "steps": []}
    with pytest.raises(ValueError, match="multiple"):
        bitdoku.explain(PUZZLE, original="." * 81)


def test_ctrl_c_stops_a_long_rating():
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        bitdoku.rate([INKALA] * 100_000, nested=True)
