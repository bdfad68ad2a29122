"""Python and the program give the same results for the same file. BITDOKU names the program."""

import csv
import json
import subprocess

import numpy as np
import pytest
from conftest import A2, PROGRAM, ROOT, SA, UNSOLVABLE, A, M

import bitdoku

pytestmark = pytest.mark.filterwarnings("ignore:(invalid |unsound )?rows")
ROWS = [line.split(",") for line in (ROOT / "datasets/minimal.csv").read_text().split()[1:301]]
ROWS += [[A, SA], [A2, SA], [M, SA], [SA, SA], [UNSOLVABLE, SA], ["11".ljust(81, "."), SA], [A[1:], SA], [A, SA]]
PUZZLES, LABELS = (list(column) for column in zip(*ROWS, strict=True))


@pytest.fixture
def run(tmp_path):
    (tmp_path / "all.csv").write_text(
        "puzzle,solution,id\n" + "".join(f"{p},{s},{n}\n" for n, (p, s) in enumerate(ROWS))
    )
    (tmp_path / "train.txt").write_text("\n".join(PUZZLES[:20] + [A2]))

    def lines(arguments):
        done = subprocess.run([PROGRAM, *arguments.split()], cwd=tmp_path, text=True, capture_output=True, check=False)
        assert done.returncode in (0, 1) and done.stdout, done.stderr
        return done.stdout.splitlines()

    return lines


def column(lines, name):
    return [row[name] or None for row in csv.DictReader(lines)]


def kept(lines):
    return [str(number) in column(lines, "id") for number in range(len(ROWS))]


def test_solve_count_and_canonical(run):
    result, lines = bitdoku.solve(PUZZLES), run("solve all.csv -f csv")
    assert (result.solutions, result.status.tolist()) == (column(lines, "solution"), column(lines, "status"))
    assert [(one.solutions, one.status) for one in map(bitdoku.solve, PUZZLES)] == list(
        zip(result.solutions, result.status, strict=True)
    )
    assert [str(count).replace("-1", "invalid") for count in bitdoku.count(PUZZLES)] == run("count all.csv")
    assert [form or "invalid" for form in bitdoku.canonical(PUZZLES)] == run("canon all.csv")


@pytest.mark.parametrize("limit", [None, 2.5])
def test_rate(run, limit):
    rated, lines = bitdoku.rate(PUZZLES, max_rating=limit), run(f"rate all.csv -f csv --max-rating {limit or 20}")
    assert (rated.text.tolist(), rated.technique.tolist()) == (column(lines, "rating"), column(lines, "technique"))
    numbers = [float(text.replace("2.5+", "inf")) if text[0].isdigit() else np.nan for text in rated.text]
    np.testing.assert_array_equal(rated.rating, numbers)
    np.testing.assert_array_equal(rated.guesses, [float(mean or "nan") for mean in column(lines, "guesses")])


def test_explain(run):
    rows = [json.loads(line) for line in run("explain all.csv -f jsonl --steps 45")]
    assert bitdoku.explain(PUZZLES, steps=45) == [{"status": row["status"], "steps": row["steps"]} for row in rows]
    flat, steps = bitdoku.explain(PUZZLES, steps=45, flat=True), [step for row in rows for step in row["steps"]]
    assert flat.status.tolist() == [row["status"] for row in rows]
    assert np.diff(flat.offsets).tolist() == [len(row["steps"]) for row in rows]
    for number, step in enumerate(steps):
        assert (bitdoku.TECHNIQUES[flat.technique[number]], flat.rating[number]) == (step["technique"], step["rating"])
        assert [flat.place[number].tolist()] == (step["place"] or [[0, 0, 0]])
        assert flat.remove[slice(*flat.remove_offsets[number : number + 2])].tolist() == step["remove"]


def test_enumerate_and_minimize(run):
    listed, lines = bitdoku.enumerate(PUZZLES), run("enumerate all.csv")
    assert (listed.solutions, list(map(str, listed.index + 2))) == (column(lines, "solution"), column(lines, "line"))
    assert listed.counts.tolist() == bitdoku.count(PUZZLES).tolist() and not listed.cut.any()
    assert bitdoku.enumerate(M, limit=1).cut is True
    minimal, lines = bitdoku.minimize(PUZZLES, seed=3), run("minimize all.csv --seed 3 -f csv")
    assert (minimal.puzzles, minimal.status.tolist()) == (column(lines, "minimal"), column(lines, "status"))


