"""The time and disk that the pending runs of a plan are likely to take."""

from collections.abc import Collection
from dataclasses import dataclass

from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.project import Cost, Project
from tcsnb.store.manifest import read_manifest

# Shorter runs are mostly start-up, which says nothing of how fast a machine trains.
_TELLING_SECONDS = 120


@dataclass(frozen=True)
class Estimate:
    seconds: float  # with one run at a time
    disk: float  # bytes
    timed_runs: int  # finished runs that set the pace; with none, it is the project's own
    unknown_runs: int  # pending runs that the project cannot judge, and that are left out


def cost_of(project: Project, run: PlannedRun) -> Cost | None:
    first = run
    while first.needs_weights_of:
        first = first.needs_weights_of[0]
    return project.cost(run.step.notebook.stage, run.shown | {"model": first.shown.get("model")})


def estimate(project: Project, runs: list[PlannedRun], pending: Collection[PlannedRun]) -> Estimate:
    costs = {run.id: cost_of(project, run) for run in [*runs, *pending]}
    manifests = {run.id: read_manifest(run.folder) for run in runs}
    timed = [
        (manifest["seconds"], cost.seconds)
        for key, manifest in manifests.items()
        if manifest and (cost := costs[key]) and cost.seconds >= _TELLING_SECONDS
    ]
    pace = sum(took for took, _ in timed) / sum(due for _, due in timed) if timed else 1.0
    to_do = [costs[key] for key in {run.id for run in pending}]
    known = [cost for cost in to_do if cost]
    return Estimate(
        pace * sum(cost.seconds for cost in known),
        sum(cost.disk for cost in known),
        len(timed),
        len(to_do) - len(known),
    )
