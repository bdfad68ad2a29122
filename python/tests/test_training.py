import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from conftest import A2, SA, UNSOLVABLE, A, M, digits

import bitdoku

OTHER_SOLUTION = "421597863397816254" + SA[18:]


@pytest.mark.parametrize(
    "dtype, stray", [(np.int8, -1), (np.int64, -1), (np.int64, 259), (np.uint16, 10), (">i4", -100)]
)
def test_a_stray_value_costs_only_its_cell(dtype, stray):
    predictions = np.array([digits(SA)] * 3, dtype)
    predictions[1, 0], predictions[2, 5] = stray, 1
    scores = bitdoku.score([A] * 3, predictions.reshape(3, 9, 9))
    assert {name: values.tolist() for name, values in vars(scores).items()} == {
        "scored": [True] * 3,
        "solved": [True, False, False],
        "found": [True] * 3,
        "right_cells": [81, 80, 80],
        "right_blank_cells": [59, 58, 59],
        "blank_cells": [59] * 3,
        "violations": [0, 0, 3],
        "changed_clues": [0, 0, 1],
    }


def test_several_samples_keep_their_shape():
    texts = [[SA, "no idea", None], [OTHER_SOLUTION, SA, M]]
    arrays = np.array([[digits(SA), [0] * 81, [-1] * 81], [digits(OTHER_SOLUTION), digits(SA), digits(M)]])
    for predictions in [texts, np.array(texts, object), pd.Series(texts), pl.Series(texts), arrays, arrays.tolist()]:
        assert bitdoku.score([A, M], predictions, solutions=[SA, SA]).solved.tolist() == [
            [True, False, False],
            [True, True, False],
        ]
    assert bitdoku.score(A, texts[0]).found.tolist() == [True, False, False]
    assert bitdoku.score(A, f"It is {SA}.").solved is True
    assert bitdoku.score([], []).solved.shape == (0,)


@pytest.mark.parametrize("predictions", [[SA], [SA] * 4, [[SA], [SA, SA]], np.zeros((2, 80), int), SA])
def test_predictions_that_do_not_match_the_puzzles_are_refused(predictions):
    with pytest.raises(ValueError, match="predictions"):
        bitdoku.score([A, A], predictions)


def test_a_row_that_cannot_be_scored_is_named():
    with pytest.warns(UserWarning, match="left out: 2\nrow 1: wrong label.*\nrow 2: not a grid") as caught:
        assert bitdoku.score([A, A2, None], [SA] * 3, solutions=[None, SA, SA]).scored.tolist() == [True, False, False]
    assert caught[0].filename == __file__


def test_seeds_that_vary():
    def draws(seed):
        return [bitdoku.augment(A, seed=seed)[0][0] for _ in range(5)]

    assert [len(set(draws(seed))) for seed in [0, None, np.random.default_rng(1)]] == [1, 5, 5]
    assert draws(np.random.default_rng(1)) == draws(np.random.default_rng(1))


def test_transforms_apply_and_invert():
    originals = np.array([digits(A), digits(A2)])
    puzzles, solutions, transforms = bitdoku.augment(originals, copies=3, seed=None, return_transforms=True)
    assert np.array_equal(transforms.apply(originals), puzzles) and len(transforms) == 6
    solutions[4, 7] = -1
    votes = transforms.invert(solutions)
    assert (votes == bitdoku.solve(originals).solutions.repeat(3, axis=0)).sum(axis=1).tolist() == [81] * 4 + [80, 81]
    assert np.array_equal(transforms[5].invert(puzzles[5]), originals[1])
    with pytest.raises(ValueError, match="6 transforms but 4 grids"):
        transforms.invert(solutions[:4])


def test_augment_passes_no_wrong_label():
    with pytest.warns(UserWarning, match="unsound rows: 2\nrow 0: wrong label.*\nrow 1: unsolvable"):
        puzzles, solutions = bitdoku.augment([A2, UNSOLVABLE, A], [SA, None, None])
    assert puzzles[0] is None and solutions == [None, None, bitdoku.solve(puzzles[2]).solutions]


def test_candidates():
    legal = bitdoku.candidates(A)
    assert legal.shape == (81, 9) and (np.flatnonzero(legal[0]) + 1).tolist() == [1, 2, 3, 9]
    with pytest.warns(UserWarning, match="invalid rows: 1\nrow 1"):
        legal = bitdoku.candidates([SA, "11".ljust(81, "."), "." * 81])
    assert legal.dtype == bool and legal.sum(axis=(1, 2)).tolist() == [81, 0, 729]
    assert (legal[0].argmax(axis=1) + 1).tolist() == digits(SA)


@pytest.mark.parametrize(
    "options, named",
    [({"clues": 17}, "22 to 80"), ({"rating": 7.25}, "decimal"), ({"clues": 70, "rating": 8, "tries": 9}, "9 tries")],
)
def test_a_request_that_is_not_met_says_why(options, named):
    with pytest.raises(ValueError, match=named):
        bitdoku.generate(1, **options)