def test_generate(run):
    made = bitdoku.generate(30, seed=5, clues=(28, 33), rating=(2.0, 4.4), symmetry="mirror")
    lines = run("generate 30 --seed 5 --clues 28-33 --rating 2-4.4 --symmetry mirror")
    assert ["".join(map(str, row)).replace("0", ".") for row in made] == lines


def test_generate_with_several_ranges(run):
    made = bitdoku.generate(12, seed=5, rating=[(1, 2.3), (4.5, 9)])
    lines = run("generate 12 --seed 5 --rating 1-2.3,4.5-9")
    assert ["".join(map(str, row)).replace("0", ".") for row in made] == lines


@pytest.mark.parametrize("stratify", ["rating", "clues"])
def test_split(run, tmp_path, stratify):
    parts = bitdoku.split(PUZZLES, solutions=LABELS, test=100, validation=100, stratify=stratify, seed=3)
    arguments = f"split all.csv --test 100 --validation 100 --stratify {stratify} --seed 3 -o data"
    assert subprocess.run([PROGRAM, *arguments.split()], cwd=tmp_path, check=False).returncode == 1
    for name, rows in vars(parts).items():
        assert list(map(str, rows)) == column((tmp_path / f"data/{name}.csv").read_text().splitlines(), "id")


def test_groups(run):
    groups = bitdoku.score(PUZZLES[:300], LABELS[:300], by="rating").groups
    report = json.loads("".join(run("score all.csv all.csv --predictions-column solution --by rating --json")))
    assert list(groups) == [group["value"] for group in report["groups"]][: len(groups)]
    assert sorted(np.concatenate(list(groups.values()))) == list(range(300))


def test_check(run):
    checked = bitdoku.check(PUZZLES, LABELS, minimal=True)
    report = json.loads("".join(run("check all.csv --minimal --json")))
    for status in ["unique", "multiple", "unsolvable", "invalid"]:
        assert (checked.status == status).sum() == report[status] > 0
    assert (checked.wrong_label.sum(), checked.not_minimal.sum()) == (report["wrong_labels"], report["not_minimal"])
    assert [index + 2 for index, _ in checked.findings] == [offender["line"] for offender in report["offenders"]]
    assert checked.ok.tolist() == kept(run("check all.csv --minimal --keep - -o report.txt"))


@pytest.mark.parametrize("by", ["puzzle", "solution"])
@pytest.mark.parametrize("exact", [False, True])
def test_dedupe(run, by, exact):
    flags = f"--by {by} {'--exact' * exact}"
    assert bitdoku.dedupe(PUZZLES, solutions=LABELS, by=by, exact=exact).tolist() == kept(
        run(f"dedupe all.csv {flags}")
    )
    keep = bitdoku.dedupe(PUZZLES, solutions=LABELS, against=PUZZLES[:20] + [A2], by=by, exact=exact)
    assert keep.tolist() == kept(run(f"dedupe all.csv --against train.txt {flags}"))


def test_augment(run):
    pairs = zip(*bitdoku.augment(PUZZLES, LABELS, copies=2, seed=9), strict=True)
    assert [",".join(pair) for pair in pairs if pair != (None, None)] == run("augment all.csv -c 2 --seed 9")[1:]


def test_score(run, tmp_path):
    spoilers = [
        lambda grid: f"Let me see.\nThe answer is **{grid}**.",
        lambda grid: grid[::-1],
        lambda grid: json.dumps([-1, *map(int, grid[1:])]),
        lambda grid: "I give up.",
        lambda grid: "\n".join(grid[at : at + 9] for at in range(0, 81, 9)).replace("5", "6"),
    ]
    texts = [spoilers[number % 5](label) for number, label in enumerate(LABELS)]
    (tmp_path / "model.jsonl").write_text("".join(json.dumps({"response": text}) + "\n" for text in texts))
    run("score all.csv model.jsonl --per-puzzle rows.jsonl")
    rows = [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    scores = bitdoku.score(PUZZLES, texts, solutions=LABELS)
    for name, values in vars(scores).items():
        assert values.tolist() == [row[name] or 0 for row in rows], name
    assert scores.right_cells[:4:2].tolist() == [81, 80] and scores.found[2:5].tolist() == [True, False, True]
