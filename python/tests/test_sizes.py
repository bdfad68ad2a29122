"""Other sizes than 9x9, and puzzles given as candidates."""

import signal
import time

import numpy as np
import pytest

import bitdoku

SIX = "36.....5....1....5....6......4.345.."
SIX_SOLVED = "362451451623126345543162615234234516"


@pytest.mark.parametrize("side", [4, 6, 8, 12, 16])
def test_arrays_of_each_size_go_through_every_function(side):
    puzzles = bitdoku.generate(3, size=side, seed=5).reshape(-1, side, side).astype(np.int32)
    solutions = bitdoku.solve(puzzles).solutions
    assert solutions.shape == puzzles.shape and solutions.dtype == np.int32
    assert bitdoku.check(puzzles, solutions, minimal=True)
    assert bitdoku.check(puzzles, solutions[::-1]).wrong_label.tolist() == [True, False, True]
    assert bitdoku.count(puzzles).tolist() == [1, 1, 1]
    assert (bitdoku.enumerate(puzzles).solutions == solutions).all()
    assert bitdoku.score(puzzles, solutions).right_cells.tolist() == [side * side] * 3
    assert bitdoku.check(bitdoku.minimize(solutions).puzzles, solutions, minimal=True)
    images, labels, transforms = bitdoku.augment(puzzles, copies=2, seed=0, return_transforms=True)
    assert bitdoku.check(images, labels)
    assert (transforms.invert(labels) == solutions.repeat(2, axis=0)).all()
    assert bitdoku.dedupe(np.concatenate([puzzles, puzzles]), exact=True).tolist() == [True] * 3 + [False] * 3
    if side <= 6:
        assert (bitdoku.canonical(images[::2]) == bitdoku.canonical(puzzles)).all()
    else:
        with pytest.raises(ValueError, match="exact"):
            bitdoku.dedupe(puzzles)
    with pytest.raises(ValueError, match="rate takes only 9x9"):
        bitdoku.rate(puzzles)


def test_text_comes_back_in_its_own_symbols(tmp_path):
    assert bitdoku.solve([SIX, SIX[1:], None]).solutions == [SIX_SOLVED, None, None]
    letters = str.maketrans("123456", "ABCDEF")
    assert bitdoku.solve(SIX.translate(letters)).solutions == SIX_SOLVED.translate(letters)
    assert bitdoku.reward([f"<think>{SIX_SOLVED}</think> No.", f"So {SIX_SOLVED}."], puzzle=[SIX, SIX]) == [0.0, 1.0]
    (tmp_path / "six.csv").write_text(f"puzzle,solution\n{SIX},{SIX_SOLVED}\n")
    puzzles, labels = bitdoku.read(tmp_path / "six.csv", labels=True)
    assert puzzles.shape == (1, 36) and (bitdoku.solve(puzzles).solutions == labels).all()


def test_sixteen_rows_of_sixteen_need_a_size():
    puzzles = bitdoku.generate(16, seed=0, size=4)
    for form in (puzzles, puzzles.tolist()):
        with pytest.raises(ValueError, match="size="):
            bitdoku.solve(form)
        assert (bitdoku.solve(form, size=4).status == "unique").all()


def test_candidates_are_honoured_or_refused():
    puzzle = bitdoku.generate(1, seed=2)[0]
    solution = bitdoku.solve(puzzle).solutions
    allowed = bitdoku.candidates(puzzle)
    assert (bitdoku.solve(allowed).solutions == solution).all()
    assert bitdoku.rate(allowed).status == "unique" and bitdoku.explain(allowed)["status"] == "solved"
    blank = np.flatnonzero(allowed.sum(axis=1) > 1)[0]
    allowed[blank, solution[blank] - 1] = False
    text = "".join(str(digit + 1) if cell[digit] else "." for cell in allowed for digit in range(9))
    plain = "".join(map(str, puzzle))
    assert bitdoku.count([text, plain, "?"]).tolist() == [0, 1, -1]
    assert bitdoku.check(allowed).status != "unique"
    with pytest.warns(UserWarning, match="candidates"):
        assert bitdoku.canonical(text) is None


def test_a_signal_stops_one_long_search():
    def interrupt(*_):
        raise KeyboardInterrupt

    previous = signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, 0.2)
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        bitdoku.count(np.zeros((25, 25), int), limit=2**60)
    signal.signal(signal.SIGALRM, previous)
    assert time.monotonic() - start < 60
