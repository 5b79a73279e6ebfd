"""What a notebook imports: its run, and the types of its parameters.

A plan is checked against these types before anything starts. Files, models and data count towards
a run's identity by their contents.
"""

from importlib import metadata

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from tcsnb import __version__
from tcsnb.store.run import Run

__all__ = [
    "File",
    "Fraction",
    "Model",
    "NonNegativeFloat",
    "NonNegativeInt",
    "PositiveFloat",
    "PositiveInt",
    "Questions",
    "Run",
    "versions",
]

File = str  # a file or a folder that must exist
Fraction = float  # from 0 to 1
Model = str  # a hub name, a folder, or a finished run
Questions = str  # a data name such as "mctaco/dev", or a labelled file in MC-TACO's format


def versions(*packages: str) -> str:
    listed = (f"{name} {metadata.version(name)}" for name in packages)
    return ", ".join([f"tcsnb {__version__}", *listed])
