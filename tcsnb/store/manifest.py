"""A run's manifest. It is written last, so a run that has one is finished."""

import platform
import subprocess
from collections.abc import Collection
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from tcsnb import __version__
from tcsnb.errors import UserError
from tcsnb.store import run as files
from tcsnb.store.atomic import MODEL_FILES, empty, free_name, read_json, write_json
from tcsnb.store.run import KEPT, LOCK, MANIFEST

FORMAT_VERSION = 1
_PACKAGES = ("torch", "transformers", "accelerate", "peft", "spacy", "numpy", "papermill")
_BOOKKEEPING = (MANIFEST, KEPT, LOCK, files.INPUT_CHANGED, *files.SPENT, ".*.partial", ".*.removed")
# What tcsnb writes under a name of its own, for a run that has no list of its files.
_OWN_NAMES = (
    *(files.LOG, files.NOTEBOOK, files.METRICS, files.FAILURE, files.PROGRESS),
    *(files.TUPLES, files.HELD_OUT, f"{files.FOLDS}/[0-9]*.json", "*/.*.partial*"),
    *(prefix + name for prefix in ("", files.HELD_OUT_PREFIX) for name in files.ANSWERS),
    *(f"{model}/{name}" for model in (files.MODEL, f"{files.EPOCHS}/*") for name in MODEL_FILES),
)


def read_manifest(folder: Path) -> dict[str, Any] | None:
    """None if the run has not finished."""
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        manifest = read_json(path)
        version = manifest["format_version"]
    except (ValueError, KeyError, TypeError):
        raise UserError(f"{path} is damaged. Delete {folder} to have the run done again.") from None
    if version > FORMAT_VERSION:
        raise UserError(f"{path} has format {version}, from a newer tcsnb. Upgrade to read it.")
    return manifest


def member_paths(folder: Path) -> list[Path]:
    """The runs and files of which a finished ensemble was made. Other runs have none."""
    manifest = read_manifest(folder)
    given = manifest["parameters"] if manifest else {}
    members = given["members"] if {"members", "method", "ties"} <= given.keys() else []
    runs = folder.resolve().parent
    return [runs / each["run"] if isinstance(each, dict) else Path(each) for each in members]


def write_manifest(folder: Path, entries: dict[str, Any]) -> None:
    versions = {"tcsnb": __version__, "python": platform.python_version()}
    versions |= {name: metadata.version(name) for name in _PACKAGES}
    write_json(
        folder / MANIFEST, {"format_version": FORMAT_VERSION, **entries, "versions": versions}
    )


def result_files(folder: Path) -> set[str]:
    """The files in a run's folder, at any depth, but for its bookkeeping and what was set aside."""
    paths = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    names = (path.relative_to(folder) for path in paths)
    return {
        name.as_posix()
        for name in names
        if not any(fnmatchcase(name.parts[0], pattern) for pattern in _BOOKKEEPING)
    }


def added_files(folder: Path) -> set[str]:
    """Those that the run cannot be shown to have written."""
    found = result_files(folder)
    with suppress(UserError):
        if written := (read_manifest(folder) or {}).get("files"):
            return found - set(written)
    if (saved := folder / files.SAVED).exists():
        found -= set(saved.read_text(encoding="utf-8", errors="replace").splitlines())
    return {name for name in found if not any(fnmatchcase(name, own) for own in _OWN_NAMES)}


def set_aside(folder: Path, names: Collection[str]) -> None:
    """Move to `kept` what was added under these of the folder's entries, which are about to go."""
    for name in added_files(folder):
        if name.partition("/")[0] in names:
            (kept := folder / KEPT / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).rename(free_name(kept))


def reset_run(folder: Path, keep: Collection[str] = ()) -> None:
    """Empty a run's folder for a new attempt. What was added to it is set aside."""
    set_aside(folder, {path.name for path in folder.iterdir()} - set(keep))
    (folder / MANIFEST).unlink(missing_ok=True)
    empty(folder, keep={LOCK, KEPT, *keep})


@cache
def source_commit() -> str | None:
    """The commit of the checkout that tcsnb runs from, if it runs from one."""
    checkout = Path(__file__).parents[2]
    if not (checkout / ".git").exists():
        return None
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return subprocess.run(command, cwd=checkout, capture_output=True, text=True).stdout.strip()
    except OSError:
        return None
