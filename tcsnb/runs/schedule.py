"""Which runs have to be done, and why."""

from collections.abc import Collection
from pathlib import Path

from tcsnb.runs.last_run import last_ids
from tcsnb.runs.plan import KEEP_MODEL, Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.store.manifest import read_manifest
from tcsnb.store.run import CHECKPOINT, FAILURE, LOG, MODEL


def reasons_to_run(
    plan: Plan, runs: list[PlannedRun], out: Path, forced: Collection[str]
) -> dict[PlannedRun, str]:
    """The runs that are not finished as they stand. Those whose weights are needed keep them."""
    earlier = last_ids(plan, out)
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
        elif not manifest.get("reusable", True):
            reasons[run] = "an input changed while it ran"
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
    same_code = old["code"] in (new["code"], run.step.notebook.text)
    changed += [] if same_code else ["the notebook's code"]
    changed += ["tcsnb's version of this stage"] if old["recipe"] != new["recipe"] else []
    return f"changed: {', '.join(changed) or 'the set of parameters'}"
