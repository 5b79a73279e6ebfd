"""Mining a whole corpus: read, split, filter, parse, label, select, write."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from joblib import cpu_count

from tcsnb.data.corpus import Corpus, open_corpus
from tcsnb.data.corpus.running_text import Document
from tcsnb.data.srl import Sentence, link_neighbours
from tcsnb.data.tuples import TemporalTuple, is_tuple_file, iter_tuples, write_tuples
from tcsnb.errors import UserError
from tcsnb.mining.events import make_tuples
from tcsnb.mining.own_rules import Rule, apply_rules
from tcsnb.mining.parsing import attach_phrases
from tcsnb.mining.rules import Label, find_phrases
from tcsnb.mining.selection import ALL_LABELS, Selection
from tcsnb.mining.sentences import split_sentences
from tcsnb.mining.workers import map_in_order
from tcsnb.store.functions import load_function
from tcsnb.temporal.dimensions import DIMENSIONS

# About 128 word pieces, the longest sequence that TacoLM is trained on.
MAX_SENTENCE_CHARACTERS = 600
_BATCH_CHARACTERS = 400_000
_CHARACTERS_A_PASSAGE = 10  # so that empty ones fill a batch too


@dataclass(frozen=True)
class MiningSummary:
    documents: int
    sentences: int
    too_long: int  # sentences skipped for their length
    parsed: int  # sentences
    tuples: int  # written
    duplicates: int  # tuples dropped
    excluded: int  # tuples dropped
    seconds: float
    counts: dict[str, dict[str, int]]  # tuples by dimension and value, in label order
    skipped_files: tuple[str, ...]  # in the folders given: notes, and unknown formats


class Shard(NamedTuple):
    number: int  # from 0
    count_in_all: int


_WHOLE = Shard(0, 1)


def choose_shard(shard: int | None, shards: int) -> Shard | None:
    """None if the corpus is not cut."""
    if shard is None and shards == 1:
        return None
    if shard not in range(shards):
        raise UserError(f"With shards={shards}, shard must be from 0 to {shards - 1}, not {shard}.")
    return Shard(shard or 0, shards)


@dataclass(frozen=True)
class Batch:
    """One worker's job."""

    passages: list[Document | Sentence]
    documents: int = 0  # how many begin here
    full: frozenset[Label] = frozenset()  # labels that had reached their quota
    rules: Sequence[Rule | str] = ()


def mine(
    sources: Sequence[str],
    output: Path,
    *,
    quota: int | None = None,
    max_documents: int | None = None,
    exclude: Iterable[str] = (),
    rules: Sequence[Rule | str] = (),
    shard: Shard | None = None,
    workers: int | None = None,
    progress: Callable[[MiningSummary], None] | None = None,
) -> MiningSummary:
    """Mine `sources` (files, folders, globs, URLs or "sample") into a Parquet or JSON Lines file.

    `quota` keeps the first so many tuples of each label, and stops once every label has them.
    Sentences in `exclude` give no tuple and are blanked as neighbours. `workers` defaults to
    every core and does not change the tuples. `progress` is given the totals after each batch.
    `rules` are a user's own, beside ours.
    A `shard` is a share of the documents, and leaves duplicates and quotas to `merge_tuples`.
    """
    for name, value in {"quota": quota, "max_documents": max_documents, "workers": workers}.items():
        if value is not None and value < 1:
            raise UserError(f"{name} must be at least 1, not {value}.")
    if shard and quota:
        raise UserError("A shard takes no quota. Set it on the step that merges the shards.")
    started = time.perf_counter()
    corpus, output = _without_tuples(open_corpus(sources)), Path(output)
    if any(Path(file.path).resolve() == output.resolve() for file in corpus.files):
        raise UserError(f"{output} is one of the inputs. Write the tuples somewhere else.")
    selection = Selection(quota, exclude, keep_duplicates=shard is not None)
    batches = (
        Batch(group, documents, selection.full, rules)
        for group, documents in _group(_passages(corpus, shard or _WHOLE, max_documents))
    )
    results = map_in_order(mine_batch, batches, workers or cpu_count())
    totals: Counter[str] = Counter()
    with closing(selection), closing(results), write_tuples(output) as write:
        for rows, tally in results:
            write(selection.keep(rows))
            totals += tally
            if progress:
                progress(_summarize(corpus, totals, selection, started))
            if len(selection.full) == len(ALL_LABELS):
                break
        if (
            not selection.kept.total()
            and is_tuple_file(output)
            and any(map(len, iter_tuples(output, 1)))
        ):
            raise UserError(f"This text gives no tuples, so {output} keeps the ones that it has.")
    return _summarize(corpus, totals, selection, started)


