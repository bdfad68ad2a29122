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


def test_spark_adds_solutions_and_keeps_the_other_columns(tmp_path):
    (tmp_path / "in").mkdir()
    for part in range(2):
        table = pa.table({"id": [part * 3, part * 3 + 1, part * 3 + 2], "quiz": [A, None, A[1:]]})
        pq.write_table(table, tmp_path / f"in/{part}.parquet")
    folder = os.path.dirname(sys.executable)
    settings = ["spark.driver.host=127.0.0.1", "spark.driver.bindAddress=127.0.0.1", "spark.ui.enabled=false"]
    command = [f"{folder}/spark-submit", "--master", "local[2]", *(f"--conf={setting}" for setting in settings)]
    environment = {
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PATH": f"{folder}:{os.environ['PATH']}",
    }
    example = [ROOT / "python/examples/spark_solve.py", "in", "out", "quiz"]
    subprocess.run(command + example, cwd=tmp_path, env=os.environ | environment, check=True, timeout=600)
    assert pq.read_table(tmp_path / "out").sort_by("id").to_pydict() == {
        "id": list(range(6)),
        "quiz": [A, None, A[1:]] * 2,
        "bitdoku_solution": [SA, None, None] * 2,
        "bitdoku_status": ["unique", "invalid", "invalid"] * 2,
    }
