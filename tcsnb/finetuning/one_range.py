"""Verdicts on amounts that rise to one peak and fall again, so the plausible ones have no gap."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from sklearn.isotonic import isotonic_regression

from tcsnb.data.mctaco import Candidate
from tcsnb.finetuning.answer_forms import bare_seconds
from tcsnb.finetuning.sweeps import sweep


def in_one_range(
    rows: Sequence[Candidate], judge: Callable[[list[Candidate]], np.ndarray]
) -> np.ndarray:
    """Each row's probability of yes. `judge` gives the model's own.

    A bare amount, from a second to a century, is read off the curve of its question's sweep.
    """
    put: list[Candidate] = []
    own: dict[int, int] = {}  # by row, its place in `put`
    swept: dict[tuple[str, str], tuple[int, dict[int, float]]] = {}  # that place, and rows' seconds
    for index, row in enumerate(rows):
        amounts, seconds = sweep(row.question), bare_seconds(row.question, row.answer)
        if not (seconds and min(amounts.values()) <= seconds <= max(amounts.values())):
            own[index] = len(put)
            put.append(row)
            continue
        if (key := (row.sentence, row.question)) not in swept:
            swept[key] = len(put), {}
            put += [replace(row, answer=amount) for amount in amounts]
        swept[key][1][index] = seconds

    judged, found = judge(put), np.empty(len(rows), np.float32)
    found[[*own]] = judged[[*own.values()]]
    for (_, question), (start, wanted) in swept.items():
        grid = np.log([*sweep(question).values()])
        curve = unimodal_regression(judged[start : start + len(grid)])
        found[[*wanted]] = np.interp(np.log([*wanted.values()]), grid, curve)
    return found


def unimodal_regression(values: np.ndarray) -> np.ndarray:
    """The nearest sequence, by least squares, that never rises once it has fallen."""
    fits = (
        np.append(
            isotonic_regression(values[:turn]),
            isotonic_regression(values[turn:], increasing=False),
        )
        for turn in range(1, len(values))
    )
    return min(fits, key=lambda fit: np.square(fit - values).sum())
