"""The file of mined tuples, as Parquet or JSON Lines."""

import json
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from tcsnb.data.corpus.files import find_files
from tcsnb.data.corpus.records import json_records
from tcsnb.errors import UserError
from tcsnb.store.atomic import atomic
from tcsnb.store.run import TUPLES
from tcsnb.temporal.dimensions import DIMENSIONS

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
_VERSION = "format_version"
_BATCH = 50_000


class TemporalTuple(NamedTuple):
    document: str
    sentence: str
    previous: str
    next: str
    event: str  # the sentence less the argument
    verb: str
    verb_start: int  # the character offset of the verb in `event`
    argument: str
    phrase: str  # for hierarchy, the argument after its keyword; else ""
    dimension: str
    value: str


Append = Callable[[Sequence[TemporalTuple]], None]

COLUMNS = TemporalTuple._fields
_SCHEMA = pa.schema(
    [(name, pa.int32() if name == "verb_start" else pa.string()) for name in COLUMNS],
    metadata={_VERSION: str(FORMAT_VERSION)},
)


def tuple_file(source: str | Path, name_in_run: str = TUPLES) -> Path:
    """`source` is a file, or a run's folder."""
    path = Path(source).expanduser()
    return path / name_in_run if path.is_dir() else path


def open_tuples(source: str | Path, name_in_run: str = TUPLES) -> "pd.DataFrame":
    tuples = read_tuples(tuple_file(source, name_in_run))
    if tuples.empty:
        raise UserError(f"{source} holds no tuples. The corpus may be too small.")
    return tuples


def save_tuples(tuples: "pd.DataFrame", path: Path) -> None:
    with write_tuples(path) as append:
        append([TemporalTuple(*row) for row in tuples.itertuples(index=False)])


@contextmanager
def write_tuples(path: Path) -> Iterator[Append]:
    """Yield a function that appends tuples. `path` appears only if the block succeeds."""
    open_writer = _parquet_writer if _is_parquet(path) else _json_writer
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file for the tuples.")
    if path.exists() and path.stat().st_size and not is_tuple_file(path):
        raise UserError(f"{path} is not a file of tuples that tcsnb wrote. Choose another name.")
    with ExitStack() as stack:
        try:
            append = stack.enter_context(open_writer(stack.enter_context(atomic(path))))
        except OSError as error:
            raise UserError(f"{path} cannot be written: {error.strerror}.") from error
        yield append


def is_tuple_file(path: Path) -> bool:
    """Whether it is laid out as `write_tuples` does it, with no column added."""
    with suppress(OSError, ValueError, TypeError, pa.ArrowException):
        if path.suffix.lower() == ".parquet":
            schema = pq.read_schema(path)
            return tuple(schema.names) == COLUMNS and _VERSION.encode() in (schema.metadata or {})
        if path.suffix.lower() == ".jsonl":
            with path.open("rb") as file:
                return {*json.loads(file.readline(2**20))} == {*COLUMNS, _VERSION}
    return False


def read_tuples(path: Path | str) -> "pd.DataFrame":
    """Every tuple of a file, with the columns of `TemporalTuple`."""
    return pa.concat_tables([_SCHEMA.empty_table(), *_tables(Path(path), _BATCH)]).to_pandas()


def iter_tuples(path: Path | str, batch_size: int = _BATCH) -> Iterator["pd.DataFrame"]:
    """`read_tuples`, at most `batch_size` rows at a time."""
    return (table.to_pandas() for table in _tables(Path(path), batch_size))


@contextmanager
def _parquet_writer(path: Path) -> Iterator[Append]:
    def append(rows: Sequence[TemporalTuple]) -> None:
        if rows:
            writer.write_table(pa.table(list(zip(*rows, strict=True)), schema=_SCHEMA))

    with path.open("wb") as file, pq.ParquetWriter(file, _SCHEMA, compression="zstd") as writer:
        yield append


@contextmanager
def _json_writer(path: Path) -> Iterator[Append]:
    def append(rows: Sequence[TemporalTuple]) -> None:
        # The version is on every row, as a header line would trip other readers of JSON Lines.
        for row in rows:
            record = row._asdict() | {_VERSION: FORMAT_VERSION}
            print(json.dumps(record, ensure_ascii=False), file=file)

    with path.open("w", encoding="utf-8", newline="\n") as file:
        yield append


def _is_parquet(path: Path) -> bool:
    if path.suffix.lower() not in (".parquet", ".jsonl"):
        raise UserError(f"{path}: the name of a tuple file must end in .parquet or .jsonl.")
    return path.suffix.lower() == ".parquet"


def _tables(path: Path, batch_size: int) -> Iterator[pa.Table]:
    read = _parquet_tables if _is_parquet(path) else _json_tables
    if not path.is_file():
        raise UserError(f"{path}: no such file.")
    row = 0
    try:
        for table in read(path, batch_size):
            _check_rows(table, path, row)
            row += len(table)
            yield table
    except (pa.ArrowException, OSError, OverflowError, UnicodeError) as error:
        raise UserError(f"{path} is not a tuple file: {error}") from error


def _parquet_tables(path: Path, batch_size: int) -> Iterator[pa.Table]:
    with pq.ParquetFile(path, pre_buffer=False) as file:  # or it keeps all that it has read
        schema = file.schema_arrow
        version = (schema.metadata or {}).get(_VERSION.encode(), b"1").decode()
        _check_layout(str(path), version, schema.names)
        for batch in file.iter_batches(batch_size, columns=COLUMNS):
            yield pa.Table.from_batches([batch]).select(COLUMNS).cast(_SCHEMA)


def _json_tables(path: Path, batch_size: int) -> Iterator[pa.Table]:
    (file,) = find_files(str(path))
    records = json_records(file, file.whole_lines(file.fragments()))
    while batch := list(islice(records, batch_size)):
        for number, record in batch:
            _check_layout(f"{path}, line {number}", record.get(_VERSION, 1), record)
        yield pa.Table.from_pylist([record for _, record in batch], _SCHEMA)


def _check_layout(place: str, version: Any, columns: Container[str]) -> None:
    if str(version) != str(FORMAT_VERSION):
        raise UserError(
            f"{place}: the tuples have format version {version}, and this tcsnb reads version "
            f"{FORMAT_VERSION}. Upgrade tcsnb, or extract them again."
        )
    if missing := [name for name in COLUMNS if name not in columns]:
        raise UserError(f"{place}: tuples need the columns {', '.join(missing)}.")


def _check_rows(table: pa.Table, path: Path, rows_before: int) -> None:
    def error(index: int, cause: str) -> UserError:
        return UserError(f"{path}, tuple {rows_before + index + 1}: {cause}.")

    for name in COLUMNS:
        if table[name].null_count:
            raise error(table[name].to_pylist().index(None), f"{name} has no value")
    names = ("dimension", "value", "event", "verb", "verb_start")
    rows = zip(*(table[name].to_pylist() for name in names), strict=True)
    for index, (dimension, value, event, verb, verb_start) in enumerate(rows):
        if dimension not in DIMENSIONS:
            raise error(index, f"the dimension {dimension!r} is not one of {', '.join(DIMENSIONS)}")
        if value not in (labels := DIMENSIONS[dimension].labels):
            raise error(index, f"the {dimension} {value!r} is not one of {', '.join(labels)}")
        if verb_start < 0 or not event.startswith(verb, verb_start):
            raise error(index, f"the event does not have {verb!r} at character {verb_start}")
