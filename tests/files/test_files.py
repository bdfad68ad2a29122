"""Other programs open what bitdoku writes, and bitdoku reads what they write."""

import datetime
import decimal
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "target/release/bitdoku"
PAIRS = pd.read_csv(ROOT / "datasets/minimal.csv", dtype=str)


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, status=0):
        done = subprocess.run([PROGRAM, *command.split()], capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run


def cells(grids):
    return np.array([[int(cell) for cell in grid.replace(".", "0")] for grid in grids])


def rich_table(rows, nested):
    pairs = PAIRS.iloc[np.arange(rows) % len(PAIRS)]
    columns = {
        "id": pa.array(range(rows), pa.uint32()),
        "puzzle": pa.array(pairs.puzzle.tolist(), pa.large_string()),
        "solution": pairs.solution.tolist(),
        "when": pa.array([datetime.datetime(2024, 1, 1, tzinfo=datetime.UTC)] * rows, pa.timestamp("ms", "Asia/Tokyo")),
        "price": [decimal.Decimal("1.50"), None] * (rows // 2),
        "level": pa.array(["easy", "hard"] * (rows // 2)).dictionary_encode(),
        "meta": [{"a": index, "b": "x"} for index in range(rows)],
    }
    return pa.table(
        columns | ({"tags": [[[index], []] if index % 3 else None for index in range(rows)]} if nested else {})
    )


@pytest.mark.parametrize("tool, name", [("gzip", "out.csv.gz"), ("zstd", "out.csv.zst")])
def test_compressed_text_is_sound(run, tool, name):
    pd.concat([PAIRS] * 9).to_csv("in.csv", index=False)
    run(f"solve in.csv -f csv -o {name}")
    subprocess.run([tool, "-t", name], check=True)
    assert pl.read_csv(name, infer_schema=False)["solution"].to_list() == PAIRS.solution.tolist() * 9
    if tool == "zstd":
        assert "XXH64" in subprocess.check_output(["zstd", "-l", name], text=True)
    else:
        assert pd.read_csv(name, dtype=str).solution.tolist() == PAIRS.solution.tolist() * 9


def test_a_result_without_a_grid_keeps_its_row(run):
    Path("in.txt").write_text(f"{PAIRS.puzzle[0]}\noops\n{PAIRS.puzzle[1]}\n")
    run("solve in.txt -o out.parquet", 1)
    run("solve in.txt -o out.npy", 1)
    assert pl.read_parquet("out.parquet").row(1) == (2, None, None, "invalid")
    assert pd.read_parquet("out.parquet").solution[2] == PAIRS.solution[1]
    array = np.load("out.npy")
    assert array.dtype == np.uint8 and np.array_equal(array[::2], cells(PAIRS.solution[:2]))
    assert (array[1] == 127).all()


@pytest.mark.parametrize("nested", [False, True])
def test_parquet_keeps_every_column(run, nested):
    pq.write_table(rich_table(30_000, nested), "in.parquet", row_group_size=21_000)
    table = pq.read_table("in.parquet")
    run("solve in.parquet --keep-columns -o out.parquet")
    solved = pq.read_table("out.parquet")
    assert solved.select(table.column_names).schema.types == table.schema.types
    assert solved.select(table.column_names).to_pylist() == table.to_pylist()
    assert solved["bitdoku_solution"].to_pylist() == table["solution"].to_pylist()
    assert pl.read_parquet("out.parquet").select(table.column_names).equals(pl.read_parquet("in.parquet"))

    run("dedupe in.parquet -o distinct.parquet")
    assert pq.read_table("distinct.parquet").to_pylist() == table[: len(PAIRS)].to_pylist()
    run("check in.parquet --keep sound.parquet")
    assert pd.read_parquet("sound.parquet").id.tolist() == list(range(30_000))


@pytest.mark.parametrize("as_lists", [False, True])
def test_augment_transforms_the_grids_of_a_parquet_row(run, as_lists):
    grids = {name: cells(PAIRS[name][:5]).reshape(-1, 9, 9).tolist() if as_lists else PAIRS[name][:5] for name in PAIRS}
    pq.write_table(pa.table({"id": range(5)} | grids), "in.parquet")
    run("augment in.parquet --seed 0 -c 2 --keep-columns -o out.parquet")
    assert pq.read_table("out.parquet")["id"].to_pylist() == sorted([*range(5)] * 2)
    assert run("dedupe --exact out.parquet") == run("augment in.parquet --seed 0 -c 2")


@pytest.mark.parametrize("orient", ["split", "records", "index", "columns", "values", "table"])
@pytest.mark.parametrize("names", [["puzzle", "solution"], ["x", "y"], [0, 1]])
def test_every_pandas_orient_is_read(run, orient, names):
    PAIRS[:50].set_axis(names, axis=1).to_json("in.json", orient=orient)
    assert run("dedupe in.json") == PAIRS[:50].to_csv(index=False)


@pytest.mark.parametrize("dtype", ["u1", "i1", ">i2", "<u4", "i8"])
@pytest.mark.parametrize("shape, order", [((-1, 81), "C"), ((-1, 81), "F"), ((-1, 9, 9), "F")])
def test_every_integer_array_is_read(run, dtype, shape, order):
    np.save("in.npy", np.array(cells(PAIRS.puzzle[:7]).reshape(shape), dtype, order=order))
    assert run("solve in.npy").split() == PAIRS.solution[:7].tolist()


@pytest.mark.parametrize("compression", ["brotli", "lz4"])
def test_a_parquet_chat_is_read(run, compression):
    def chat(puzzle, solution):
        return [
            {"role": "user", "content": f"Solve {puzzle} now"},
            {"role": "assistant", "content": f"So: {solution}."},
        ]

    pq.write_table(
        pa.table({"messages": [chat(*pair) for pair in PAIRS[:9].values]}), "in.parquet", compression=compression
    )
    assert run("dedupe in.parquet") == PAIRS[:9].to_csv(index=False)


@pytest.mark.parametrize(
    "column, values", [("level", ["easy", "hard"]), ("price", ["1.50", ""]), ("meta.b", ["x"]), ("id", list("0123"))]
)
def test_score_groups_by_a_parquet_column_and_writes_typed_marks(run, column, values):
    pq.write_table(rich_table(4, nested=True), "in.parquet")
    run("solve in.parquet -o model.txt")
    report = json.loads(run(f"score in.parquet model.txt --by {column} --json --per-puzzle marks.parquet"))
    assert [(group["value"], group["right_puzzles"]) for group in report["groups"]] == [
        (value, 4 // len(values)) for value in values
    ]
    assert pl.read_parquet("marks.parquet").select("solved", "right_cells").rows() == [(True, 81)] * 4
    run("score in.parquet model.txt --by when", status=2)


def every_type(rows):
    """A table of types that a conversion would change."""
    pairs = PAIRS.iloc[np.arange(rows) % len(PAIRS)]
    level = pa.DictionaryArray.from_arrays(
        pa.array([[2, None, 0][row % 3] for row in range(rows)], pa.int8()), ["low", "unused", "high"], ordered=True
    )
    return pa.table(
        {
            "puzzle": pairs.puzzle.tolist(),
            "seen": [[True, False, None][row % 3] for row in range(rows)],
            "level": level,
            "nested": pa.StructArray.from_arrays([level], ["level"]),
            "day": pa.array(range(rows), pa.int32()).cast(pa.date32()),
            "zoned": pa.array(range(rows), pa.timestamp("s", "Europe/Oslo")),
            "span": pa.array(range(rows), pa.duration("ms")),
            "half": np.arange(rows).astype(np.float16),
            "big": pa.array([2**63 + row for row in range(rows)], pa.uint64()),
            "map": pa.array([[("k", row)] * (row % 2) for row in range(rows)], pa.map_(pa.string(), pa.int32())),
            "nothing": pa.nulls(rows),
        }
    )


@pytest.mark.parametrize("rows", [5, 30_000])
@pytest.mark.parametrize("version", ["1.0", "2.0"])
def test_every_parquet_type_comes_back(run, rows, version):
    pq.write_table(every_type(rows), "in.parquet", data_page_version=version, data_page_size=4096)
    table = pq.read_table("in.parquet")
    for command, kept in [("solve --keep-columns -j 3 -o", rows), ("check --keep", rows), ("dedupe -o", len(PAIRS))]:
        run(f"{command} out.parquet in.parquet")
        out = pq.read_table("out.parquet").select(table.column_names)
        assert out.schema == table.schema and out.to_pylist() == table[:kept].to_pylist()
        assert all(chunk.dictionary.to_pylist() == ["low", "unused", "high"] for chunk in out["level"].chunks)


def test_shards_are_read_from_a_folder_a_zip_and_a_pattern(run):
    Path("parts/more").mkdir(parents=True)
    table = pa.Table.from_pandas(PAIRS[:30], preserve_index=False)
    for name, rows in [("a", table[:0]), ("b", table[:10]), ("c", table[10:20]), ("more/d", table[20:])]:
        pq.write_table(rows, f"parts/{name}.parquet")
    for name in ["_SUCCESS", ".b.parquet.crc", "README.md"]:
        Path("parts", name).write_text("no shard")
    shutil.make_archive("parts", "zip", "parts")
    for source in ["parts", "parts.zip", "parts/**/*.parquet"]:
        run(f"solve {source} --keep-columns -o out.parquet")
        assert pq.read_table("out.parquet")["bitdoku_solution"].to_pylist() == PAIRS.solution[:30].tolist()
    assert len(json.loads(run("inspect parts --json"))["skipped"]) == 3
    run("solve parts -o parts/b.parquet", status=2)
    Path("parts/more").rename("parts/level=2")
    run("solve parts -o out.parquet")
    run("solve parts --keep-columns -o out.parquet", status=2)
    Path("parts/level=2").rename("parts/more")
    pq.write_table(table.append_column("id", pa.array(range(30))), "parts/e.parquet")
    run("solve parts --keep-columns -o out.parquet", status=2)


def test_a_damaged_zip_is_refused(run):
    with zipfile.ZipFile("in.zip", "w") as archive:
        archive.writestr("puzzles.txt", "\n".join(PAIRS.puzzle[:3]))
    whole = Path("in.zip").read_bytes()
    for damaged in [whole[:-30], whole.replace(b"...", b"0..", 1)]:
        Path("in.zip").write_bytes(damaged)
        assert run("solve in.zip", status=2) == ""


@pytest.mark.parametrize("dtype", ["f2", "f4", ">f8", "i8"])
def test_shifted_arrays_need_their_offset(run, dtype):
    inputs, labels = ((cells(PAIRS[name][:9]) + 1).astype(dtype) for name in PAIRS)
    np.savez_compressed("in.npz", ids=np.arange(9), x=inputs, y=labels)
    pq.write_table(pa.table({"x": inputs.astype(int).tolist(), "y": labels.astype(int).tolist()}), "in.parquet")
    Path("in.jsonl").write_text(pd.read_parquet("in.parquet").to_json(orient="records", lines=True))
    for name in ["in.npz", "in.parquet", "in.jsonl"]:
        run(f"check {name}", status=2)
        assert json.loads(run(f"check {name} --offset 1 --json"))["labels"] == 9
    np.save("classes.npy", labels - 2)
    run("score in.npz classes.npy --offset 1", status=2)
    run("score in.npz classes.npy --offset 1 --predictions-offset 0", status=2)
    assert json.loads(run("score in.npz classes.npy --offset 1 --predictions-offset -1 --json"))["right_puzzles"] == 9


def test_a_type_that_cannot_be_kept_is_refused(run):
    pl.DataFrame({"puzzle": list(PAIRS.puzzle[:2]), "id": pl.Series([1, 2], dtype=pl.Int128)}).write_parquet(
        "in.parquet"
    )
    run("solve in.parquet -o alone.parquet")
    run("solve in.parquet --keep-columns -o out.parquet", status=2)


def test_a_column_in_the_names_of_folders_is_never_lost(run):
    PAIRS[:4].assign(level=["easy", "hard"] * 2).to_parquet("hive", partition_cols=["level"])
    files = [str(path) for path in Path("hive").glob("*/*")]
    for inputs, status in [(["hive"], 2), (files, 2), (files[:1], 0)]:
        run(f"solve {' '.join(inputs)} --keep-columns -o out.parquet", status=status)


def test_a_parquet_turn_of_reasoning_earns_nothing(run):
    turns = [{"role": "assistant", "channel": name, "content": PAIRS.solution[0]} for name in ["analysis", "final"]]
    pq.write_table(pa.table({"puzzle": [PAIRS.puzzle[0]] * 2, "completion": turns}), "in.parquet")
    assert json.loads(run("score in.parquet --json"))["right_puzzles"] == 1


@pytest.mark.parametrize("name", ["in.npy", "in.npz"])
def test_the_parts_of_an_array_keep_its_shape_and_type(run, name):
    arrays = {"x": cells(PAIRS.puzzle[:20]).reshape(-1, 9, 9), "y": cells(PAIRS.solution[:20]), "id": np.arange(20)}
    np.save("in.npy", arrays["x"])
    np.savez("in.npz", **arrays)
    run(f"split {name} --test 5 -o data")
    run("split in.npz --test 5 -o reference")
    ids = {part: np.load(f"reference/{part}.npz")["id"] for part in ["train", "test"]}
    assert sorted(np.concatenate(list(ids.values()))) == list(range(20))
    for part, rows in ids.items():
        written = np.load(f"data/{part}{Path(name).suffix}")
        for key, array in written.items() if name == "in.npz" else [("x", written)]:
            assert array.dtype == arrays[key].dtype and np.array_equal(array, arrays[key][rows])


@pytest.mark.parametrize("ending", ["jsonl", "parquet"])
def test_commands_chain_on_one_table(run, ending):
    name = f"in.{ending}"
    run(f"generate 5 --seed 1 -o {name}")
    for command in ["solve", "rate --numeric", "solve --first"]:
        run(f"{command} {name} --keep-columns -o {name}")
    table = pl.read_ndjson(name) if ending == "jsonl" else pl.read_parquet(name)
    assert table["bitdoku_solution"].equals(table["solution"]) and set(table["bitdoku_status"]) == {"solved"}
    run(f"rate {name} --numeric -o ratings.npz")
    assert table["bitdoku_rating"].to_list() == list(np.load("ratings.npz")["rating"])


def test_augment_transforms_the_grids_of_a_json_row(run):
    PAIRS[:3].assign(id=range(3)).to_json("in.jsonl", orient="records", lines=True)
    run("augment in.jsonl --keep-columns --seed 1 -o out.jsonl")
    copies = pl.read_ndjson("out.jsonl")
    assert copies["id"].to_list() == [0, 1, 2] and not set(copies["puzzle"]) & set(PAIRS.puzzle)
    assert json.loads(run("check out.jsonl --json"))["labels"] == 3


def test_shards_whose_enums_differ_are_not_joined(run):
    for name, levels in [("a", ["easy", "hard"]), ("b", ["hard", "easy"])]:
        level = pl.Series(["easy"], dtype=pl.Enum(levels))
        pl.DataFrame({"puzzle": [PAIRS.puzzle[0]], "level": level}).write_parquet(f"{name}.parquet")
    run("solve a.parquet a.parquet --keep-columns -o out.parquet")
    run("solve a.parquet b.parquet --keep-columns -o out.parquet", status=2)
