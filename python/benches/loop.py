"""Times the calls of a training loop, on one thread: one puzzle a call, and scoring a million against solving them.

Usage: python loop.py FILE
"""

import statistics
import sys
from collections.abc import Callable
from timeit import timeit

import numpy as np

import bitdoku

ROUNDS = 9


def main(source: str) -> None:
    puzzles = np.resize(bitdoku.read(source), (1_000_000, 81))
    labels, random = bitdoku.solve(puzzles).solutions, np.random.default_rng(0)
    text, one, label = (puzzles[0] + ord("0")).tobytes().decode(), puzzles[0], labels[0]
    calls: dict[str, Callable[[], object]] = {
        "solve, a string": lambda: bitdoku.solve(text),
        "augment, an array": lambda: bitdoku.augment(one),
        "augment, with its label and a Generator": lambda: bitdoku.augment(one, label, seed=random),
    }
    for name, call in calls.items():
        print(f"{name}: {statistics.median(timeit(call, number=10_000) for _ in range(ROUNDS)) * 100:.1f} µs")

    # Nearly every prediction has a wrong cell, which is the slower case.
    narrow = np.where(random.integers(20, size=labels.shape, dtype=np.uint8) == 0, 1, labels).astype(np.uint8)
    wide = narrow.astype(np.int64)
    calls = {
        "score, uint8": lambda: bitdoku.score(puzzles, narrow, threads=1),
        "score, uint8, with labels": lambda: bitdoku.score(puzzles, narrow, solutions=labels, threads=1),
        "score, int64": lambda: bitdoku.score(puzzles, wide, threads=1),
    }
    for name, call in calls.items():
        ratios = [
            timeit(call, number=1) / timeit(lambda: bitdoku.solve(puzzles, threads=1), number=1) for _ in range(ROUNDS)
        ]
        print(f"{name}: {statistics.median(ratios):.2f}x the time of solve")


if __name__ == "__main__":
    main(*sys.argv[1:])
