"""Documents from files with one record each: JSON Lines, CSV and Parquet."""

import csv
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import pyarrow.parquet as pq

from tcsnb.data.corpus.files import MAX_RECORD_CHARACTERS, CorpusFile, Lines
from tcsnb.data.corpus.text import Document
from tcsnb.errors import UserError

Records = Iterable[tuple[int, dict[str, Any]]]  # each with its line's number

_TEXT_FIELDS = ("text", "content", "body", "article", "story", "sentence")
_ID_FIELDS = ("id", "doc_id", "document_id", "document", "url")
_NO_TEXT = f"the text must be in a field named {', '.join(_TEXT_FIELDS[:-1])} or {_TEXT_FIELDS[-1]}"
_MAX_TITLE_LINES = 20


def json_records(file: CorpusFile, lines: Lines) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in lines:
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise file.error(number, f"expected one JSON object a line ({cause}).") from error
        if not isinstance(record, dict):
            raise file.error(number, "expected one JSON object a line.")
        yield number, record


def csv_records(file: CorpusFile, lines: Lines) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rows under the header. Lines above it are taken for a title."""
    lines = iter(lines)
    found = find_header(file, lines)
    if found is None:
        raise file.error(1, f"there is no header; {_NO_TEXT}.")
    header_line, header, separator = found
    csv.field_size_limit(MAX_RECORD_CHARACTERS)
    rows = csv.reader(
        (line for _, line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = header_line + 1
    try:
        for row in rows:
            if any(map(str.strip, row)):
                if any(row[len(header) :]) or any(header[len(row) :]):
                    cause = f"it has {len(row)} fields, and the header {len(header)}"
                    raise csv.Error(cause)
                yield number, dict(zip(header, row, strict=False))
            number = header_line + rows.line_num + 1
    except csv.Error as error:
        advice = f'Put a text that holds {separator!r} or " in double quotes, and double its own.'
        raise file.error(number, f"this row cannot be read: {error}. {advice}") from error


def parquet_records(file: CorpusFile) -> Iterator[tuple[int, dict[str, Any]]]:
    with file.open_seekable() as stream:
        # Buffered, or a whole row group would be loaded at once.
        table = pq.ParquetFile(stream, buffer_size=1 << 22, pre_buffer=False)
        names = table.schema_arrow.names
        text, identifier = _field(names, _TEXT_FIELDS), _field(names, _ID_FIELDS)
        if text is None:
            raise UserError(f"{file}: {_NO_TEXT}, but it has {', '.join(names)}.")
        columns = [text, identifier] if identifier else [text]
        batches = table.iter_batches(64, columns=columns, use_threads=False)
        yield from enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1)


def to_documents(file: CorpusFile, records: Records) -> Iterator[Document]:
    for number, record in records:
        field = _field(record, _TEXT_FIELDS)
        if field is None:
            raise file.error(number, f"{_NO_TEXT}, but it has {', '.join(record) or 'none'}.")
        if not isinstance(record[field], str | None):
            raise file.error(number, f"{field!r} must be a string.")
        identifier = record_id(record) or f"{file.name}:{number}"
        yield Document(identifier, encodable(record[field] or ""))


def record_id(record: dict[str, Any]) -> str:
    identifier = record.get(_field(record, _ID_FIELDS) or "id")
    return "" if identifier is None else encodable(str(identifier).strip())


def encodable(text: str) -> str:
    """JSON can hold half of an emoji, which UTF-8 cannot; it becomes "?"."""
    return text.encode(errors="replace").decode()


def _field(names: Iterable[str], wanted: tuple[str, ...]) -> str | None:
    spelled = {name.strip().lower(): name for name in names}
    return next((spelled[name] for name in wanted if name in spelled), None)


def find_header(file: CorpusFile, lines: Lines) -> tuple[int, list[str], str] | None:
    """The number, the field names and the separator of the first line to name a text field."""
    separators = "\t,;|" if file.suffix == ".tsv" else ",;\t|"
    for number, line in islice(lines, _MAX_TITLE_LINES):
        for separator in separators:
            names = [name.strip().strip('"') for name in line.split(separator)]
            if _field(names, _TEXT_FIELDS):
                return number, names, separator
    return None
