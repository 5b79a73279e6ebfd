"""One run of a step, with all that the plan has settled about it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tcsnb.runs.plan import Step
from tcsnb.runs.project import Input


@dataclass(eq=False)
class PlannedRun:
    step: Step
    point: dict[str, Any]  # its place in the step's sweep
    name: str = ""  # unique in the plan, and safe in a file name
    id: str = ""
    folder: Path = Path()
    arguments: dict[str, Any] = field(default_factory=dict)  # for the notebook
    shown: dict[str, Any] = field(default_factory=dict)  # the same, with no path of this machine
    identity: dict[str, Any] = field(default_factory=dict)  # what `id` is the digest of
    inputs: list[tuple[str, Input]] = field(default_factory=list)  # with their places in the plan
    upstream: list["PlannedRun"] = field(default_factory=list)
    needs_weights_of: list["PlannedRun"] = field(default_factory=list)
    overrides: list[str] = field(default_factory=list)  # its own, and those upstream
    again: bool = False  # to be done from the start, whatever its folder holds
    caveats: list[str] = field(default_factory=list)  # besides those in its metrics
