"""The notebooks and plans that come with tcsnb."""

from pathlib import Path

from tcsnb.project.checks import CHECKS
from tcsnb.project.costs import stage_cost
from tcsnb.runs.project import Project

# Raise a stage's number when a change in the library alters its results: its runs are then redone.
# A test notices such a change; `make record` then records the new results.
STAGE_VERSIONS = {
    "extraction": 3,
    "tapt": 2,
    "pretraining": 1,
    "finetuning": 3,
    "ensembles": 1,
    "intrinsic": 1,
    "embeddings": 1,
    "distributions": 1,
    "tables": 1,
    "recipes": 1,
    "tour": 1,
    "tagger": 1,
    "tagger_evaluation": 1,
    "own_events": 1,
}

# A wheel carries the two folders inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parents[1]
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


PROJECT = Project(
    notebooks=ROOT / "notebooks",
    plans=ROOT / "papermill_runs",
    stage_versions=STAGE_VERSIONS,
    checks=CHECKS,
    cost=stage_cost,
)
