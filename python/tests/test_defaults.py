"""The first call that a user makes must not leak, lose or reward falsely."""

import json
import subprocess
import threading

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from conftest import A2, PROGRAM, ROOT, SA, A, M, digits

import bitdoku

NEEDS_NESTED = "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4.."
X, Y = np.array([digits(A)], "u1"), np.array([digits(SA)], "u1")


def program(*arguments):
    return subprocess.run([PROGRAM, *arguments], capture_output=True, text=True)


def test_each_call_without_a_seed_is_new():
    assert len({bitdoku.generate(1).tobytes() for _ in range(5)}) == 5
    assert len({bitdoku.augment(A)[0][0] for _ in range(5)}) == 5


def test_a_bound_does_not_pass_for_the_value():
    rated = bitdoku.rate(NEEDS_NESTED)
    assert (rated.text, rated.rating) == ("9.5+", np.inf)
    for function in [bitdoku.count, bitdoku.enumerate]:
        with pytest.raises(ValueError, match=r"row 1 .*limit=.*estimate"):
            function(np.array([digits(A), [0] * 81]))
    assert bitdoku.count("." * 81, limit=5) == 5
    with pytest.warns(UserWarning, match="row 0: multiple solutions"):
        bitdoku.augment(M)


def test_arguments_cannot_be_swapped():
    with pytest.raises(TypeError):
        bitdoku.dedupe(X, X)
    with pytest.raises(TypeError):
        bitdoku.score(X, Y, Y * 0)
    for useless, cause in [(Y, "only complete grids"), (X[:0], "empty")]:
        with pytest.raises(ValueError, match=cause):
            bitdoku.dedupe(X, against=useless)
    assert not bitdoku.dedupe(X, against=Y, by="solution").any()


def test_zeros_are_a_wrong_label():
    assert bitdoku.check(X, X * 0).wrong_label.all() and bitdoku.check(X, None).ok.all()
    with pytest.warns(UserWarning, match="wrong label"):
        assert not bitdoku.score(X, Y, solutions=X * 0).scored.any()
    with pytest.raises(ValueError, match="has no labels"):
        bitdoku.read(ROOT / "datasets/hard.txt", labels=True)


def typed(*parts):
    return [{"type": kind, "text": text} for kind, text in parts]


ASKED = {"role": "user", "content": typed(("text", f"Solve {A}"))}
CHATS = {
    "typed": [
        ([ASKED, {"role": "assistant", "content": typed(("text", SA), ("text", "Hope that helps."))}], True),
        ([ASKED, {"role": "assistant", "content": typed(("text", "No."), ("reasoning_text", SA))}], False),
        ([ASKED, {"role": "assistant", "content": None}, {"role": "user", "content": typed(("text", SA))}], False),
        ([], False),
        ([{"role": "assistant", "content": []}, {"role": "assistant", "content": typed(("output_text", SA))}], True),
    ],
    "parts": [
        ([{"role": "model", "parts": [{"text": SA, "thought": None}, {"text": "Done.", "thought": False}]}], True),
        ([{"role": "model", "parts": [{"text": "No.", "thought": None}, {"text": SA, "thought": True}]}], False),
    ],
    "channels": [
        ([{"role": "assistant", "channel": "final", "content": SA}], True),
        ([{"role": "assistant", "channel": "analysis", "content": SA}], False),
    ],
    "no speakers": [(typed(("text", SA), ("text", "Done.")), True), (typed(("text", "No."), ("thinking", SA)), False)],
}


@pytest.mark.parametrize("kind", CHATS)
def test_a_chat_is_read_alike_everywhere(kind, tmp_path):
    chats, expected = map(list, zip(*CHATS[kind], strict=True))
    puzzles = [A] * len(chats)
    assert bitdoku.score(puzzles, chats).solved.tolist() == expected
    assert bitdoku.reward(chats, puzzle=puzzles) == expected
    rows = [{"puzzle": A, "completion": chat} for chat in chats]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet")
    for name in ["a.jsonl", "a.parquet"]:
        run = program("score", tmp_path / name, "--per-puzzle", tmp_path / "marks.jsonl")
        assert run.returncode < 2, run.stderr
        assert [json.loads(row)["solved"] for row in (tmp_path / "marks.jsonl").read_text().splitlines()] == expected


