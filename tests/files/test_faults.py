"""Runs that once lost, invented or changed data. `tests/samples/README.md` explains the cases."""

import csv
import json
import shutil
import subprocess
from pathlib import Path

import duckdb
import numpy
import pandas
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "target/release/bitdoku"
FAULTS = ROOT / "tests/samples/faults"
NAMES = {"csv": csv, "json": json, "duckdb": duckdb, "numpy": numpy, "pandas": pandas, "pq": pq, "PROGRAM": PROGRAM}


@pytest.mark.parametrize("case", json.loads((FAULTS / "cases.json").read_text()), ids=lambda case: case["fault"])
def test_a_known_fault_is_gone(case, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FAULTS, tmp_path / "files"))
    done = subprocess.run([PROGRAM, *case["command"]], capture_output=True, text=True, check=False)
    inputs = [path.relative_to(FAULTS) for path in FAULTS.rglob("*") if path.is_file()]
    assert all(path.read_bytes() == (FAULTS / path).read_bytes() for path in inputs)
    if done.returncode == 2 or case.keys() == {"command", "fault", "refusal"}:
        assert done.returncode == 2 and "Usage:" not in done.stderr
        assert all(word in done.stderr for word in case["refusal"]), done.stderr
        return
    assert done.stdout.splitlines() == case.get("lines", done.stdout.splitlines())
    assert "json" not in case or case["json"].items() <= json.loads(done.stdout).items()
    assert all(word in done.stdout + done.stderr for word in case.get("message", []))
    exec(case.get("python", ""), dict(NAMES))  # noqa: S102
