"""The tuples behind a notebook's `tuples` parameter, which may name the sample or `labelled`."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from tcsnb.data.corpus import SAMPLE
from tcsnb.data.labelled_events import LABELLED_NAME, read_likeliest_labels
from tcsnb.data.sources import sample_caveats
from tcsnb.data.tuples import TemporalTuple, open_tuples, tuple_file, write_tuples
from tcsnb.mining.pipeline import mine
from tcsnb.mining.stated import find_stated_times
from tcsnb.store.run import HELD_OUT, TUPLES, inherited_caveats
from tcsnb.tacolm.dataset import index_tuples, take_tuples
from tcsnb.tacolm.splits import HELD_OUT_PER_LABEL, hold_out

_LABELLED_CAVEAT = "On model-written, model-labelled events: not a benchmark result."


def find_tuples(source: str, scratch: Path) -> Path:
    """The file of a path or of a run. Those of `sample` and `labelled` are made in `scratch`."""
    if source == LABELLED_NAME:
        with write_tuples(file := scratch / f"{LABELLED_NAME}.parquet") as append:
            append([*_labelled_tuples()])
        return file
    if source != SAMPLE:
        return tuple_file(source)
    mine([SAMPLE], scratch / TUPLES, workers=1)
    return scratch / TUPLES


def held_out_tuples(source: str, scratch: Path) -> pd.DataFrame:
    """What a pretraining run held out, or would hold out. The sample is too small to split."""
    if Path(source, HELD_OUT).exists():
        return open_tuples(source, HELD_OUT)
    file = find_tuples(source, scratch)
    if source == SAMPLE:
        return open_tuples(file)
    return take_tuples(file, hold_out(index_tuples(file), HELD_OUT_PER_LABEL)[1])


def tuple_caveats(source: str, model: str | None = None) -> list[str]:
    """What a result on these tuples, by this model, has to say about itself."""
    own = [_LABELLED_CAVEAT] if source == LABELLED_NAME else sample_caveats(source)
    return list(dict.fromkeys(own + inherited_caveats(source, model)))


def _labelled_tuples() -> Iterator[TemporalTuple]:
    """Without the sentences that state a time, as a mined event has lost its own."""
    for event, values in read_likeliest_labels():
        text = event.text
        for label in () if find_stated_times(text) else values.items():
            yield TemporalTuple(text, text, "", "", text, event.word, event.start, "", "", *label)
