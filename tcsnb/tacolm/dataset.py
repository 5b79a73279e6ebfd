"""A tuple file that is too large to hold: choose by its index, and read the chosen as needed."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from tcsnb.data.tuples import TemporalTuple, iter_tuples
from tcsnb.errors import UserError
from tcsnb.temporal.dimensions import DIMENSIONS

_BATCH = 10_000
_LABELS = {
    "dimension": pd.CategoricalDtype(sorted(DIMENSIONS)),
    "value": pd.CategoricalDtype(sorted({v for each in DIMENSIONS.values() for v in each.labels})),
}


def index_tuples(path: Path) -> pd.DataFrame:
    """For each tuple, its `dimension` and `value`, and hashes of its `document` and `sentence`."""
    parts = [
        tuples[[*_LABELS]]
        .astype(_LABELS)
        .assign(document=_hashes(tuples.document), sentence=_hashes(tuples.sentence))
        for tuples in iter_tuples(path, _BATCH)
    ]
    if not parts:
        raise UserError(f"{path} holds no tuples. The corpus may be too small.")
    return pd.concat(parts, ignore_index=True)


def take_tuples(path: Path, chosen: pd.DataFrame) -> pd.DataFrame:
    """The tuples behind some rows of the file's index, in the file's order."""
    return pd.concat(_chosen_tuples(path, chosen), ignore_index=True)


class TupleDataset:
    """The tuples behind rows of a file's index, copied to `scratch` to be read one by one."""

    def __init__(self, path: Path, chosen: pd.DataFrame, scratch: Path) -> None:
        self.labels = chosen[[*_LABELS]]
        self._file = scratch / "tuples.jsonl"
        scratch.mkdir(parents=True, exist_ok=True)
        self._starts = np.empty(len(chosen), np.int64)
        places = iter(np.argsort(chosen.index))
        with self._file.open("wb") as file:
            for tuples in _chosen_tuples(path, chosen):
                for row in tuples.to_numpy().tolist():
                    self._starts[next(places)] = file.tell()
                    file.write(json.dumps(row).encode() + b"\n")

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, place: int) -> TemporalTuple:
        with self._file.open("rb") as file:  # not kept open, so that other processes can share it
            file.seek(self._starts[place])
            return TemporalTuple(*json.loads(file.readline()))


def _chosen_tuples(path: Path, chosen: pd.DataFrame) -> Iterator[pd.DataFrame]:
    rows, start = np.sort(chosen.index), 0
    for tuples in iter_tuples(path, _BATCH):
        first, last = np.searchsorted(rows, [start, start + len(tuples)])
        yield tuples.iloc[rows[first:last] - start]
        start += len(tuples)


def _hashes(texts: pd.Series) -> pd.Series:
    return pd.util.hash_pandas_object(texts, index=False)
