"""From steps to runs: sweeps expanded, references followed, and each run given its identity."""

import math
import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import product
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError, located
from tcsnb.runs.notebooks import MODEL_KINDS, ROWS_KIND, Parameter
from tcsnb.runs.plan import NEUTRAL, RUN_DIR, SEED, Plan, Reference, Step, require_step
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.project import Input, Project, named_in_text
from tcsnb.runs.stored import OUT_OF_DATE, StoredRuns
from tcsnb.store.rows import PlanRow
from tcsnb.store.run import RUNS

MAX_RUNS = 10_000
Sweep = dict[str, tuple[Any, ...]]


def plan_runs(
    plan: Plan, project: Project, out: Path, *, out_of_date: bool = False
) -> list[PlannedRun]:
    """Every run that the profile keeps, each after those that it needs.

    With `out_of_date`, an earlier run with the same settings stands in for one never begun.
    """
    order = _order_steps(plan)
    sweeps: dict[str, Sweep] = {}
    total = 0
    for name in order:
        sweeps[name] = _sweep(plan.steps[name], sweeps)
        total += math.prod(map(len, sweeps[name].values()))
        if total > MAX_RUNS:
            raise UserError(
                f"The plan {plan.name} has {total:,} runs or more; the limit is {MAX_RUNS:,}."
            )
    builder = _Builder(plan, project, out.resolve(), out_of_date)
    for name, sweep in sweeps.items():
        points = [dict(zip(sweep, values, strict=True)) for values in product(*sweep.values())]
        builder.add(plan.steps[name], points)
    return [run for runs in builder.runs.values() for run in runs]


def with_upstream(runs: list[PlannedRun], steps: Iterable[str]) -> list[PlannedRun]:
    """The runs of `steps`, and all that they need."""
    names = set(steps)
    wanted = {run for run in runs if run.step.name in names}
    for run in reversed(runs):
        if run in wanted:
            wanted.update(run.upstream)
    return [run for run in runs if run in wanted]


def gathered(plan: Plan, runs: Collection[PlannedRun]) -> list[PlannedRun]:
    """The runs that a gathering step is given, in the order of the plan's file."""
    return [run for name in _gathered_steps(plan) for run in runs if run.step.name == name]


def group_seeds(runs: Iterable[PlannedRun]) -> list[list[PlannedRun]]:
    """A group for each step and cell of its grid."""
    groups: dict[tuple[str, str], list[PlannedRun]] = {}
    for run in runs:
        cell = {name: value for name, value in run.point.items() if name != SEED}
        groups.setdefault((run.step.name, repr(cell)), []).append(run)
    return list(groups.values())


def _sweep(step: Step, earlier: dict[str, Sweep]) -> Sweep:
    sweep = {}
    for name, setting in step.settings.items():
        values = tuple(cell for value in setting.values for cell in _cells(value, earlier))
        if setting.swept or values != setting.values:
            sweep[name] = values
    return sweep


def _cells(value: Any, sweeps: dict[str, Sweep]) -> list[Any]:
    """`{each: STEP}` as a reference to every cell of that step's grid."""
    if not (isinstance(value, Reference) and value.each):
        return [value]
    grid = {name: values for name, values in sweeps[value.steps[0]].items() if name != SEED}
    return [replace(value, cell=tuple(zip(grid, c, strict=True))) for c in product(*grid.values())]


def _gathered_steps(plan: Plan) -> list[str]:
    """The steps that the profile keeps for their own sake, and not only to feed another."""
    named = (step for step in plan.steps.values() if plan.only is None or step.name in plan.only)
    return [step.name for step in named if not step.notebook.gathers]


def _order_steps(plan: Plan) -> list[str]:
    needs: dict[str, dict[str, str]] = {name: {} for name in plan.steps}  # needed step -> place
    for step in plan.steps.values():
        if step.notebook.gathers:
            needs[step.name] = dict.fromkeys(_gathered_steps(plan), f"step {step.name}")
        for setting in step.settings.values():
            references = [value for value in setting.values if isinstance(value, Reference)]
            for name in (name for reference in references for name in reference.steps):
                with located(setting.place):
                    needs[step.name][require_step(plan, name).name] = setting.place
    try:
        order = list(TopologicalSorter(needs).static_order())
    except CycleError as error:
        cycle = error.args[1]
        place = needs[cycle[1]][cycle[0]]
        raise UserError(f"{place}: the steps form a cycle: {' -> '.join(cycle)}.") from None
    kept = set(plan.steps if plan.only is None else plan.only)
    for name in reversed(order):
        if name in kept:
            kept.update(needs[name])
    # As near to the order in the file as the references allow, so that results come early.
    places = {name: (index, 0) for index, name in enumerate(plan.steps)}
    for name in order:
        places[name] = max([places[name], *((places[n][0], places[n][1] + 1) for n in needs[name])])
    return sorted(kept, key=lambda name: (places[name], name))


