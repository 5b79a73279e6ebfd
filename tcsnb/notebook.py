"""What a notebook imports: its run, and the types of its parameters.

A plan is checked against these types before anything starts. Files, models and data count towards
a run's identity by their contents.
"""

from importlib import metadata

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from tcsnb import __version__
from tcsnb.store.rows import PlanRows
from tcsnb.store.run import Run, inherited_caveats

__all__ = [
    "Benchmark",
    "Corpus",
    "Events",
    "File",
    "Fraction",
    "Model",
    "NonNegativeFloat",
    "NonNegativeInt",
    "PlanRows",
    "PositiveFloat",
    "PositiveInt",
    "PublicData",
    "QuestionText",
    "Questions",
    "Run",
    "StopWords",
    "TaskData",
    "Tuples",
    "WordList",
    "inherited_caveats",
    "versions",
]

Benchmark = str  # realnews, udst, timebank, hieve or mctaco
Corpus = str  # "sample", or a file, folder, glob or URL of text
Events = str  # realnews, udst, everyday, or a file of marked sentence, dimension and value
File = str  # a file or a folder that must exist
Fraction = float  # from 0 to 1
Model = str  # a hub name, a folder, or a finished run
PublicData = str  # udstime or tempeval3
Questions = str  # a data name such as "mctaco/dev", or a labelled file in MC-TACO's format
QuestionText = str  # the same, but a file needs no labels
StopWords = str  # sklearn, sklearn_less_time or nltk
TaskData = str  # the data name of any fine-tuning task, or a labelled file of questions
Tuples = str  # "sample", a tuple file, or the run that made one
WordList = str  # a file of one word a line


def versions(*packages: str) -> str:
    listed = (f"{name} {metadata.version(name)}" for name in packages)
    return ", ".join([f"tcsnb {__version__}", *listed])
