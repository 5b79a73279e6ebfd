"""Streaming a corpus, whatever its formats and wherever its files are."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from tcsnb.data import srl
from tcsnb.data.corpus import records
from tcsnb.data.corpus.files import CorpusFile, find_files
from tcsnb.data.corpus.running_text import DOC_TAG, Document, cut_into_pieces, read_sgml, read_text
from tcsnb.data.srl import Sentence
from tcsnb.errors import UserError

__all__ = ["SAMPLE", "SAMPLE_FILE", "Corpus", "Document", "open_corpus"]

SAMPLE = "sample"
SAMPLE_FILE = Path(__file__).parents[1] / "sample" / "corpus.marked"

_JSON = (".jsonl", ".ndjson", ".json")
_TABLES = (".csv", ".tsv")
_SGML = (".sgml", ".sgm", ".xml")
_SUFFIXES = (".txt", ".text", ".md", *_JSON, *_TABLES, ".parquet", *_SGML, ".marked")
_NOTE = re.compile(r"(?:readme|licen[cs]e|notice|source)(?:\.txt|\.md)?", re.IGNORECASE)
_LINES_TO_RECOGNIZE = 10


@dataclass(frozen=True)
class Corpus:
    """Iterates over text as Documents, and over SRL output as Sentences with their arguments."""

    files: list[CorpusFile]
    skipped: list[str]  # in the folders given: notes about the corpus, and unknown formats

    def __iter__(self) -> Iterator[Document | Sentence]:
        for passage in chain.from_iterable(map(_read, self.files)):
            if isinstance(passage, Document):
                yield from (Document(passage.id, text) for text in cut_into_pieces([passage.text]))
            else:
                yield passage


def open_corpus(sources: Sequence[str]) -> Corpus:
    """Find the files of every source now, so that a wrong name is reported before any work."""
    names = [sources] if isinstance(sources, str) else list(map(str, sources))
    if not names or not all(names):
        raise UserError(f'Name at least one file, folder or URL, or "{SAMPLE}".')
    corpus = Corpus([], [])
    for source in names:
        found = find_files(str(SAMPLE_FILE) if source == SAMPLE else source)
        corpus.files.extend(filter(_is_readable, found))
        corpus.skipped.extend(str(file) for file in found if not _is_readable(file))
        if not any(map(_is_readable, found)):
            raise UserError(
                f"{source}: nothing in a known format. Expected {', '.join(_SUFFIXES)}."
            )
    return corpus


def local_files(source: Path) -> dict[str, Path]:
    """The files on disk that a corpus is read from. An archive stands for its members."""
    paths = {file.archive or file.path for file in open_corpus([str(source)]).files}
    return {path: Path(path) for path in sorted(paths)}


def _is_readable(file: CorpusFile) -> bool:
    if file.listed and _NOTE.fullmatch(PurePosixPath(file.name).name):
        return False
    if file.suffix == ".xlsx":  # in a folder, it is more likely to be notes on the corpus
        return not file.listed
    # Gigaword's files have no extension, and news archives often end in a number.
    return file.suffix in _SUFFIXES or not file.suffix.strip(".0123456789")


def _read(file: CorpusFile) -> Iterable[Document | Sentence]:
    if file.suffix == ".parquet":
        return records.to_documents(file, records.parquet_records(file))
    if file.suffix == ".xlsx":
        return records.to_documents(file, records.table_records(records.workbook_table(file)))
    rest = file.fragments()
    head = list(islice(rest, _LINES_TO_RECOGNIZE))
    fragments = chain(head, rest)
    lines = file.whole_lines(fragments)
    opening = "".join(text for _, text in head).lstrip()
    if not opening:
        return read_text(file, fragments)
    if file.suffix in _JSON or opening.startswith('{"'):
        return _read_json(file, records.json_records(file, lines))
    if file.suffix == ".marked":
        return _reporting(file, srl.read_marked(lines))
    if file.suffix in _SGML or any(DOC_TAG.match(text.lstrip()) for _, text in head):
        return read_sgml(file, fragments)
    is_table = file.suffix in _TABLES and records.text_table(file, head).header
    if not is_table and any(srl.TMPARG_ROW.fullmatch(text.rstrip()) for _, text in head):
        return _reporting(file, srl.read_tmparg(file.name, lines))
    if file.suffix in _TABLES:
        return records.to_documents(file, records.table_records(records.text_table(file, lines)))
    return read_text(file, fragments)


def _read_json(file: CorpusFile, rows: records.Records) -> Iterable[Document | Sentence]:
    rows = iter(rows)
    first = list(islice(rows, 1))
    if first and {"words", "verbs"} <= first[0][1].keys():
        named = ((number, records.record_id(row), row) for number, row in chain(first, rows))
        return _reporting(file, srl.read_allennlp(file.name, named))
    return records.to_documents(file, chain(first, rows))


def _reporting(file: CorpusFile, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    try:
        yield from sentences
    except srl.LineError as error:
        raise file.error(*error.args) from error


def describe_corpus(sources: Sequence[str], max_documents: int | None = None) -> str:
    """How a result names its corpus, without this machine's paths."""
    names = [
        "the model-written sample"
        if source == SAMPLE
        else source
        if "://" in source
        else Path(source).name
        for source in sources
    ]
    return ", ".join(names) + (f" (at most {max_documents:,} documents)" if max_documents else "")
