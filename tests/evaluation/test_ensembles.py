"""Votes, and the members that they are taken over."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tcsnb.data.mctaco import read_candidates
from tcsnb.errors import UserError
from tcsnb.evaluation.members import Member, read_members
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.evaluation.voting import agreement, majority_vote, mean_probability
from tcsnb.store.run import Run

ROWS = read_candidates("sample/test")[:3]
BALLOTS = st.lists(st.lists(st.booleans(), min_size=4, max_size=4), min_size=2, max_size=7)


def members_of(ballots):
    return [Member(str(number), np.array(votes)) for number, votes in enumerate(ballots)]


@pytest.fixture
def write_run(tmp_path):
    def write(name, rows, says_yes):
        run = Run(tmp_path / name)
        TaskPredictions.of_candidates(rows, np.array(says_yes, dtype=bool)).save(run)
        run.save_metrics(caveats=[f"On a subset: {name}."])
        return str(run.folder)

    return write


@pytest.fixture
def write_file(tmp_path):
    def write(text, name="theirs.txt"):
        (tmp_path / name).write_bytes(text.encode())
        return str(tmp_path / name)

    return write


@given(BALLOTS, st.sampled_from(["no", "yes", "first"]))
def test_the_majority_wins_and_only_ties_go_by_the_rule(ballots, ties):
    for said, votes in zip(
        majority_vote(members_of(ballots), ties), zip(*ballots, strict=True), strict=True
    ):
        if votes.count(True) == votes.count(False):
            assert said == {"no": False, "yes": True, "first": votes[0]}[ties]
        else:
            assert said == max(votes, key=votes.count)


def test_agreement_is_the_share_of_rows_answered_alike():
    shares = agreement(members_of([[1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 1]]))
    assert shares.to_numpy().tolist() == [[1, 0.75, 0], [0.75, 1, 0.25], [0, 0.25, 1]]


def test_one_sure_member_outweighs_two_that_hesitate(write_file):
    files = [write_file(f"{p}\n0\n1\n", f"{p}.txt") for p in (0.99, 0.4, 0.41)]
    members = read_members(files, ROWS)
    assert mean_probability(members) == pytest.approx([0.6, 0, 1])
    assert majority_vote(members, "no").tolist() == [False, False, True]


def test_runs_and_files_mix_but_a_mean_needs_probabilities(write_run, write_file):
    file = write_file("\ufeffPrediction\r\nNo\r\n\r\nYES\r\nno\r\n")
    ours, theirs, again = read_members([write_run("ours", ROWS, [1, 0, 0]), file, file], ROWS)
    assert (ours.says_yes.tolist(), ours.caveats) == ([True, False, False], ["On a subset: ours."])
    assert theirs.says_yes.tolist() == [False, True, False] and theirs.name != again.name
    with pytest.raises(UserError, match="ours has only yes and no"):
        mean_probability([ours, theirs])


@pytest.mark.parametrize(
    ("rows", "place"),
    [(ROWS[:2], 3), ([ROWS[0], ROWS[2], ROWS[1]], 2), (read_candidates("sample/dev")[:3], 1)],
)
@pytest.mark.parametrize("inside", ["", "/predictions.txt"])
def test_a_run_that_answered_other_rows_is_refused(write_run, rows, place, inside):
    members = [write_run("same", ROWS, [1] * 3), write_run("other", rows, [1] * len(rows)) + inside]
    with pytest.raises(UserError, match=f"other .*answered other rows.*at row {place}"):
        read_members(members, ROWS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("yes\nno\n", "2 predictions for 3"),
        ("0.5\n0.5\n", "2 probabilities for 3"),
        ("0.5\n2.5\n0.1\n", "line 2: expected a probability"),
        ("0.5\n-0.5\n0.1\n", "line 2: expected a probability"),
        ("0.5\nyes\n0.1\n", "line 2: expected a probability"),
        ("0.9\t0.1\n0.2\t0.8\n0.5\t0.5\n", "line 1: expected a probability"),
        ("yes\nmaybe\nno\n", "line 2: expected yes or no"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(write_file, text, message):
    with pytest.raises(UserError, match=f"theirs.txt.*{message}"):
        read_members([write_file(text)] * 2, ROWS)


def test_one_member_is_no_ensemble(write_file):
    with pytest.raises(UserError, match="two members"):
        read_members([write_file("yes\nno\nno\n")], ROWS)
