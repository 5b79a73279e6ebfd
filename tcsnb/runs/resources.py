"""What a run asks of a cluster: the site file's word, then the plan's, then the step's."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, field_validator

SITE_FILE = "TCSNB_SLURM"  # the environment variable that names it
_OneLine = Annotated[str, Field(pattern=r"^[^\x00-\x1f]+$")]
_Flag = Annotated[str, Field(pattern=r"^[a-z][a-z_-]*$")]
_OURS = {"job-name", "dependency", "output", "error", "signal", "array", "time"}
_CLOCK = re.compile(r"(?:(\d{1,3})-)?(\d{1,4}):([0-5]\d):[0-5]\d")


class Resources(BaseModel):
    model_config = ConfigDict(extra="forbid")

    partition: _OneLine | None = None
    account: _OneLine | None = None
    time: Annotated[int, Field(ge=3)] = 240  # minutes; the last one and a half go to saving
    memory: Annotated[str, Field(pattern=r"^\d+[KMGT]?$")] | None = None
    cpus: PositiveInt = 2
    gpus: NonNegativeInt = 0
    timeouts: NonNegativeInt = 10  # how often a job may run out of time and go on
    offline: bool = True
    options: dict[_Flag, _OneLine] = {}  # further flags of sbatch

    @field_validator("time", mode="before")
    @classmethod
    def _as_minutes(cls, value: Any) -> Any:
        if isinstance(value, str) and not value.isdigit():
            if not (parts := _CLOCK.fullmatch(value)):
                raise ValueError("write minutes, HH:MM:SS or D-HH:MM:SS")
            days, hours, minutes = map(int, parts.groups("0"))
            return (24 * days + hours) * 60 + minutes
        return value

    @field_validator("options")
    @classmethod
    def _leave_ours(cls, options: dict[str, str]) -> dict[str, str]:
        if taken := _OURS & {flag.replace("_", "-") for flag in options}:
            raise ValueError(f"tcsnb sets --{min(taken)} itself")
        return options

    def __str__(self) -> str:
        asked = self.model_dump(exclude_none=True, exclude={"timeouts", "offline", "options"})
        asked |= {"time": f"{self.time} min"} | self.options
        return ", ".join(f"{name} {value}" for name, value in asked.items())

    def overlaid(self, later: "Resources") -> "Resources":
        """With whatever `later` states in place of our own."""
        stated = self.model_dump(exclude_unset=True) | later.model_dump(exclude_unset=True)
        return Resources.model_validate(stated | {"options": self.options | later.options})


def site_file() -> Path | None:
    if named := os.environ.get(SITE_FILE):
        return Path(named).expanduser()
    usual = Path.home() / ".config" / "tcsnb" / "slurm.yaml"
    return usual if usual.exists() else None
