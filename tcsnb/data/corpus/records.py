"""Documents from files with one record each: JSON Lines, tables and Parquet."""

import json
import os
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow.parquet as pq

from tcsnb.data.cells import sheet_readings, text_readings
from tcsnb.data.corpus.files import CorpusFile
from tcsnb.data.corpus.running_text import Document
from tcsnb.data.table import MAX_FILE_BYTES, Layout, Table, find_table
from tcsnb.errors import UserError
from tcsnb.store.text import Lines

Records = Iterable[tuple[int, dict[str, Any]]]  # each with its line's number

_TEXT_FIELDS = ("text", "content", "body", "article", "story", "sentence")
_ID_FIELDS = ("id", "doc_id", "document_id", "document", "url")
_NO_TEXT = f"the text must be in a field named {', '.join(_TEXT_FIELDS[:-1])} or {_TEXT_FIELDS[-1]}"
_TABLE = Layout(
    {"text": _TEXT_FIELDS, "id": [name.replace("_", "") for name in _ID_FIELDS]},
    required=1,
    holds={"text": lambda cell: " " in cell},
    clean=str,
)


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


def text_table(file: CorpusFile, lines: Lines) -> Table:
    return find_table(str(file), text_readings(lines, str(file)), _TABLE)


def workbook_table(file: CorpusFile) -> Table:
    with file.open_seekable() as stream:
        if stream.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
            raise UserError(f"{file}: too large for a workbook. Save it as CSV.")
        return find_table(str(file), sheet_readings(stream, str(file)), _TABLE)


def table_records(table: Table) -> Iterator[tuple[int, dict[str, Any]]]:
    if not table.header:
        raise table.error(1, f"there is no header; {_NO_TEXT}.")
    for line, cells, short in table:
        if short:
            raise table.error(line, "fewer columns than the header has.")
        yield line, cells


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
