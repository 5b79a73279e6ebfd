"""What each plan needed of an output folder when it was last run there."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NotRequired, TypedDict

from filelock import FileLock

from tcsnb.runs.plan import KEEP_MODEL, Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.store.atomic import read_json, write_json
from tcsnb.store.digest import digest_of
from tcsnb.store.run import LOCK, MANIFEST, PLANS, RUNS


class Needs(TypedDict):
    kept: list[str]  # the runs that keep their weights for the user
    starts_from: dict[str, list[str]]  # each run, with those whose weights it needs
    inputs: NotRequired[list[str]]  # the runs that it names by their paths
    superseded: NotRequired[list[str]]  # kept before, and until all of `kept` have finished


@dataclass
class PlanRecord:
    """A plan and profile as they were last run, in run ids."""

    plan: str
    runs: dict[str, str]  # by name; a later dry run says what changed since
    needs: dict[str, Needs]  # for each set of overrides that it was run with
    source: str | None = None  # the plan's file. Without it, no plan may take the record over.
    format_version: int = 1


def remember(plan: Plan, everything: list[PlannedRun], asked: list[PlannedRun], out: Path) -> None:
    (out / PLANS).mkdir(parents=True, exist_ok=True)
    with FileLock(out / PLANS / LOCK):
        path = _record_file(plan, out)
        record = _read(path) or PlanRecord(plan.name, {}, {}, plan.source)
        record.runs |= {run.name: run.id for run in asked}
        kept = [run.id for run in everything if _keeps_weights(run)]
        before = record.needs.get(plan.variant)
        record.needs[plan.variant] = Needs(
            kept=kept,
            starts_from={run.id: [each.id for each in run.needs_weights_of] for run in everything},
            inputs=_named_by_path(everything, out),
            superseded=sorted(kept_weights(before, out) - set(kept)) if before else [],
        )
        write_json(path, asdict(record))


def kept_weights(needs: Needs, out: Path) -> set[str]:
    replaced = all((out / RUNS / id / MANIFEST).exists() for id in needs["kept"])
    return {*needs["kept"], *([] if replaced else needs.get("superseded", []))}


def last_ids(plan: Plan, out: Path) -> dict[str, str]:
    """The ids of its runs by name, as it or else a plan of its name was last run."""
    record = _read(_record_file(plan, out)) or _read(_first_file(plan, out))
    return record.runs if record else {}


def plan_records(out: Path) -> list[PlanRecord]:
    return [PlanRecord(**read_json(path)) for path in sorted(out.glob(f"{PLANS}/*.json"))]


def _keeps_weights(run: PlannedRun) -> bool:
    """By the plan's own word. A notebook that has no say in it always does."""
    setting = run.step.settings.get(KEEP_MODEL)
    return setting is None or any(setting.values)


def _named_by_path(runs: list[PlannedRun], out: Path) -> list[str]:
    stored = (out / RUNS).resolve()
    values = {found.value for run in runs for _, found in run.inputs if found.snapshot}
    paths = (Path(value) for value in values if stored in Path(value).parents)
    return sorted({path.relative_to(stored).parts[0] for path in paths})


def _first_file(plan: Plan, out: Path) -> Path:
    return out / PLANS / f"{plan.name}.{plan.profile}.json"


def _record_file(plan: Plan, out: Path) -> Path:
    """Plans in different folders may have one name. All but the first add a digest to it."""
    first = _first_file(plan, out)
    other = first.with_suffix(f".{digest_of(plan.source)[:8]}.json")
    record = _read(first)
    return other if other.exists() or (record and record.source != plan.source) else first


def _read(path: Path) -> PlanRecord | None:
    return PlanRecord(**read_json(path)) if path.exists() else None