def test_one_puzzle_gets_plain_values():
    rated = bitdoku.rate(A)
    assert (rated.rating, rated.technique, rated.guesses) == (2.6, "pointing", 6.0)
    assert bitdoku.check(A, SA).ok is True and bitdoku.dedupe(A, against=[A2]) is False
    assert bitdoku.explain(A, steps=1)["status"] == "step-limit" and bitdoku.minimize(A).puzzles == A


def test_no_puzzles_give_empty_results():
    none = np.zeros((0, 81), int)
    results = [bitdoku.rate(none).rating, bitdoku.check(none).ok, bitdoku.dedupe(none), bitdoku.candidates(none)]
    results += [bitdoku.explain(none, flat=True).place, bitdoku.enumerate(none).index, bitdoku.minimize(none).puzzles]
    assert [len(result) for result in results] == [0] * 7


def test_a_grid_split_into_strings_is_one_prediction():
    rows, cells = [SA[at : at + 9] for at in range(0, 81, 9)], list(SA)
    for parts in [rows, cells, np.reshape(cells, (9, 9))]:
        assert bitdoku.score([A, A], [parts, parts]).solved.tolist() == [True, True]
    assert bitdoku.score([A], [["no idea"] * 9]).found.tolist() == [[False] * 9]


def test_slips_are_named():
    checked = bitdoku.check([A] * 3, [None, SA[:80], SA])
    assert not checked and checked.findings == [
        (0, "wrong label: the grid is missing"),
        (1, "wrong label: not a grid"),
    ]
    with pytest.raises(TypeError, match="solution 0 has type int.*dtype=str"):
        bitdoku.check([A], pd.Series([int(SA)]))
    with pytest.raises(TypeError, match="prediction 0 has type int.*dtype=str"):
        bitdoku.score([A], pd.Series([int(SA)]))
    with pytest.raises(ValueError, match="bitdoku.read"):
        bitdoku.dedupe([A], against="train.csv")


def chat(*contents):
    return [{"role": ["user", "assistant"][turn % 2], "content": content} for turn, content in enumerate(contents)]


def test_a_completion_may_be_a_chat():
    parts = [{"type": "thinking", "thinking": SA}, {"type": "text", "text": "No idea."}]
    chats = [
        chat(A, f"\\boxed{{{SA}}}"),
        chat(A, SA, "Sure?", "No."),
        chat(SA),
        chat(A, parts),
        chat(A, f"{SA}\nfor\n{A}"),
    ]
    assert bitdoku.score([A] * 5, chats).solved.tolist() == [True, False, False, False, True]
    assert bitdoku.score([A], [[chats[0], chats[1]]]).solved.tolist() == [[True, False]]
    assert bitdoku.score([A] * 2, pa.array(chats[:2])).solved.tolist() == [True, False]
    assert bitdoku.score([A] * 2, [SA, f"<final>{SA}</final>"], answer_tag="final").solved.tolist() == [False, True]


@pytest.mark.parametrize("column", [list, pa.array, lambda rows: pa.chunked_array([rows]), pl.Series, pd.Series])
@pytest.mark.parametrize("shape", [(81,), (9, 9)])
def test_grids_may_come_in_list_columns(column, shape):
    puzzle, label = (np.reshape(digits(grid), shape).tolist() for grid in (A, SA))
    assert bitdoku.score(
        column([puzzle] * 2), column([label, None]), solutions=column([None, label])
    ).solved.tolist() == [
        True,
        False,
    ]
    solved = bitdoku.solve(column([puzzle, None, puzzle[1:]]))
    assert solved.status.tolist() == ["unique", "invalid", "invalid"]
    assert type(solved.solutions).__module__ == type(column([label])).__module__
    assert bitdoku.check(column([puzzle]), solved.solutions[:1]).ok.all()


def test_shifted_predictions_are_refused():
    for shift in [1, -1]:
        with pytest.raises(ValueError, match=f"offset of {shift}"):
            bitdoku.score([A], np.array([digits(SA)]) + shift)


def test_rewards():
    batch = {"prompts": ["?"] * 4, "Puzzle": [digits(A)] * 4, "trainer_state": None}
    completions = [chat(A, text)[1:] for text in [SA, "9" + SA[1:], A, f"<think>{SA}"]]
    assert bitdoku.reward(completions=completions, **batch) == [1.0, 0.0, 0.0, 0.0]
    by_cells = pickle.loads(pickle.dumps(bitdoku.Reward(by="blank_cells")))
    assert by_cells(completions, **batch) == [1.0, 58 / 59, 0.0, 0.0] and by_cells.__name__ == "sudoku_blank_cells"
    assert by_cells([SA[:5] + "1" + SA[6:]], quiz=[A]) == [58 / 59]
    with pytest.raises(ValueError, match="column="):
        bitdoku.reward([SA], start=[A])
    with pytest.raises(ValueError, match="row 0 cannot be scored"):
        bitdoku.Reward(column="start")([SA], start=[A2], solution=[SA])
