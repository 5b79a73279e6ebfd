"""Candidate answers from a second to a century, to find the range that a model finds plausible."""

from tcsnb.finetuning.answer_forms import asked_for
from tcsnb.temporal.dimensions import UNIT_SECONDS

# Amounts as people write them, which a model has met; no step is more than fivefold.
_COUNTS = {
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
        _worded(count, unit, asked == "frequency"): count * UNIT_SECONDS[f"{unit}s"]
        for unit, counts in _COUNTS.items()
        for count in counts
    }


def _worded(count: int, unit: str, repeats: bool) -> str:
    if count == 1:
        return f"every {unit}" if repeats else f"1 {unit}"
    return f"{'every ' * repeats}{count} {unit}s"
