"""What an output folder holds, and which of its weights can go."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from tcsnb.errors import UserError
from tcsnb.runs.last_run import PlanRecord, kept_weights, plan_records
from tcsnb.runs.plan import KEEP_MODEL
from tcsnb.store import run as files
from tcsnb.store.atomic import remove, write_json
from tcsnb.store.manifest import read_manifest, set_aside
from tcsnb.store.snapshot import model_base

_WEIGHTS = (files.MODEL, files.EPOCHS, files.CHECKPOINT, files.SCRATCH)


@dataclass(frozen=True)
class StoredRun:
    folder: Path
    name: str  # PLAN/STEP
    state: str  # finished, running, failed or unfinished
    size: int  # bytes
    weights: int  # those of them in models and checkpoints
    needed: bool  # whether a plan needs the weights


def stored_runs(out: Path) -> list[StoredRun]:
    if not (out / files.RUNS).is_dir():
        raise UserError(f"{out} holds no runs. Name the folder with --out.")
    folders = sorted(path for path in (out / files.RUNS).resolve().iterdir() if path.is_dir())
    records = plan_records(out)
    states = {folder.name: _state(folder) for folder in folders}
    needed = _needed(out, folders, records, states)
    names = {id: f"{plan.plan}/{name}" for plan in records for name, id in plan.runs.items()}
    found = [
        StoredRun(
            folder,
            names.get(folder.name) or _own_name(folder),
            states[folder.name],
            _size(folder),
            sum(_size(folder / name) for name in _WEIGHTS),
            folder.name in needed,
        )
        for folder in folders
    ]
    return sorted(found, key=lambda run: run.name)


def remove_weights(run: StoredRun) -> bool:
    """False if the run has started since it was listed. A finished run stays finished."""
    try:
        with FileLock(run.folder / files.LOCK, timeout=0):
            if (manifest := read_manifest(run.folder)) and KEEP_MODEL in manifest["parameters"]:
                manifest["parameters"][KEEP_MODEL] = False  # a plan that wants them trains again
                write_json(run.folder / files.MANIFEST, manifest)
            set_aside(run.folder, _WEIGHTS)
            for path in (run.folder / name for name in _WEIGHTS):
                if path.exists():  # renamed first, so that half a model never looks whole
                    remove(path.replace(path.with_name(f".{path.name}.removed")))
    except Timeout:
        return False
    return True


def _needed(
    out: Path, folders: list[Path], records: list[PlanRecord], states: dict[str, str]
) -> set[str]:
    needed = {id for id, state in states.items() if state == "running"}
    for needs in (needs for record in records for needs in record.needs.values()):
        needed.update(kept_weights(needs, out), needs.get("inputs", []))
        for id, sources in needs["starts_from"].items():
            if states.get(id) != "finished":  # its own checkpoint, and the weights it starts from
                needed.update([id, *sources])
    for folder in [folder for folder in folders if folder.name in needed]:
        needed.update(_bases(folder))
    return needed


def _bases(folder: Path) -> Iterator[str]:
    """The runs without which this one's adapter or tagger cannot be loaded."""
    model = folder / files.MODEL
    while base := model_base(model):
        yield from Path(base).parts[-3:]  # the run, its model or one of its epochs
        model = Path(base, files.MODEL) if Path(base, files.MODEL).is_dir() else Path(base)


def _state(folder: Path) -> str:
    if (folder / files.MANIFEST).exists():
        return "finished"
    try:
        with FileLock(folder / files.LOCK, timeout=0):
            return "failed" if (folder / files.FAILURE).exists() else "unfinished"
    except Timeout:
        return "running"


def _own_name(folder: Path) -> str:
    manifest = read_manifest(folder)
    return f"{manifest['plan']}/{manifest['step']} (earlier)" if manifest else "(earlier)"


def _size(path: Path) -> int:
    try:
        return sum(map(_size, path.iterdir())) if path.is_dir() else path.stat().st_size
    except FileNotFoundError:  # a run under way renames its files
        return 0
