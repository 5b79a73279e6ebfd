"""Joining shards into a file that does not depend on how the corpus was cut."""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import groupby, islice
from pathlib import Path

from tcsnb.data.tuples import TemporalTuple, iter_tuples, tuple_file, write_tuples
from tcsnb.errors import UserError
from tcsnb.mining.pipeline import MiningSummary, Shard, counts_by_dimension
from tcsnb.mining.rules import Label
from tcsnb.mining.selection import content_hash
from tcsnb.store.atomic import read_json
from tcsnb.store.progress import Progress, no_progress
from tcsnb.store.run import METRICS

_BATCH = 10_000
_SUMMED = ("documents", "sentences", "too_long", "parsed", "excluded")


def merge_tuples(
    sources: Sequence[str], output: Path, quota: int | None = None, progress: Progress = no_progress
) -> MiningSummary:
    """Write the tuples of some files or runs in the order of their content hashes.

    Of duplicates, the first by the alphabet is kept, and of each label the first `quota`.
    """
    started, reports = time.perf_counter(), _reports(sources)
    kept: Counter[Label] = Counter()
    duplicates = sum(report.get("duplicates", 0) for report in reports)

    def select(database: sqlite3.Connection) -> Iterator[TemporalTuple]:
        nonlocal duplicates
        in_order = database.execute("SELECT hash, row FROM tuples ORDER BY hash, row")
        for _, same in groupby(in_order, key=lambda entry: entry[0]):
            first, *others = same
            row = TemporalTuple(*json.loads(first[1]))
            duplicates += len(others)
            if kept[label := Label(row.dimension, row.value)] != quota:
                kept[label] += 1
                yield row

    # An unnamed database lives in a temporary file, and sorts there.
    with closing(sqlite3.connect("")) as database, write_tuples(output) as write:
        database.execute("CREATE TABLE tuples (hash INTEGER, row TEXT)")
        for done, source in enumerate(sources):
            progress("shards read", done, len(sources))
            for tuples in iter_tuples(tuple_file(source), _BATCH):
                rows = map(TemporalTuple._make, tuples.to_numpy().tolist())
                entries = ((content_hash(row), json.dumps(row)) for row in rows)
                database.executemany("INSERT INTO tuples VALUES (?, ?)", entries)
        selected = select(database)
        while batch := list(islice(selected, _BATCH)):
            write(batch)
    return MiningSummary(
        **{name: sum(report.get(name, 0) for report in reports) for name in _SUMMED},
        tuples=kept.total(),
        duplicates=duplicates,
        seconds=time.perf_counter() - started,
        counts=counts_by_dimension(kept),
        skipped_files=(),
    )


def _reports(sources: Sequence[str]) -> list[dict]:
    """The metrics of those that are runs. A forgotten shard would lose its text unnoticed."""
    files = (Path(source).expanduser() / METRICS for source in sources)
    reports = [read_json(file) for file in files if file.is_file()]
    shards = {Shard(*report["shard"]) for report in reports if report.get("shard")}
    for count in {shard.count_in_all for shard in shards}:
        if missing := [number for number in range(count) if (number, count) not in shards]:
            raise UserError(
                f"Shard {missing[0]} of {count} is missing. Sweep `shard` from 0 to {count - 1}."
            )
    return reports
