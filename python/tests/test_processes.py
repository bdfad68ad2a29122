import json
import multiprocessing
import os
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import ROOT, SA, A

import bitdoku


def solve_many(count):
    return set(bitdoku.solve([A] * count).solutions)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_worker_forked_after_solving_can_solve():
    assert solve_many(9000) == {SA}
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(solve_many, [1, 9000, 9000]).get(timeout=120) == [{SA}] * 3


@pytest.mark.parametrize(
    "call",
    [
        'count("." * 81, limit=10**18)',
        'count(["." * 81] * 100, limit=10**18, engine="slow")',
        'generate(10**5, difficulty="extreme")',
        "generate(1, clues=70, rating=9, tries=10**15)",
        'enumerate("." * 81, limit=10**18)',
        'rate(["8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."] * 10**6)',
    ],
)
def test_ctrl_c_stops_an_endless_call(call):
    # The timer is a Python thread, so it fires only if the call has released the GIL.
    script = f"""
import bitdoku, os, signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    bitdoku.{call}
except KeyboardInterrupt:
    print(bitdoku.solve("{A}", engine="slow").status)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True, timeout=120) == "unique\n"


def as_integers(grid):
    return [int(cell) for cell in grid.replace(".", "0")]


@pytest.mark.parametrize("spell", [str, as_integers])
def test_spark_adds_results_on_two_executors_and_keeps_the_other_columns(tmp_path, spell):
    puzzles = [spell(A), None, spell(A[1:])]
    for name in ["in", "events"]:
        (tmp_path / name).mkdir()
    for part in range(2):
        table = pa.table({"id": [part * 3, part * 3 + 1, part * 3 + 2], "quiz": puzzles})
        pq.write_table(table, tmp_path / f"in/{part}.parquet")
    settings = {
        "driver.host": "127.0.0.1",
        "driver.bindAddress": "127.0.0.1",
        "ui.enabled": "false",
        "cores.max": 2,
        "scheduler.minRegisteredResourcesRatio": 1,
        "scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "eventLog.enabled": "true",
        "eventLog.compress": "false",
        "eventLog.rolling.enabled": "false",
        "eventLog.dir": tmp_path / "events",
    }
    folder = os.path.dirname(sys.executable)
    command = [f"{folder}/spark-submit", "--master", "local-cluster[2,1,1024]"]
    command += [f"--conf=spark.{name}={value}" for name, value in settings.items()]
    command += [ROOT / "python/examples/spark_solve.py", tmp_path / "in", tmp_path / "out", "quiz"]
    environment = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PATH": f"{folder}:{os.environ['PATH']}",
    }
    subprocess.run(command, cwd=tmp_path, env=os.environ | environment, check=True, timeout=600)
    assert pq.read_table(tmp_path / "out").sort_by("id").to_pydict() == {
        "id": list(range(6)),
        "quiz": puzzles * 2,
        "bitdoku_solution": [spell(SA), *[None if spell is str else [0] * 81] * 2] * 2,
        "bitdoku_status": ["unique", "invalid", "invalid"] * 2,
        "bitdoku_rating": ["2.6", "invalid", "invalid"] * 2,
    }
    events = map(json.loads, next((tmp_path / "events").glob("app-*")).read_text().splitlines())
    assert {event["Task Info"]["Executor ID"] for event in events if "Task Info" in event} == {"0", "1"}
