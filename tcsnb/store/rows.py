"""What the runner hands to a notebook that gathers a plan's results."""

import re
from typing import Any, TypedDict


class PlanRow(TypedDict):
    """A step, or one cell of its grid."""

    step: str
    label: str
    cell: dict[str, str]  # such as {"epochs": "3"}; empty if only the seed is swept
    folders: list[str]  # a run for each seed
    published: dict[str, float]
    overrides: list[str]


PlanRows = list[PlanRow]  # a parameter of this type is set by the runner, like `run_dir`


def full_label(row: PlanRow) -> str:
    """Such as "Adapted, mask rate 0.15"."""
    settings = (f"{re.sub('[._]', ' ', name)} {text}" for name, text in row["cell"].items())
    return ", ".join([row["label"], *settings])


def look_up(metrics: Any, path: str) -> Any:
    """A metric by its name, in which dots go into nested ones; None if there is none."""
    if path in metrics:
        return metrics[path]
    for key, inner in metrics.items():  # a key may have dots of its own, as a file's name does
        nested = isinstance(inner, dict) and path.startswith(f"{key}.")
        if nested and (found := look_up(inner, path[len(key) + 1 :])) is not None:
            return found
    return None
