"""What a notebook imports: its run, and the types of its parameters.

A plan is checked against these types before anything starts. Files, models and data count towards
a run's identity by their contents.

Write `Optional[X]` in a parameters cell, since papermill overlooks a parameter of `X | None`.
"""

import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace
from typing import Annotated, Any, Literal, Optional, get_type_hints

from pydantic import (
    AfterValidator,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    PydanticUserError,
)

from tcsnb import __version__
from tcsnb.errors import UserError, located, suggest
from tcsnb.runs.notebooks import Parameter
from tcsnb.runs.parameter_types import (
    AnswerForm,
    DataSplit,
    EnsembleMethod,
    Fraction,
    PaperTable,
    Precision,
    PretrainingObjective,
    Projection,
    TargetRule,
    Ties,
)
from tcsnb.runs.plan import NEUTRAL
from tcsnb.runs.project import named_in_text
from tcsnb.store import run as files
from tcsnb.store.atomic import read_json, remove, write_json
from tcsnb.store.manifest import set_aside
from tcsnb.store.rows import PlanRows
from tcsnb.store.run import Run, inherited_caveats

__all__ = [
    "AnswerForm",
    "Benchmark",
    "Corpus",
    "DataSplit",
    "EnsembleMethod",
    "Events",
    "File",
    "Fraction",
    "Function",
    "MaskingStrategy",
    "Model",
    "NonNegativeFloat",
    "NonNegativeInt",
    "Optional",
    "OutputPath",
    "OwnEvents",
    "PaperTable",
    "PlanRows",
    "PositiveFloat",
    "PositiveInt",
    "Precision",
    "PretrainingObjective",
    "Projection",
    "PublicData",
    "QuestionText",
    "Questions",
    "Run",
    "StopWords",
    "TaggerModel",
    "TargetRule",
    "TaskData",
    "Ties",
    "Tuples",
    "WordList",
    "check_parameters",
    "inherited_caveats",
    "run_for",
    "saved_files",
    "versions",
]

Benchmark = Literal["realnews", "udst", "timebank", "hieve", "mctaco"]
Corpus = str  # "sample", or a file, folder, glob or URL of text
Events = str  # a set that `evaluate` knows, such as realnews, or a file of labelled events
File = str  # a file or a folder that must exist
Function = str  # FILE.py:NAME, or in Python the function itself
# The name of one of ours, or a Function
MaskingStrategy = Annotated[str, AfterValidator(lambda value: _checked("MaskingStrategy", value))]
Model = str  # a hub name, a folder, or a finished run
OutputPath = str  # a file or a folder to write to, whose contents do not count
OwnEvents = str  # "sample", or a file of labelled events that is large enough to split
PublicData = Literal["udstime", "tempeval3"]
Questions = str  # a data name such as "mctaco/dev", or a labelled file in MC-TACO's format
QuestionText = str  # the same, but a file needs no labels
StopWords = str  # sklearn, sklearn_less_time or nltk
TaggerModel = str  # "tagger", or a folder or a finished run that holds one
TaskData = str  # the data name of any fine-tuning task, or a labelled file of questions
Tuples = str  # "sample", "labelled", a tuple file, or the run that made one
WordList = str  # a file of one word a line

# What a training would go on from or add to, or leave standing beside its own results.
_OF_A_TRAINING = [files.CHECKPOINT, files.EPOCHS, files.FOLDS, files.METRICS, *files.ANSWERS]
_OF_A_TRAINING += [files.HELD_OUT_PREFIX + name for name in files.ANSWERS]


def check_parameters(namespace: dict[str, Any]) -> None:
    """Given `globals()`, hold each parameter to its declared type, and convert it as a plan would.

    From Python 3.14, the types are kept only after `from __future__ import annotations`.
    """
    declared = _declared(namespace)
    for name, parameter in declared.items():
        with located(name), suppress(PydanticUserError):  # a type that pydantic cannot check
            namespace[name] = parameter.convert(namespace[name])
    # Papermill only warns of a name that the notebook lacks. IPython has the cell that it wrote.
    injected = [cell for cell in namespace.get("In", ()) if cell.startswith("# Parameters\n")]
    for name in re.findall(r"^(\w+) = ", "".join(injected[-1:]), re.MULTILINE):
        if name not in declared:
            raise UserError(f"This notebook has no parameter {name!r}.{suggest(name, declared)}")


def run_for(namespace: dict[str, Any]) -> Run:
    """Given `globals()`, check the parameters as they now stand, and give the run to train in.

    That is `run`, unless it was trained in with other parameters or inputs. Then it is a new folder
    or, if `run_dir` names one, that folder without the earlier training's results.
    """
    check_parameters(namespace)
    run, named = namespace["run"], namespace["run_dir"]
    if named or run.checkpoint:
        run = Run(named)
    now = {
        name: [repr(namespace[name]), *_input_identities(namespace, name)]
        for name in _declared(namespace)
        if name not in NEUTRAL
    }
    record = run.scratch / "parameters.json"
    if record.exists() and read_json(record) != now:
        if not named:
            run = Run()
            print(f"A parameter or an input has changed, so results now go to {run.folder}")
        set_aside(run.folder, [files.EPOCHS, files.FOLDS])
        for name in _OF_A_TRAINING:
            remove(run.folder / name)
    write_json(run.scratch / record.name, now)
    return run


def saved_files(run: Run) -> str:
    """A line for a notebook's end: the run's folder, and what is in it."""
    paths = sorted(path for path in run.folder.iterdir() if not path.name.startswith("."))
    return f"Saved in {run.folder}: {', '.join(path.name + '/' * path.is_dir() for path in paths)}"


def versions(*packages: str) -> str:
    listed = (f"{name} {metadata.version(name)}" for name in packages)
    return ", ".join([f"tcsnb {__version__}", *listed])


def _checked(kind: str, value: str) -> str:
    from tcsnb.project.checks import CHECKS

    return CHECKS[kind](value, Path()).value


def _input_identities(namespace: dict[str, Any], name: str) -> list[str]:
    """Of what a parameter names, as a plan would take them."""
    from tcsnb.project.bundle import (
        PROJECT,  # imports the readers of data, which few notebooks need
    )

    # The types are all aliases of `str`, so only an annotation's text tells them apart.
    words = re.findall(r"\w+", str(namespace["__annotations__"][name]))
    check = next((PROJECT.checks[word] for word in words if word in PROJECT.checks), named_in_text)
    values = namespace[name] if isinstance(namespace[name], list) else [namespace[name]]
    with located(name):
        inputs = [check(value, Path()) for value in values if isinstance(value, str) and value]
    return [found.identity for found in inputs if found]


def _declared(namespace: dict[str, Any]) -> dict[str, Parameter]:
    annotated = SimpleNamespace(__annotations__=namespace["__annotations__"])
    types = get_type_hints(annotated, namespace, include_extras=True)
    return {name: Parameter(None, kind, None) for name, kind in types.items() if name in namespace}
