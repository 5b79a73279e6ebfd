"""Whether an answerer judges amounts as amounts: alike in any unit, and in one range."""

from collections import Counter
from collections.abc import Sequence

from tcsnb.data.mctaco import Candidate
from tcsnb.finetuning.answer_forms import asked_for
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.sweeps import COUNTS, plausible_ranges, sweep, worded
from tcsnb.models.hardware import Hardware

_IN_THE_UNIT_BELOW = {
    "minute": (60, "second"),
    "hour": (60, "minute"),
    "day": (24, "hour"),
    "week": (7, "day"),
    "month": (30, "day"),
    "year": (12, "month"),
}


def amount_checks(answerer: Answerer, rows: Sequence[Candidate], hardware: Hardware) -> Counter:
    """Counts of how far it judges amounts as amounts, on the questions that take a sweep."""
    counts: Counter = Counter()
    for sentence, question in dict.fromkeys((row.sentence, row.question) for row in rows):
        if not (amounts := [*sweep(question)]):
            continue
        repeats = asked_for(question) == "frequency"
        reworded = {
            worded(count, unit, repeats): worded(count * factor, below, repeats)
            for unit, (factor, below) in _IN_THE_UNIT_BELOW.items()
            for count in COUNTS[unit][:2]
        }
        put = [Candidate(sentence, question, each) for each in [*amounts, *reworded.values()]]
        said = {each.answer: each.label == "yes" for each in answerer.answer(put, hardware)}
        ranges = plausible_ranges([said[amount] for amount in amounts])
        pairs = [(said[one], said[other]) for one, other in reworded.items()]
        counts.update(
            questions=1,
            with_a_range=int(bool(ranges)),
            with_one_range=int(len(ranges) == 1),
            pairs=len(pairs),
            pairs_that_differ=sum(one != other for one, other in pairs),
        )
    return counts


def amount_metrics(counts: Counter) -> dict[str, float]:
    """`one_range` is a share of the questions for which some amount is plausible."""
    shares = {
        "same_verdict": (counts["pairs"] - counts["pairs_that_differ"], counts["pairs"]),
        "some_range": (counts["with_a_range"], counts["questions"]),
        "one_range": (counts["with_one_range"], counts["with_a_range"]),
    }
    return {name: part / whole for name, (part, whole) in shares.items() if whole}
