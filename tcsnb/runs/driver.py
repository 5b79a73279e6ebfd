"""Running a plan from end to end: check it, do what is not done, and report."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError, located, suggest
from tcsnb.runs.estimate import Estimate, estimate
from tcsnb.runs.execution import execute
from tcsnb.runs.graph import as_row, gathered, group_seeds, plan_runs, with_upstream
from tcsnb.runs.last_run import remember
from tcsnb.runs.plan import Plan, Reference, load_plan, require_step
from tcsnb.runs.process import Outcome
from tcsnb.runs.project import Project
from tcsnb.runs.report import export_results, write_report
from tcsnb.runs.resources import site_file
from tcsnb.runs.schedule import reasons_to_run
from tcsnb.runs.schema import read_site_file
from tcsnb.store.rows import PlanRows
from tcsnb.store.run import MANIFEST

EXECUTORS = ("local", "slurm")
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class PlanResult:
    runs: list[Outcome]
    downloads: list[str]  # in a dry run, what would be downloaded
    report: Path | None  # None in a dry run
    estimate: Estimate | None  # of a dry run only
    rows: PlanRows  # as the plan's table is given them, finished or not

    @property
    def ok(self) -> bool:
        return not any(run.state in ("failed", "blocked") for run in self.runs)


def run_plan(
    project: Project,
    source: str | Path,
    profile: str | None,
    overrides: Mapping[str, Any],
    *,
    only: Sequence[str],
    out: Path,
    jobs: int,
    executor: str,
    dry_run: bool,
    force: bool,
) -> PlanResult:
    if jobs < 1:
        raise UserError(f"--jobs must be 1 or more, not {jobs}.")
    if executor not in EXECUTORS:
        raise UserError(f"No executor {executor!r}.{suggest(executor, EXECUTORS)}")
    if (on_slurm := executor == "slurm") and jobs > 1:
        raise UserError("--jobs is for one machine. Slurm decides how many runs go at a time.")
    site = read_site_file(site_file() if on_slurm else None)
    plan = _load(source, project, profile, overrides)
    for path in plan.edited_copies:
        logger.warning("Using your copy %s, which differs from tcsnb's own.", path)
    with located("--only"):
        chosen = [require_step(plan, name).name for name in only]
    if plan.only is not None:
        plan.only += chosen
    everything = plan_runs(plan, project, out)
    runs = with_upstream(everything, chosen) if chosen else everything
    reasons = reasons_to_run(plan, runs, out, (chosen or plan.steps) if force else ())
    inputs = {found.identity: (place, found) for run in reasons for place, found in run.inputs}
    downloads = list(
        dict.fromkeys(name for _, found in inputs.values() for name in found.downloads)
    )

    if dry_run:
        for run in reasons if on_slurm else ():
            reasons[run] += f" ({plan.resources(run.step, site)})"
        states = {run: Outcome(run.name, "pending", run.folder, reasons[run]) for run in reasons}
        report = None
    else:
        if on_slurm:
            from tcsnb.runs import slurm  # submitit needs Unix

            slurm.require_slurm(out)
        for place, found in inputs.values():
            with located(place):
                found.prepare()
                if on_slurm:
                    found.prefetch()
        remember(plan, everything, runs, out)
        if on_slurm:
            ended = slurm.execute_on_slurm(plan, list(reasons), site, out)
        else:
            ended = execute(plan.name, list(reasons), jobs)
        states = {
            run: Outcome(run.name, ended[run.id].state, run.folder, ended[run.id].message)
            for run in reasons
        }
        report = write_report(plan, everything, out)
    outcomes = [states.get(run) or Outcome(run.name, "reused", run.folder) for run in runs]
    rows = [as_row(seeds) for seeds in group_seeds(gathered(plan, everything))]
    guess = estimate(project, everything, reasons) if dry_run else None
    return PlanResult(outcomes, downloads, report, guess, rows)


def report_plan(
    project: Project,
    source: str | Path,
    profile: str | None,
    overrides: Mapping[str, Any],
    *,
    out: Path,
    export: Path | None,
) -> Path:
    plan = _load(source, project, profile, overrides)
    runs = plan_runs(plan, project, out, out_of_date=True)
    if export is not None:
        if not any((run.folder / MANIFEST).exists() for run in runs):
            raise UserError(
                f"Nothing to export: in {out}, no run of {plan.name} has finished with these "
                "settings. Give the --profile, --set and --out that it was run with."
            )
        export_results(plan, runs, export)
    return write_report(plan, runs, out)


def _load(
    source: str | Path, project: Project, profile: str | None, overrides: Mapping[str, Any]
) -> Plan:
    """A smoke profile swaps the models that the labels name, so its rows say what it used."""
    plan = load_plan(source, project, profile, overrides)
    models = [(s, s.settings["model"]) for s in plan.steps.values() if "model" in s.settings]
    if any("(profiles.smoke." in setting.place for _, setting in models):
        for step, setting in models:
            if (model := setting.values[0]) and not setting.swept:
                used = f"from {model}" if isinstance(model, Reference) else Path(model).name
                step.label = f"Step {step.name}, {used}"
    return plan