def _without_tuples(corpus: Corpus) -> Corpus:
    """An earlier output that lies in a corpus's folder is no text of it."""
    mined = {file.path for file in corpus.files if file.listed and is_tuple_file(Path(file.path))}
    files = [file for file in corpus.files if file.path not in mined]
    return replace(corpus, files=files, skipped=corpus.skipped + sorted(mined))


def mine_batch(batch: Batch) -> tuple[list[TemporalTuple], Counter[str]]:
    """The tuples of a batch in reading order, and counts of what was read."""
    read = [sentence for passage in batch.passages for sentence in _sentences(passage)]
    sentences = [
        sentence._replace(previous=_if_short(sentence.previous), next=_if_short(sentence.next))
        for sentence in read
        if _if_short(sentence.text)
    ]
    wanted = {}
    for index, sentence in enumerate(sentences):
        phrases = find_phrases(sentence.text) if sentence.arguments is None else []
        if any(not batch.full.issuperset(phrase.labels) for phrase in phrases):
            wanted[index] = phrases
    found = attach_phrases([sentences[index].text for index in wanted], list(wanted.values()))
    for index, arguments in zip(wanted, found, strict=True):
        sentences[index] = sentences[index]._replace(arguments=tuple(arguments))
    rules = [*map(load_function, batch.rules)]
    for index, sentence in enumerate(sentences if rules else ()):
        own = apply_rules(rules, sentence.text)
        sentences[index] = sentence._replace(arguments=(*(sentence.arguments or ()), *own))
    tally = Counter(
        documents=batch.documents,
        sentences=len(read),
        too_long=len(read) - len(sentences),
        parsed=len(wanted),
    )
    return [row for sentence in sentences for row in make_tuples(sentence)], tally


def _sentences(passage: Document | Sentence) -> Iterable[Sentence]:
    if isinstance(passage, Sentence):
        return [passage]
    return link_neighbours(Sentence(passage.id, text) for text in split_sentences(passage.text))


def _if_short(sentence: str) -> str:
    return sentence if len(sentence) <= MAX_SENTENCE_CHARACTERS else ""


def _passages(
    corpus: Corpus, shard: Shard, max_documents: int | None
) -> Iterator[tuple[Document | Sentence, bool]]:
    """The shard's passages, and whether each begins a document."""
    if max_documents is None and len(corpus.files) >= shard.count_in_all:
        # Dealing out whole files spares each shard the reading of the others'.
        corpus = replace(corpus, files=corpus.files[shard.number :: shard.count_in_all])
        shard = _WHOLE
    begun, current = 0, None
    for passage in corpus:
        document = passage.id if isinstance(passage, Document) else passage.document
        if begins := document != current:
            if begun == max_documents:
                break
            begun, current = begun + 1, document
        if (begun - 1) % shard.count_in_all == shard.number:
            yield passage, begins


def _group(
    passages: Iterable[tuple[Document | Sentence, bool]],
) -> Iterator[tuple[list[Document | Sentence], int]]:
    """Cut the passages into batches, each with the number of documents that begin in it."""
    group: list[Document | Sentence] = []
    size = documents = 0
    for passage, begins in passages:
        group.append(passage)
        size += len(passage.text) + _CHARACTERS_A_PASSAGE
        documents += begins
        if size >= _BATCH_CHARACTERS:
            yield group, documents
            group, size, documents = [], 0, 0
    if group:
        yield group, documents


def counts_by_dimension(counts: Counter[Label]) -> dict[str, dict[str, int]]:
    return {
        name: {value: counts[Label(name, value)] for value in dimension.labels}
        for name, dimension in DIMENSIONS.items()
    }


def _summarize(
    corpus: Corpus, totals: Counter[str], selection: Selection, started: float
) -> MiningSummary:
    return MiningSummary(
        documents=totals["documents"],
        sentences=totals["sentences"],
        too_long=totals["too_long"],
        parsed=totals["parsed"],
        tuples=selection.kept.total(),
        duplicates=selection.duplicates,
        excluded=selection.excluded,
        seconds=time.perf_counter() - started,
        counts=counts_by_dimension(selection.kept),
        skipped_files=tuple(corpus.skipped),
    )