class _Builder:
    def __init__(self, plan: Plan, project: Project, out: Path, out_of_date: bool) -> None:
        self.runs: dict[str, list[PlannedRun]] = {}
        self._plan, self._project, self._out = plan, project, out
        self._stored, self._out_of_date = StoredRuns(out), out_of_date
        self._inputs: dict[tuple[str | None, str, Path], Input | None] = {}

    def add(self, step: Step, points: list[dict[str, Any]]) -> None:
        runs = self.runs[step.name] = [self._build(step, point) for point in points]
        if len({run.name.lower() for run in runs}) < len(runs):
            for number, run in enumerate(runs, 1):
                run.name += f".{number}"

    def _build(self, step: Step, point: dict[str, Any]) -> PlannedRun:
        run = PlannedRun(step, point)
        deciding = {}
        for name, setting in step.settings.items():
            value = point.get(name, setting.values[0])
            parameter = step.notebook.parameters[name]
            with located(setting.place):
                if parameter.kind == ROWS_KIND:
                    resolved = self._gather(run)
                elif isinstance(value, Reference):
                    resolved = self._follow(run, value, parameter)
                else:
                    resolved = self._resolve(run, value, parameter, name)
            run.arguments[name], run.shown[name], identity = resolved
            if name not in NEUTRAL:
                deciding[name] = identity
            if setting.overrides:
                run.overrides.append(f"{step.name}.{name}={describe(run, name)}")
        inherited = [override for upstream in run.upstream for override in upstream.overrides]
        run.overrides = list(dict.fromkeys(inherited + run.overrides))
        version = self._project.stage_versions.get(step.notebook.stage or "")
        # The keys are part of the stored format.
        run.identity = {"code": step.notebook.code, "recipe": version, "parameters": deciding}
        run.id = self._stored.id_of(run)
        run.caveats = list(dict.fromkeys(c for upstream in run.upstream for c in upstream.caveats))
        wanted = self._out_of_date and not (self._out / RUNS / run.id).exists()
        if wanted and (earlier := self._stored.out_of_date(run)):
            run.id, run.caveats = earlier, [OUT_OF_DATE]
        run.folder = self._out / RUNS / run.id
        run.name = step.name + "".join(
            "." + re.sub(r"[^\w.=+-]+", "_", f"{name}={text}")[:48]
            for name, text in _place(run).items()
        )
        if run.shown.pop(RUN_DIR, None) is not None:
            run.arguments[RUN_DIR] = str(run.folder)
        return run

    def _gather(self, run: PlannedRun) -> tuple:
        found = gathered(self._plan, [other for runs in self.runs.values() for other in runs])
        run.upstream += found
        rows = [*map(as_row, group_seeds(found))]
        shown = [row | {"folders": [Path(f).name for f in row["folders"]]} for row in rows]
        return rows, shown, shown

    def _follow(self, run: PlannedRun, reference: Reference, parameter: Parameter) -> tuple:
        """Of each step, the runs that agree with `run` wherever both steps sweep."""
        found = []
        plain = [item for item in run.point.items() if not isinstance(item[1], Reference)]
        if reference.each:
            plain = [*reference.cell, *(item for item in plain if item[0] == SEED)]
        for name in reference.steps:
            agreeing = [
                other
                for other in self.runs[name]
                if all(other.point.get(key, value) == value for key, value in plain)
            ]
            if not agreeing:
                raise UserError(f"step {name!r} has no run with {run.point}.")
            found += agreeing
        if len(found) > 1 and not parameter.takes_list:
            raise UserError(
                f"this parameter takes one run, but {reference} has {len(found)}. "
                "Give this step the same sweep, and the runs are paired; or write {each: STEP}."
            )
        run.upstream += found
        if parameter.kind in MODEL_KINDS:
            run.needs_weights_of += found
        folders, ids = (
            [str(other.folder) for other in found],
            [{"run": other.id} for other in found],
        )
        return (folders, ids, ids) if parameter.takes_list else (folders[0], ids[0], ids[0])

    def _resolve(self, run: PlannedRun, value: Any, parameter: Parameter, name: str) -> tuple:
        """A value as the notebook gets it, as it is shown, and as it counts for the identity."""
        if isinstance(value, list) and value:
            parts = [self._resolve(run, item, parameter, name) for item in value]
            return tuple(map(list, zip(*parts, strict=True)))
        if not isinstance(value, str) or name in NEUTRAL:
            return value, value, value
        setting = run.step.settings[name]
        key = (parameter.kind, value, setting.base)
        if key not in self._inputs:
            if parameter.kind:
                self._inputs[key] = self._project.checks[parameter.kind](value, setting.base)
            else:
                self._inputs[key] = named_in_text(value, setting.base)
        if (found := self._inputs[key]) is None:
            return value, value, value
        run.inputs.append((setting.place, found))
        return found.value, found.shown, found.identity


def as_row(seeds: list[PlannedRun]) -> PlanRow:
    first = seeds[0]
    return PlanRow(
        step=first.step.name,
        label=first.step.label,
        cell={name: text for name, text in _place(first).items() if name != SEED},
        folders=[str(run.folder) for run in seeds],
        published=first.step.published,
        overrides=list(dict.fromkeys(override for run in seeds for override in run.overrides)),
    )


def _place(run: PlannedRun) -> dict[str, str]:
    """A run's point as text. What it takes from another step's grid is named STEP.PARAM."""
    place: dict[str, str] = {}
    for name, value in run.point.items():
        if isinstance(value, Reference) and value.cell:
            source = next(other for other in run.upstream if _is_cell(other, value))
            place |= {f"{value}.{key}": text for key, text in _place(source).items() if key != SEED}
        else:
            place[name] = describe(run, name)
    return place


def _is_cell(run: PlannedRun, reference: Reference) -> bool:
    return run.step.name in reference.steps and all(run.point[k] == v for k, v in reference.cell)


def describe(run: PlannedRun, name: str) -> str:
    """A parameter's value, for a name or a label."""
    value = run.point.get(name, run.step.settings[name].values[0])
    shown = value if isinstance(value, Reference) else run.shown[name]
    return "+".join(map(str, shown)) if isinstance(shown, list) and shown else str(shown)
