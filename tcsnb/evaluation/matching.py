"""Which gold row each prediction is for."""

import json
from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from pathlib import Path

from tcsnb.data.mctaco import COLUMNS, PREDICTED, Candidate, parse_predictions, read_predictions
from tcsnb.data.sources import locate
from tcsnb.data.table import Row, open_table, tidy
from tcsnb.errors import UserError
from tcsnb.store.manifest import member_paths
from tcsnb.store.run import METRICS, PREDICTIONS, PROBABILITIES, SHARED, read_records

_ASKED = COLUMNS[:3]


def match_predictions(
    gold: Sequence[Candidate], source: str | Path
) -> tuple[Sequence[Candidate], list[bool]]:
    """The gold rows that are to be scored, and the prediction for each."""
    path = run_or_file(Path(source).expanduser())
    if not path.is_dir():
        path = locate(source)
        rows = in_order_of(gold, list(open_table(path, PREDICTED)), path)
        return gold, parse_predictions(path, rows, len(gold))
    if (records := read_records(path)) is None:
        return gold, read_predictions(path, len(gold))
    said = read_predictions(path, len(records))
    if not (unseen := without_shared(gold, [path])):
        raise UserError(f"{path} was trained on all of the gold rows.")
    return unseen, [said[place] for place in _places(unseen, records, path)]


def run_or_file(path: Path) -> Path:
    """For a run's own file, the run: it knows which rows the file answers."""
    in_run = path.name in (PREDICTIONS, PROBABILITIES) and (path.parent / METRICS).exists()
    return path.parent if in_run else path


def in_order_of(gold: Sequence[Candidate], rows: list[Row], path: Path) -> list[Row]:
    """A file of predictions that does not say what was asked is in the gold's order already."""
    if not rows or not rows[0].cells.keys() >= {*_ASKED}:
        return rows
    return [rows[place] for place in _places(gold, [row.cells for row in rows], path)]


def without_shared(rows: Sequence[Candidate], sources: Sequence[str | Path]) -> Sequence[Candidate]:
    """Less the rows that one of these runs, or a member of one, left out as training rows."""
    for source in sources:
        if not (folder := run_or_file(Path(source).expanduser())).is_dir():
            continue
        if (file := folder / SHARED).exists():
            shared = {_asked(json.loads(line)) for line in file.read_bytes().splitlines()}
            rows = [row for row in rows if _asked(vars(row)) not in shared]
        rows = without_shared(rows, member_paths(folder))
    return rows


def _places(
    gold: Sequence[Candidate], answered: Sequence[Mapping[str, str]], source: Path
) -> list[int]:
    """Where each gold row is among those answered. Rows that are alike keep their order."""
    places: defaultdict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for place, cells in enumerate(answered):
        places[_asked(cells)].append(place)
    asked = [_asked(vars(row)) for row in gold]
    if missing := [row for row in asked if row not in places]:
        raise UserError(
            f"{source} has no answer for {len(missing):,} of the {len(gold):,} gold rows, such as "
            f"{' '.join(missing[0])[:200]!r}. Give the gold file that it answered, or have these "
            "rows answered with `tcsnb answer`."
        )
    return [left.popleft() if len(left) > 1 else left[0] for left in map(places.__getitem__, asked)]


def _asked(cells: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(" ".join(tidy(cells.get(name, "")).split()) for name in _ASKED)
