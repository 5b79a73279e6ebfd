"""A plan with everything applied: the plans that it extends, its profile, and overrides."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, get_origin

from tcsnb.errors import UserError, located, suggest
from tcsnb.runs.notebooks import ROWS_KIND, Notebook, Parameter, read_notebook
from tcsnb.runs.project import Project
from tcsnb.runs.resources import Resources
from tcsnb.runs.schema import Changes, Column, PlanFile, read_plan_file
from tcsnb.runs.yaml_text import Unquoted, parse_yaml

DEFAULT_PROFILE = "full"
RUN_DIR = "run_dir"
KEEP_MODEL = "keep_model"
SEED = "seed"
_ADDRESS = re.compile(" at 0x[0-9a-f]+")  # in the text of a function
# Parameters that decide how a run is done, and not its result.
NEUTRAL = {RUN_DIR, KEEP_MODEL, "checkpoint_minutes"}
NEUTRAL |= {"device", "threads", "workers", "processes", "gradient_accumulation"}


@dataclass(frozen=True)
class Reference:
    steps: tuple[str, ...]
    each: bool = False  # the step that holds it is run for every cell of the other's grid
    cell: tuple[tuple[str, Any], ...] = ()  # one of those cells

    def __str__(self) -> str:
        return "+".join(self.steps)


@dataclass(frozen=True)
class Setting:
    values: tuple[Any, ...]  # one, unless it is swept
    place: str
    base: Path  # where its relative paths start
    swept: bool = False
    overrides: bool = False  # it changes what the step's own plan says


@dataclass
class Step:
    name: str
    notebook: Notebook
    settings: dict[str, Setting]
    label: str
    published: dict[str, float] = field(default_factory=dict)
    slurm: Resources = field(default_factory=Resources)


@dataclass
class Plan:
    name: str
    profile: str
    source: str  # its file, or the name of a bundled one
    title: str = ""
    description: str = ""
    profile_description: str = ""
    columns: list[Column] = field(default_factory=list)
    steps: dict[str, Step] = field(default_factory=dict)
    only: list[str] | None = None  # the steps that the profile keeps
    slurm: Resources = field(default_factory=Resources)
    variant: str = ""  # its overrides, as text
    edited_copies: list[Path] = field(default_factory=list)  # used in place of bundled files

    @property
    def profile_notes(self) -> list[str]:
        described = self.profile_description
        return [f"Profile {self.profile}: {described}"] if described else []

    def resources(self, step: Step, site: Resources) -> Resources:
        shared = site.overlaid(self.slurm)
        if "device" not in step.settings:  # such as mining, which would leave a GPU idle
            shared = shared.overlaid(Resources(gpus=0))
        return shared.overlaid(step.slurm)


def load_plan(
    source: str | Path,
    project: Project,
    profile: str | None,
    overrides: Mapping[str, Any],
    users: Sequence[PlanFile] = (),  # the files that want one of its steps
) -> Plan:
    files = _read_chain(source, project)
    name = files[-1].path.stem
    path = files[-1].path.resolve()
    is_bundled = path.parent == project.plans.resolve()
    plan = Plan(name, profile or DEFAULT_PROFILE, name if is_bundled else str(path), title=name)
    notebook_at = cache(lambda path: read_notebook(path, project.checks))
    for file in files:
        inherited = set(plan.steps)
        for step, spec in file.spec.steps.items():
            with located(file.place("steps", step)):
                if spec.same_as and (spec.notebook or step in inherited):
                    raise UserError("`same_as` makes a new step, with the other plan's notebook.")
                if spec.same_as:
                    owner = _load_other(spec.same_as, [*users, file], project)
                    plan.steps[step] = require_step(owner, step)
                    plan.edited_copies += owner.edited_copies
                elif step not in inherited:
                    notebook = notebook_at(_find_notebook(spec.notebook, file.path.parent, project))
                    plan.steps[step] = _new_step(step, notebook)
                    for earlier in files[: files.index(file)]:
                        _share(earlier, (), earlier.spec, [plan.steps[step]], set())
                elif spec.notebook:
                    raise UserError("the extended plan has a step of this name. Choose another.")
            plan.steps[step].label = spec.label or plan.steps[step].label
            plan.steps[step].published |= spec.published
            plan.steps[step].slurm = plan.steps[step].slurm.overlaid(spec.slurm)
        taken = {step for step, spec in file.spec.steps.items() if spec.same_as}
        _apply(plan, file, (), file.spec, file.spec.steps, inherited, taken)
        plan.slurm = plan.slurm.overlaid(file.spec.slurm)
        plan.title = file.spec.title or plan.title
        plan.description = file.spec.description or plan.description
        plan.columns = file.spec.columns or plan.columns
    if not plan.steps:
        raise UserError(f"{files[-1].path}: the plan has no steps.")
    for other in {name for file in files for name in file.spec.profiles} - {plan.profile}:
        steps = {name: replace(s, settings=dict(s.settings)) for name, s in plan.steps.items()}
        _apply_profile(replace(plan, profile=other, steps=steps), files)  # only to check it
    _apply_profile(plan, files)
    for target, value in overrides.items():
        _override(plan, target, value)
    deciding = {
        t: v for t, v in overrides.items() if t.rpartition(".")[2] not in NEUTRAL - {KEEP_MODEL}
    }
    plan.variant = " ".join(
        f"{target}={_ADDRESS.sub('', str(value))}" for target, value in sorted(deciding.items())
    )
    plan.edited_copies = sorted({*plan.edited_copies, *_edited_copies(plan, files, project)})
    return plan


def _load_other(name: str, users: list[PlanFile], project: Project) -> Plan:
    path = _find_plan(name, users[-1].path.parent, project, users[-1:])
    if any(path.samefile(file.path) for file in users):
        raise UserError("the plans take each other's steps in a cycle.")
    return load_plan(path, project, None, {}, users)


def _edited_copies(plan: Plan, files: list[PlanFile], project: Project) -> list[Path]:
    used = {file.path: project.plans for file in files}
    used |= {step.notebook.path: project.notebooks for step in plan.steps.values()}
    return [
        path
        for path, bundled in used.items()
        if path.parent.name == bundled.name
        and (original := bundled / path.name).exists()
        and original.read_bytes() != path.read_bytes()
    ]


def _read_chain(source: str | Path, project: Project) -> list[PlanFile]:
    """The plan's file, after those that it extends."""
    files = [read_plan_file(_find_plan(source, Path(), project, []))]
    while (parent := files[0].spec.extend) is not None:
        with located(files[0].place("extend")):
            path = _find_plan(parent, files[0].path.parent, project, files)
            if any(path.samefile(file.path) for file in files):
                raise UserError("the plans extend each other in a cycle.")
        files.insert(0, read_plan_file(path))
    return files


