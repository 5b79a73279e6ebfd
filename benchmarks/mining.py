"""Time the miner against parsing every sentence, and measure it against PropBank.

    python -m benchmarks.mining CORPUS... [--documents N] [--propbank en_ewt-up-dev.conllu]

Both timings are of one process, with the parser loaded beforehand.
"""

import argparse
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from benchmarks.agreement import measure_agreement
from benchmarks.propbank import read_propbank
from tcsnb.data.corpus import Document, open_corpus
from tcsnb.data.srl import Sentence, link_neighbours
from tcsnb.data.tuples import TemporalTuple
from tcsnb.mining.events import make_tuples
from tcsnb.mining.parsing import attach_phrases, find_arguments
from tcsnb.mining.pipeline import MAX_SENTENCE_CHARACTERS, Batch, mine_batch
from tcsnb.mining.rules import find_phrases
from tcsnb.mining.sentences import split_sentences


def parse_candidates(documents: list[Document]) -> list[TemporalTuple]:
    return mine_batch(Batch([*documents]))[0]


def parse_everything(documents: list[Document]) -> list[TemporalTuple]:
    """The same parser, batching and rules, with no sentence passed over."""
    sentences = [
        sentence
        for name, text in documents
        for sentence in link_neighbours(Sentence(name, part) for part in split_sentences(text))
        if len(sentence.text) <= MAX_SENTENCE_CHARACTERS
    ]
    texts = [sentence.text for sentence in sentences]
    found = attach_phrases(texts, [find_phrases(text) for text in texts])
    return [
        row
        for sentence, arguments in zip(sentences, found, strict=True)
        for row in make_tuples(sentence._replace(arguments=tuple(arguments)))
    ]


def report_speed(documents: list[Document]) -> None:
    words = sum(len(document.text.split()) for document in documents)
    print(f"{len(documents):,} documents, {words:,} words")
    find_arguments("The parser loads for a second.")

    def timed(miner: Callable[[list[Document]], list[TemporalTuple]]) -> tuple[float, list[tuple]]:
        started = time.perf_counter()
        rows = miner(documents)
        seconds = time.perf_counter() - started
        print(f"{miner.__name__}: {seconds:.1f} s, {len(rows):,} tuples")
        # Only the pipeline blanks an over-long neighbour.
        return seconds, [row._replace(previous="", next="") for row in rows]

    (fast, ours), (slow, theirs) = timed(parse_candidates), timed(parse_everything)
    if ours != theirs:
        raise SystemExit("The two ways gave different tuples.")
    print(f"{slow / fast:.2f} times as fast, with the same tuples")


def report_agreement(path: Path) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part}/{whole} ({part / whole:.0%})" if whole else "-"

    print(f"{'':14}{'precision':18}recall")
    for name, (mined, correct, gold, found) in measure_agreement(read_propbank(path)).items():
        print(f"{name:14}{share(correct, mined):18}{share(found, gold)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", nargs="*", help="files or folders of text")
    parser.add_argument("--documents", type=int, default=100, help="how many to take from each")
    parser.add_argument("--propbank", type=Path, help="a Universal Propositions CoNLL-U file")
    options = parser.parse_args()
    if options.corpus:
        heads = (islice(open_corpus([source]), options.documents) for source in options.corpus)
        report_speed(
            [passage for head in heads for passage in head if isinstance(passage, Document)]
        )
    if options.propbank:
        report_agreement(options.propbank)
