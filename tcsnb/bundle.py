"""The notebooks and plans that come with tcsnb, and the checks of their inputs."""

from functools import partial
from pathlib import Path

from tcsnb.data import sources
from tcsnb.data.catalog import SAMPLE_NAMES, checksums
from tcsnb.data.mctaco import read_candidates
from tcsnb.runs.project import Input, Project, local_input
from tcsnb.store.digest import digest_path
from tcsnb.store.models import find_model

# Raise a stage's number when a change in the library alters its results: its runs are then redone.
RECIPES = {"finetuning": 1}

# A wheel carries the two folders inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def _check_questions(value: str, base: Path) -> Input:
    if file := sources.public_file(value):
        missing = [] if sources.find(file) else [file]
        return Input(value, checksums()[file], value, missing, partial(sources.fetch, file))
    if value in SAMPLE_NAMES:
        return Input(value, digest_path(SAMPLE_NAMES[value]), value)
    path = sources.locate(base / Path(value).expanduser())
    read_candidates(path)
    return local_input(value, base)


def _check_model(value: str, base: Path) -> Input:
    found = find_model(value, base)
    if isinstance(found, str):
        return Input(value, value, value)
    return Input(str(found.resolve()), digest_path(found), (base / value).resolve().name)


PROJECT = Project(
    notebooks=ROOT / "notebooks",
    plans=ROOT / "papermill_runs",
    recipes=RECIPES,
    checks={"File": local_input, "Model": _check_model, "Questions": _check_questions},
)
