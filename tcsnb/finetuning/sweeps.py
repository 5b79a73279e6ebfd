"""Candidate answers from a second to a century, to find the range that a model finds plausible."""

from collections.abc import Sequence
from itertools import groupby

from tcsnb.finetuning.answer_forms import asked_for
from tcsnb.temporal.dimensions import UNIT_SECONDS

NO_RANGE = "No amount from a second to a century is judged plausible."
# Amounts as people write them, which a model has met; no step is more than fivefold.
COUNTS = {
    "second": (1, 5, 15, 30),
    "minute": (1, 5, 15, 30),
    "hour": (1, 3, 8),
    "day": (1, 3),
    "week": (1, 2),
    "month": (1, 3, 6),
    "year": (1, 2, 5, 10, 20, 50, 100),
}


def sweep(question: str) -> dict[str, float]:
    """Each candidate with its seconds; none unless the question asks how long or how often."""
    if (asked := asked_for(question)) not in ("duration", "frequency"):
        return {}
    return {
        worded(count, unit, asked == "frequency"): count * UNIT_SECONDS[f"{unit}s"]
        for unit, counts in COUNTS.items()
        for count in counts
    }


def plausible_ranges(verdicts: Sequence[bool]) -> list[tuple[int, int]]:
    """The first and the last place of each unbroken run of plausible amounts."""
    runs = ([*run] for said, run in groupby(range(len(verdicts)), verdicts.__getitem__) if said)
    return [(run[0], run[-1]) for run in runs]


def range_in_words(amounts: Sequence[str], verdicts: Sequence[bool]) -> str:
    """Such as "5 minutes to 3 hours". Empty where no amount is plausible."""
    ends = ([amounts[first], amounts[last]] for first, last in plausible_ranges(verdicts))
    return "; ".join(" to ".join(dict.fromkeys(pair)) for pair in ends)


def worded(count: int, unit: str, repeats: bool) -> str:
    if count == 1:
        return f"every {unit}" if repeats else f"1 {unit}"
    return f"{'every ' * repeats}{count} {unit}s"
