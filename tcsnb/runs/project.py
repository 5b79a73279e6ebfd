"""What the runner is told about the project whose notebooks it runs."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError
from tcsnb.store.snapshot import Snapshot, plain_files


@dataclass(frozen=True)
class Input:
    """Something outside the plan that a parameter names."""

    value: str  # what the notebook is given
    identity: str  # what decides the result: contents, never a path
    shown: str  # what manifests and reports say
    downloads: Sequence[str] = ()  # what is not on this machine yet
    prepare: Callable[[], object] = lambda: None  # downloads and checks it
    prefetch: Callable[[], object] = lambda: None  # what a run with a network would fetch itself
    streamed: bool = False  # read over the network as the run goes
    snapshot: Snapshot | None = None  # of the user's own files, which may change under a plan
    declared: bool = True  # by its parameter's type. A plain `str` may name a place to write.


InputCheck = Callable[[str, Path], Input]  # a value, and the folder that its paths start from


@dataclass(frozen=True)
class Cost:
    seconds: float
    disk: float  # bytes


@dataclass(frozen=True)
class Project:
    notebooks: Path
    plans: Path
    stage_versions: Mapping[str, int] = field(default_factory=dict)  # by the notebook's stage
    checks: Mapping[str, InputCheck] = field(default_factory=dict)  # by the parameter's type
    # A guess from a stage and its parameters, whose `model` is the first of its chain of runs
    cost: Callable[[str | None, dict[str, Any]], Cost | None] = lambda stage, parameters: None


def local_input(value: str, base: Path) -> Input:
    """A file or folder, known by its contents."""
    path = (base / Path(value).expanduser()).resolve()
    if not value or not path.exists():
        raise UserError(f"no such file or folder: {path if value else repr(value)}.")
    snapshot = Snapshot.take(path, plain_files)
    return Input(str(path), snapshot.digest, path.name, snapshot=snapshot)


def named_in_text(value: str, base: Path) -> Input | None:
    """The file or folder that a plain `str` names. A bare word, such as train, names no folder."""
    # os.path, unlike Path, takes any text: too long, or with a NUL.
    path = base / (os.path.expanduser(value) if value.startswith("~/") else value)  # noqa: PTH111
    is_path = re.search(r"[/\\]", value) and re.search(r"\w", value)
    if os.path.isfile(path) or (is_path and os.path.isdir(path)):  # noqa: PTH112, PTH113
        return replace(local_input(value, base), declared=False)
    return None


def output_path(value: str, base: Path) -> Input:
    """A place to write, known by its path as the user wrote it."""
    return Input(value and str((base / Path(value).expanduser()).resolve()), value, value)