def test_short_answers_are_not_joined():
    rows = [SA[at : at + 9] for at in range(0, 81, 9)]
    assert bitdoku.reward(rows, puzzle=[A] * 9) == [0] * 9
    assert not bitdoku.score([A] * 9, rows).found.any()
    assert bitdoku.score(["1.....1..1.....1"], [["1 2 3 4"] * 4]).found.tolist() == [[False] * 4]


def test_the_reward_follows_the_trainers_conventions():
    drawn = "\n".join(" ".join(A[at : at + 9]) for at in range(0, 81, 9))
    small = "1 0 0 0\n0 0 1 0\n0 1 0 0\n0 0 0 1"
    prompts = [f"Solve {A}.", [{"role": "user", "content": f"Solve:\n{drawn}"}], "What is 2 + 2?", f"Fill:\n{small}"]
    completions = [SA, "No.", "4", "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1"]
    for reward in [bitdoku.reward, bitdoku.Reward(column="prompt")]:
        assert reward(prompts=prompts, completions=completions, completion_ids=[[0]] * 4) == [1, 0, None, 1]
    assert bitdoku.reward([SA, "4"], prompts=[A, A2], puzzle=[A, None], answer=[SA, "4"]) == [1, None]
    for prompt in ["What is 1000000000000000 / 8?", "Invert [[1,0,0,0],[0,2,0,0],[0,0,3,0],[0,0,0,4]]"]:
        assert bitdoku.reward([SA, "4"], prompts=[A, prompt], answer=[SA, "4"]) == [1, None]
    with pytest.raises(ValueError, match="row 0 cannot be scored: 80 cells"):
        bitdoku.reward([SA], puzzle=[A[1:]])


def test_a_worked_example_earns_no_reward_wherever_it_lies():
    example = f"For example, {A2} gives {bitdoku.solve(A2).solutions}."
    for prompt in [f"{example}\nSolve {A}.", f"Solve {A}.\n{example}"]:
        assert bitdoku.reward([SA, example], prompts=[prompt] * 2) == [1, 0]


def test_a_prompt_may_open_the_reasoning():
    for prompt in ["Solve<|im_start|>assistant\n<think>\n", [{"role": "assistant", "content": "<think>"}]]:
        completions = [f"{SA}\nWait", f"Hm.</think>{SA}"]
        assert bitdoku.reward(completions, prompts=[prompt] * 2, puzzle=[A] * 2) == [0, 1]


@pytest.mark.parametrize("name", ["predictions", "model_output", "logits"])
def test_labels_never_stand_in_for_an_array_that_cannot_be_read(name, tmp_path):
    np.save(tmp_path / "x.npy", X)
    np.savez(tmp_path / "a.npz", puzzles=X, solutions=Y, puzzle_indices=[0], **{name: np.zeros((1, 81, 10), "f4")})
    run = program("score", tmp_path / "x.npy", tmp_path / "a.npz")
    assert run.returncode == 2 and name in run.stderr
    assert program("check", tmp_path / "a.npz").returncode == 0
    np.savez(tmp_path / "b.npz", puzzles=X, labels=np.zeros((1, 81, 10), "u1"))
    assert "[1, 81, 10]" in program("check", tmp_path / "b.npz").stderr


def test_a_call_on_one_thread_does_not_wait_for_another():
    has_started = threading.Event()

    def long_call():
        has_started.set()
        bitdoku.rate([NEEDS_NESTED] * 12, nested=True, threads=1)

    other = threading.Thread(target=long_call)
    other.start()
    has_started.wait()
    for _ in range(20):
        bitdoku.solve([A] * 200, threads=1)
    assert other.is_alive()
    other.join()