def _find_plan(name: str | Path, base: Path, project: Project, read: list[PlanFile]) -> Path:
    bundled = {path.stem: path for path in project.plans.glob("*.yaml")}
    if _is_file(path := base / Path(name).expanduser()):
        return path
    for folder in _copies(project.plans, base, project):
        # A copy may extend the bundled plan of its own name.
        if _is_file(path := folder / f"{name}.yaml") and not any(
            path.samefile(f.path) for f in read
        ):
            return path
    if str(name) in bundled:
        return bundled[str(name)]
    raise UserError(f"{name}: no such file or bundled plan.{suggest(str(name), bundled)}")


def _find_notebook(name: str | None, base: Path, project: Project) -> Path:
    if name is None:
        raise UserError("a new step needs a `notebook`.")
    for folder in (base, *_copies(project.notebooks, base, project), project.notebooks):
        if _is_file(path := folder / f"{name.removesuffix('.ipynb')}.ipynb"):
            return path.resolve()
    bundled = [path.stem for path in project.notebooks.glob("*.ipynb")]
    raise UserError(f"no notebook {name!r} beside the plan or in tcsnb.{suggest(name, bundled)}")


def _copies(bundled: Path, base: Path, project: Project) -> list[Path]:
    """The user's own copy of a bundled folder, if `base` is in a folder that `tcsnb lab` filled."""
    names = (project.notebooks.name, project.plans.name)
    roots = (base.resolve(), base.resolve().parent)
    return [root / bundled.name for root in roots if all((root / n).is_dir() for n in names)]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (unlike Path's, it takes a name that is too long)


def _new_step(name: str, notebook: Notebook) -> Step:
    defaults = {
        key: Setting((parameter.default,), f"{notebook.path} ({key})", notebook.path.parent)
        for key, parameter in notebook.parameters.items()
    }
    return Step(name, notebook, defaults, label=name)


def _apply_profile(plan: Plan, files: list[PlanFile]) -> None:
    known = {DEFAULT_PROFILE}.union(*(file.spec.profiles for file in files))
    if plan.profile not in known:
        raise UserError(
            f"{files[-1].path} has no profile {plan.profile!r}.{suggest(plan.profile, known)}"
        )
    seen: set[str] = set()
    for file in files:
        if plan.only is not None:  # a profile cannot have meant to drop rows added after it
            plan.only += [step for step in file.spec.steps if step not in seen]
        seen.update(file.spec.steps)
        if (profile := file.spec.profiles.get(plan.profile)) is None:
            continue
        keys = ("profiles", plan.profile)
        for key, steps in (("only", profile.only or []), ("steps", profile.steps)):
            for step in steps:
                with located(file.place(*keys, key)):
                    require_step(plan, step)
        _apply(plan, file, keys, profile, profile.steps, set(), set())
        plan.only = plan.only if profile.only is None else list(profile.only)
        plan.profile_description = profile.description or plan.profile_description


def require_step(plan: Plan, name: str) -> Step:
    if name not in plan.steps:
        raise UserError(f"no step {name!r}.{suggest(name, plan.steps)}")
    return plan.steps[name]


def _apply(
    plan: Plan,
    file: PlanFile,
    keys: tuple[str, ...],
    shared: Changes,
    changes: Mapping[str, Changes],
    inherited: set[str],
    unshared: set[str],
) -> None:
    """Apply one file's, or one profile's, shared parameters and then those of its steps."""
    known = {name for step in plan.steps.values() for name in step.settings}
    for name, setting in _settings(file, keys, shared):
        if name not in known:
            raise UserError(f"{setting.place}: no step has this parameter.{suggest(name, known)}")
    _share(file, keys, shared, [s for n, s in plan.steps.items() if n not in unshared], inherited)
    for step, change in changes.items():
        for name, setting in _settings(file, (*keys, "steps", step), change):
            _assign(plan.steps[step], name, replace(setting, overrides=step in inherited))


def _settings(
    file: PlanFile, keys: tuple[str, ...], changes: Changes
) -> Iterator[tuple[str, Setting]]:
    for name in changes.parameters.keys() & changes.sweep.keys():
        raise UserError(f"{file.place(*keys, 'sweep', name)}: both set and swept.")
    base = file.path.parent
    for name, value in changes.parameters.items():
        yield name, Setting((value,), file.place(*keys, "parameters", name), base)
    for name, values in changes.sweep.items():
        yield name, Setting(tuple(values), file.place(*keys, "sweep", name), base, swept=True)


def _share(
    file: PlanFile,
    keys: tuple[str, ...],
    shared: Changes,
    steps: list[Step],
    inherited: set[str],
) -> None:
    for name, setting in _settings(file, keys, shared):
        for step in _open_to_sharing(steps, name):
            _assign(step, name, replace(setting, overrides=step.name in inherited))


def _open_to_sharing(steps: list[Step], name: str) -> list[Step]:
    """The steps that have the parameter. A shared value never cuts a link between steps."""
    having = [step for step in steps if name in step.settings]
    return [step for step in having if not isinstance(step.settings[name].values[0], Reference)]


def _override(plan: Plan, target: str, value: Any) -> None:
    place = f"--set {target}"
    pattern, _, name = target.rpartition(".")
    with located(place):
        if not pattern:
            raise UserError("expected STEP.PARAM=VALUE, such as finetune.epochs=1.")
        if "*" not in pattern:
            steps = [require_step(plan, pattern)]
        else:
            matching = [step for step in plan.steps.values() if fnmatchcase(step.name, pattern)]
            if not (steps := _open_to_sharing(matching, name)):
                raise UserError(f"no step that matches {pattern!r} has the parameter {name!r}.")
    for step in steps:
        given = _read_argument(value, step.notebook.parameters.get(name), place)
        _assign(step, name, Setting((given,), place, Path(), overrides=True))


def _read_argument(value: Any, parameter: Parameter | None, place: str) -> Any:
    """Text from the command line stays text, unless it is a list, a reference or null."""
    if not isinstance(value, str) or parameter is None:
        return value
    if value.startswith(("{run:", "{each:")) or (
        value.startswith(("[", "{")) and parameter.type is not str
    ):
        return parse_yaml(value, place)[0]
    return None if value == "null" and parameter.type is not str else Unquoted(value)


def _assign(step: Step, name: str, setting: Setting) -> None:
    with located(setting.place):
        if name == RUN_DIR:
            raise UserError("the runner sets this parameter. Choose the folder with --out.")
        if name not in step.settings:
            hint = suggest(name, step.settings.keys() - {RUN_DIR})
            raise UserError(f"{step.notebook.path.name} has no parameter {name!r}.{hint}")
        if step.notebook.parameters[name].kind == ROWS_KIND:
            raise UserError("the runner sets this parameter. Choose rows with a profile's `only`.")
        values = tuple(_convert(value, step.notebook.parameters[name]) for value in setting.values)
        if len(set(map(repr, values))) < len(values):
            raise UserError("a value is given twice.")
    before = step.settings[name]
    overrides = (
        setting.overrides if values != before.values else before.overrides
    ) and name not in NEUTRAL
    step.settings[name] = Setting(values, setting.place, setting.base, setting.swept, overrides)


def _convert(value: Any, parameter: Parameter) -> Any:
    if isinstance(value, dict) and [*value] == ["each"] and get_origin(parameter.type) is not dict:
        return replace(_convert({"run": value["each"]}, parameter), each=True)
    items = value if isinstance(value, list) else [value]
    if not any(isinstance(item, dict) and "run" in item for item in items):
        return parameter.convert(value)
    if not all(
        isinstance(i, dict) and len(i) == 1 and isinstance(i.get("run"), str) for i in items
    ):
        raise UserError("a reference is {run: STEP}, or a list of nothing but those.")
    try:
        parameter.convert("folder")
    except UserError:
        raise UserError("this parameter cannot take a run's folder.") from None
    return Reference(tuple(str(item["run"]) for item in items))
