"""The tuples behind a notebook's `tuples` parameter, which may name the sample."""

from pathlib import Path

import pandas as pd

from tcsnb.data.corpus import SAMPLE
from tcsnb.data.tuples import open_tuples, tuple_file
from tcsnb.mining.pipeline import mine
from tcsnb.store.run import HELD_OUT, TUPLES
from tcsnb.tacolm.dataset import index_tuples, take_tuples
from tcsnb.tacolm.splits import HELD_OUT_PER_LABEL, hold_out


def find_tuples(source: str, scratch: Path) -> Path:
    """The file of a path or of a run. The sample is mined into the folder `scratch` first."""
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
