"""The file of mined tuples, as Parquet or JSON Lines."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from tcsnb.store.atomic import atomic

FORMAT_VERSION = 1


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


COLUMNS = TemporalTuple._fields
_SCHEMA = pa.schema(
    [(name, pa.int32() if name == "verb_start" else pa.string()) for name in COLUMNS],
    metadata={"format_version": str(FORMAT_VERSION)},
)


@contextmanager
def write_tuples(path: Path) -> Iterator[Callable[[Sequence[TemporalTuple]], None]]:
    """Yield a function that appends tuples. `path` appears only if the block succeeds."""
    with atomic(path) as scratch, pq.ParquetWriter(scratch, _SCHEMA, compression="zstd") as writer:
        yield lambda rows: writer.write_table(
            pa.Table.from_pylist([r._asdict() for r in rows], _SCHEMA)
        )
