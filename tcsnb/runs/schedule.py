"""Which runs have to be done, and why."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypedDict

from tcsnb.runs.graph import PlannedRun
from tcsnb.runs.plan import KEEP_MODEL, Plan
from tcsnb.store.atomic import read_json, write_json
from tcsnb.store.manifest import read_manifest
from tcsnb.store.run import CHECKPOINT, FAILURE, LOG, MODEL


def reasons_to_run(
    plan: Plan, runs: list[PlannedRun], out: Path, forced: Collection[str]
) -> dict[PlannedRun, str]:
    """The runs that are not finished as they stand. Those whose weights are needed keep them."""
    earlier = _record(plan, out).runs
    weights_needed = {upstream.id for run in runs for upstream in run.needs_weights_of}
    weights_needed |= {run.id for run in runs if run.arguments.get(KEEP_MODEL)}
    weights_needed_now: set[str] = set()
    reasons = {}
    for run in reversed(runs):
        manifest = read_manifest(run.folder)
        if run.step.name in forced:
            reasons[run] = "forced"
        elif manifest is None:
            reasons[run] = _why_unfinished(run, earlier.get(run.name))
        elif KEEP_MODEL in run.arguments and not (run.folder / MODEL).exists():
            newly_asked = run.arguments[KEEP_MODEL] and not manifest["parameters"].get(KEEP_MODEL)
            if newly_asked or run.id in weights_needed_now:
                reasons[run] = "its weights are needed, and were not kept"
        if run in reasons:
            run.again = manifest is not None or run.step.name in forced
            weights_needed_now.update(upstream.id for upstream in run.needs_weights_of)
    for run in reasons:
        if KEEP_MODEL in run.arguments and run.id in weights_needed:
            run.arguments[KEEP_MODEL] = run.shown[KEEP_MODEL] = True
    return dict(reversed(reasons.items()))


class Needs(TypedDict):
    kept: list[str]  # the runs that keep their weights for the user
    starts_from: dict[str, list[str]]  # each run, with those whose weights it needs


@dataclass
class PlanRecord:
    """A plan and profile as they were last run, in run ids."""

    plan: str
    runs: dict[str, str]  # by name; a later dry run says what changed since
    needs: dict[str, Needs]  # for each set of overrides that it was run with
    format_version: int = 1


def remember(plan: Plan, everything: list[PlannedRun], asked: list[PlannedRun], out: Path) -> None:
    record = _record(plan, out)
    record.runs |= {run.name: run.id for run in asked}
    record.needs[plan.variant] = Needs(
        kept=[run.id for run in everything if _keeps_weights(run)],
        starts_from={run.id: [each.id for each in run.needs_weights_of] for run in everything},
    )
    write_json(_index(plan, out), asdict(record))


def plan_records(out: Path) -> list[PlanRecord]:
    return [PlanRecord(**read_json(path)) for path in sorted(out.glob("plans/*.json"))]


def _keeps_weights(run: PlannedRun) -> bool:
    """By the plan's own word. A notebook that has no say in it always does."""
    setting = run.step.settings.get(KEEP_MODEL)
    return setting is None or any(setting.values)


def _index(plan: Plan, out: Path) -> Path:
    return out / "plans" / f"{plan.name}.{plan.profile}.json"


def _record(plan: Plan, out: Path) -> PlanRecord:
    path = _index(plan, out)
    return PlanRecord(**read_json(path)) if path.exists() else PlanRecord(plan.name, {}, {})


def _why_unfinished(run: PlannedRun, earlier_id: str | None) -> str:
    if (run.folder / LOG).exists():
        state = "failed last time" if (run.folder / FAILURE).exists() else "not finished"
        return state + (
            "; resumes from its checkpoint" if (run.folder / CHECKPOINT).exists() else ""
        )
    earlier = read_manifest(run.folder.with_name(earlier_id)) if earlier_id else None
    if earlier is None:
        return "never run"
    old, new = earlier["identity"], run.identity
    changed = [
        name
        for name, value in new["parameters"].items()
        if old["parameters"].get(name, ...) != value
    ]
    changed += ["the notebook's code"] if old["code"] != new["code"] else []
    changed += ["the recipe version"] if old["recipe"] != new["recipe"] else []
    return f"changed: {', '.join(changed) or 'the set of parameters'}"
