"""A run's folder, as the notebook that fills it sees it."""

import json
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tcsnb.store.atomic import atomic, read_json, saving, write_json, write_text
from tcsnb.store.progress import ProgressLines

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

DEFAULT_OUT = Path("papermill_runs", "out")
RUNS, PLANS, REPORTS, SLURM, INTERACTIVE = "runs", "plans", "reports", "slurm", "interactive"
EXPORT_INDEX, REPORT_INDEX = "index.json", ".index.json"

CHECKPOINT = "checkpoint.pt"
CLASSES = "classes.txt"  # in an export: the predictions of a task that has no predictions.txt
FACTS = "facts.json"
FAILURE = "failure.json"
FIGURES = "figures"
HELD_OUT_PREFIX = "held_out_"  # of the files that cross-validation writes
KEPT = "kept"  # what a user had put in a run that was then done again
INPUT_CHANGED = ".input_changed"  # under this attempt, so nothing of it may be resumed
LOCK = ".lock"
LOG = "log.txt"
MAIN_TABLE = "results.json"  # in an export
MANIFEST = "manifest.json"
METRICS = "metrics.json"
MODEL = "model"
NOTEBOOK = "notebook.ipynb"
PREDICTIONS = "predictions.txt"
PROBABILITIES = "probabilities.txt"
PROGRESS = "progress.txt"
RECORDS = "predictions.jsonl"
SAVE_NOW = "checkpoint.request"
SCRATCH = ".scratch"  # removed when the run finishes
SHARED = "shared_rows.jsonl"  # test rows that were left out, as they are training rows too
TABLES = "tables"
TUPLES, HELD_OUT = "tuples.parquet", "held_out.parquet"
ANSWERS = (RECORDS, PREDICTIONS, PROBABILITIES, SHARED)
EPOCHS = "epochs"
FOLDS = "folds"
RESUMED_FROM = (CHECKPOINT, EPOCHS, FOLDS, MODEL)  # all else goes when a run starts again
SPENT = (FACTS, CHECKPOINT, SAVE_NOW, SCRATCH)  # these go when it finishes
SAVED = f"{SCRATCH}/saved.txt"  # until then, the files whose names its notebook chose


class Run:
    """Saves a notebook's results in `folder`; if that is empty, in a new one."""

    def __init__(self, folder: str | Path = "") -> None:
        if not folder:
            parent = DEFAULT_OUT / INTERACTIVE
            parent.mkdir(parents=True, exist_ok=True)
            folder = tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M-"), dir=parent)
        self.folder = Path(folder).resolve()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.model, self.scratch = self.folder / MODEL, self.folder / SCRATCH
        self.progress = ProgressLines(self.folder / PROGRESS)
        self.planned = self.folder.parent.name == RUNS  # a plan started it
        # Someone who runs a cell again by hand wants a fresh start.
        self.checkpoint = (
            self.folder / CHECKPOINT if self.folder.parent.name != INTERACTIVE else None
        )

    def save_metrics(self, **metrics: Any) -> None:
        """Add to `metrics.json`. A report shows its `caveats` and `intervals` with the scores."""
        self._update(METRICS, metrics)

    def record(self, **facts: Any) -> None:
        """Add to the manifest what only the notebook knows, such as the device that it chose."""
        self._update(FACTS, facts)

    def save_text(self, name: str, text: str) -> None:
        write_text(self._claim(name), text)

    def save_predictions(self, rows: Iterable[dict[str, Any]], prefix: str = "") -> None:
        self.save_text(prefix + RECORDS, "".join(f"{json.dumps(row)}\n" for row in rows))

    def model_after(self, epoch: int, epochs: int) -> Path:
        """Where an epoch's model goes. The last epoch's is the run's model."""
        return self.model if epoch == epochs else self.folder / EPOCHS / str(epoch)

    def save_table(
        self,
        name: str,
        table: "DataFrame",
        *,
        title: str = "",
        notes: Sequence[str] = (),
        numbers: "DataFrame | None" = None,
    ) -> None:
        """Keep a small table for the report. Its index is left out.

        `notes` stand in place of the run's caveats, and `numbers` in place of the table in a CSV.
        """
        extras = {"title": title, "notes": list(notes), "numbers": _cells(numbers)}
        given = {key: value for key, value in extras.items() if value}
        write_json(self._claim(f"{TABLES}/{name}.json"), _cells(table) | given)

    def save_figure(self, name: str, figure: "Figure") -> None:
        """Keep a figure for the report, as PDF and SVG, and its numbers as CSV if it has them."""
        for kind in ("pdf", "svg"):
            with atomic(self._claim(f"{FIGURES}/{name}.{kind}")) as scratch:
                figure.savefig(scratch, format=kind)
        if numbers := getattr(figure, "numbers", ""):
            self.save_text(f"{FIGURES}/{name}.csv", f"\ufeff{numbers}")  # for Excel

    def _claim(self, name: str) -> Path:
        """A file's path, noted so that a later attempt can tell it from a user's."""
        with saving(self.folder / name):
            self.scratch.mkdir(parents=True, exist_ok=True)
            with (self.folder / SAVED).open("a", encoding="utf-8") as saved:
                print(name, file=saved)
        return self.folder / name

    def _update(self, name: str, entries: dict[str, Any]) -> None:
        path = self.folder / name
        write_json(path, (read_json(path) if path.exists() else {}) | entries)


def read_records(folder: Path, prefix: str = "") -> list[dict[str, Any]] | None:
    """What a run saved with `save_predictions`, if anything."""
    path = folder / (prefix + RECORDS)
    return [*map(json.loads, path.read_bytes().splitlines())] if path.exists() else None


def _cells(table: "DataFrame | None") -> dict[str, Any]:
    return {} if table is None else json.loads(table.to_json(orient="split", index=False))


def inherited_caveats(*sources: str | None) -> list[str]:
    """The caveats of those `sources` that are runs. They hold for what is made from them too."""
    folders = [Path(source) for source in sources if source]
    files = [(folder.parent if folder.name == MODEL else folder) / METRICS for folder in folders]
    caveats = (read_json(file).get("caveats", []) for file in files if file.is_file())
    return list(dict.fromkeys(caveat for listed in caveats for caveat in listed))
