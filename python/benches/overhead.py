"""Times a million puzzles from Python against the engine's own time, which `bitdoku bench` gives.

Usage: python overhead.py PROGRAM FILE [THREADS]
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import bitdoku

COUNT = 1_000_000
ROUNDS = 9


def main(program: str, source: str, threads: str = "1") -> None:
    array = np.resize(bitdoku.read(source), (COUNT, 81))
    strings = [row.tobytes().decode() for row in array + ord("0")]
    ratios: dict[str, list[float]] = {"uint8 array": [], "list of strings": []}
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "puzzles.txt").write_text("\n".join(strings))
        command = [
            str(Path(program).resolve()),
            "bench",
            "puzzles.txt",
            "-e",
            "simd",
            "-t",
            threads,
            "--time",
            "1",
            "--json",
        ]
        for _ in range(ROUNDS):
            engine = json.loads(subprocess.check_output(command, cwd=folder))[0]["ns_per_puzzle"]
            for name, puzzles in zip(ratios, (array, strings), strict=True):
                start = time.perf_counter_ns()
                result = bitdoku.solve(puzzles, threads=int(threads))
                ratios[name].append((time.perf_counter_ns() - start) / COUNT / engine)
                del result
    for name, values in ratios.items():
        print(f"{name}: {statistics.median(values):.2f}x the engine's time")


if __name__ == "__main__":
    main(*sys.argv[1:])
