"""Temporal common sense: how long events take, how often they happen, and when."""

from types import ModuleType
from typing import Any

from tcsnb import api, data
from tcsnb.api import (
    annotate,
    answer,
    ask,
    clean,
    evaluate,
    explore,
    extract,
    iter_answers,
    lab,
    plot,
    predict,
    redraw,
    report,
    results,
    run,
    score,
    status,
)
from tcsnb.errors import UserError

__all__ = [
    "UserError",
    "annotate",
    "answer",
    "ask",
    "clean",
    "data",
    "evaluate",
    "explore",
    "extract",
    "iter_answers",
    "lab",
    "plot",
    "predict",
    "redraw",
    "report",
    "results",
    "run",
    "score",
    "status",
]
__version__ = "0.1.0"


class _DataPackage(ModuleType):
    """`tcsnb.data` names both a package and the call behind `tcsnb data`, so it is both."""

    def __call__(self, *names: str) -> Any:
        return api.data(*names)


data.__class__ = _DataPackage
