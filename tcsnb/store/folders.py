"""The files of a folder that a user gives as input."""

import os
from contextlib import suppress
from functools import cache
from glob import has_magic
from itertools import takewhile
from pathlib import Path

from tcsnb.store.atomic import read_json
from tcsnb.store.index import read_index
from tcsnb.store.run import (
    DEFAULT_OUT,
    EXPORT_INDEX,
    INTERACTIVE,
    PLANS,
    REPORT_INDEX,
    REPORTS,
    RUNS,
    SLURM,
)


def input_files(folder: Path) -> list[Path]:
    """Its files, through links too, but for hidden ones and tcsnb's own output."""

    def refuse(error: OSError) -> None:
        raise error

    found, seen = [], set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := os.path.realpath(parent)) in seen:  # a loop, or a second way to one folder
            folders.clear()
            continue
        seen.add(real)
        left_out = _own_output(Path(parent)) | {n for n in folders + files if n.startswith(".")}
        folders[:] = sorted(set(folders) - left_out)
        found += [Path(parent, name) for name in files if name not in left_out]
    return sorted(found, key=Path.as_posix)


def without_own_output(matches: list[str], pattern: str) -> list[str]:
    """A glob's matches, less those where a wildcard has led it into tcsnb's own output."""
    fixed = len([*takewhile(lambda part: not has_magic(part), Path(pattern).parts)])
    own = cache(_own_output)

    def is_own(parts: tuple[str, ...]) -> bool:
        return any(parts[n] in own(Path(*parts[:n])) for n in range(fixed, len(parts)))

    return [match for match in matches if not is_own(Path(match).parts)]


def _own_output(folder: Path) -> set[str]:
    """The names in `folder` that are a plan's runs and reports, or an export."""
    index = read_index(folder / EXPORT_INDEX)
    names = {EXPORT_INDEX, *index.files} if index else set()
    if (
        folder.absolute().match(str(DEFAULT_OUT))
        or any(map(_is_plan_record, folder.glob(f"{PLANS}/*.*.json")))
        or any(map(read_index, folder.glob(f"{REPORTS}/*/*/{REPORT_INDEX}")))
    ):
        names |= {RUNS, PLANS, REPORTS, SLURM, INTERACTIVE}
    return names


def _is_plan_record(path: Path) -> bool:
    with suppress(OSError, ValueError, TypeError):
        return {"format_version", "plan", "runs", "needs"} <= set(read_json(path))
    return False
