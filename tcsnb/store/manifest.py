"""A run's manifest. It is written last, so a run that has one is finished."""

import platform
import subprocess
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from tcsnb import __version__
from tcsnb.errors import UserError
from tcsnb.store.atomic import empty, free_name, read_json, write_json
from tcsnb.store.run import KEPT, LOCK, MANIFEST

FORMAT_VERSION = 1
_PACKAGES = ("torch", "transformers", "accelerate", "peft", "spacy", "numpy", "papermill")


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


def reset_run(folder: Path, keep: Collection[str] = ()) -> None:
    """Empty a run's folder for a new attempt. What was added to a finished run is set aside."""
    with suppress(UserError):
        if written := (read_manifest(folder) or {}).get("files"):
            for path in list(folder.iterdir()):
                if path.name not in {*written, MANIFEST, KEPT} and not path.name.startswith("."):
                    (folder / KEPT).mkdir(exist_ok=True)
                    path.rename(free_name(folder / KEPT / path.name))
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
