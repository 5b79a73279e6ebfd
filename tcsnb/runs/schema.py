"""What one plan file may hold."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from tcsnb.errors import UserError, suggest
from tcsnb.runs.resources import Resources
from tcsnb.runs.yaml_text import Lines, parse_yaml
from tcsnb.store.text import read_text

FORMAT_VERSION = 1
MAX_PLAN_BYTES = 2**18
_NAME = r"^\w[\w-]{0,63}$"
Name = Annotated[str, Field(pattern=_NAME)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Changes(_Strict):
    parameters: dict[str, Any] = {}
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = {}


class StepSpec(Changes):
    notebook: str | None = None  # a step of the extended plan has one already
    same_as: str | None = None  # another plan, whose step of this name it is
    label: str | None = None
    published: dict[str, float] = {}
    slurm: Resources = Resources()


class ProfileSpec(Changes):
    description: str = ""
    only: list[str] | None = None
    steps: dict[str, Changes] = {}


class Column(_Strict):
    metric: str  # a key of metrics.json; dots go into nested ones
    label: str | None = None
    percent: bool = False
    digits: Annotated[int, Field(ge=0, le=10)] | None = None


class PlanSpec(Changes):
    format_version: int = FORMAT_VERSION
    extend: str | None = None
    title: str | None = None
    description: str | None = None
    steps: dict[Name, StepSpec] = {}
    profiles: dict[Name, ProfileSpec] = {}
    columns: list[Column] | None = None
    slurm: Resources = Resources()


_SPECS = (StepSpec, ProfileSpec, Column, PlanSpec, Resources)
_KEYS = {key for spec in _SPECS for key in spec.model_fields}
Spec = TypeVar("Spec", bound=BaseModel)


@dataclass(frozen=True)
class PlanFile:
    path: Path
    spec: PlanSpec
    lines: Lines

    def place(self, *keys: str | int) -> str:
        return _place(self.path, self.lines, keys)


def read_plan_file(path: Path) -> PlanFile:
    content, lines = parse_yaml(read_text(path, MAX_PLAN_BYTES), str(path))
    if not isinstance(content, dict):
        raise UserError(f"{path}: a plan is a mapping, with `steps` or `extend`.")
    if str(content.get("format_version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise UserError(
            f"{_place(path, lines, ('format_version',))}: this tcsnb reads plans of format "
            f"{FORMAT_VERSION}. Upgrade it to read later ones."
        )
    return PlanFile(path, _validate(PlanSpec, content, path, lines), lines)


def read_site_file(path: Path | None) -> Resources:
    """It holds what a plan has under `slurm`."""
    if path is None:
        return Resources()
    content, lines = parse_yaml(read_text(path, MAX_PLAN_BYTES), str(path))
    return _validate(Resources, content or {}, path, lines)


def _validate(spec: type[Spec], content: Any, path: Path, lines: Lines) -> Spec:
    try:
        return spec.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        keys = tuple(key for key in problem["loc"] if key != "[key]")
        last = str(keys[-1]) if keys else ""
        cause = {
            "extra_forbidden": f"unknown key.{suggest(last, _KEYS - {last})}",
            "string_pattern_mismatch": "a name has up to 64 letters, digits, _ and -."
            if problem.get("ctx", {}).get("pattern") == _NAME
            else "write a size such as 16G."
            if last == "memory"
            else "expected a plain name or value, on one line.",
            "model_type": "expected a mapping.",
        }.get(problem["type"], f"{problem['msg'].removeprefix('Value error, ')}.")
        raise UserError(f"{_place(path, lines, keys)}: {cause}") from None


def _place(path: Path, lines: Lines, keys: tuple[str | int, ...]) -> str:
    line = next(lines[keys[:size]] for size in range(len(keys), -1, -1) if keys[:size] in lines)
    return f"{path}, line {line} ({'.'.join(map(str, keys))})"
