"""What a tuple file says about each verb."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from tcsnb.data.tuples import iter_tuples, tuple_file
from tcsnb.temporal.dimensions import MAIN_DIMENSIONS

_SENTENCES = 2  # of each verb and dimension


@dataclass
class Mentions:
    """Of one verb in one dimension."""

    counts: Counter[str] = field(default_factory=Counter)  # by value
    sentences: list[str] = field(default_factory=list)  # the shortest


def read_evidence(source: str | Path) -> dict[str, dict[str, Mentions]]:
    """By verb as it was written, in lower case, and then by dimension. The file is streamed."""
    verbs: defaultdict[str, dict[str, Mentions]] = defaultdict(lambda: defaultdict(Mentions))
    for tuples in iter_tuples(tuple_file(source)):
        columns = (tuples[name].tolist() for name in ("verb", "dimension", "value", "sentence"))
        for verb, dimension, value, sentence in zip(*columns, strict=True):
            if dimension in MAIN_DIMENSIONS:
                mentions = verbs[verb.lower()][dimension]
                mentions.counts[value] += 1
                known = dict.fromkeys([*mentions.sentences, sentence])
                mentions.sentences = sorted(known, key=len)[:_SENTENCES]
    return dict(verbs)
