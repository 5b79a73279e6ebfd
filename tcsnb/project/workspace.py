"""A user's own copy of the notebooks and plans, open in JupyterLab."""

import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT, ROOT
from tcsnb.store.atomic import atomic, write_json
from tcsnb.store.digest import digest_file, digest_of

logger = logging.getLogger(__name__)

# For each copy, a digest of the file that it was made from. Versions differ by content, not number.
ORIGINS = ".tcsnb-lab.json"


def copy_bundle(folder: Path) -> None:
    """Overwrite nothing, and warn of the copies that another version of tcsnb made."""
    if folder.resolve() == ROOT.resolve():
        return
    recorded = _read_origins(folder / ORIGINS)
    origins = dict(recorded)
    unedited, edited, unknown = [], [], []
    for source in _bundled_files():
        name = source.relative_to(ROOT).as_posix()
        if not (target := folder / name).exists():
            with atomic(target) as scratch:
                shutil.copyfile(source, scratch)
        current, own = _digest(source), _digest(target)
        if own == current:
            origins[name] = current
        elif name not in origins:
            unknown.append(name)
        elif origins[name] == own:
            unedited.append(name)
        elif origins[name] != current:
            edited.append(name)
    if origins != recorded:
        with suppress(OSError, UserError):  # a folder that is read-only can still be opened
            write_json(folder / ORIGINS, origins)
    keep = "Move them to another folder, run `tcsnb lab` again, and carry your edits over."
    _warn(folder, unedited, "Their text is unedited: delete them, and run `tcsnb lab` again.")
    _warn(folder, edited, f"You have edited them. {keep}")
    _warn(folder, unknown, f"There is no record of whether you edited them. {keep}")


def _bundled_files() -> list[Path]:
    notebooks = [*PROJECT.notebooks.glob("*.ipynb"), *PROJECT.notebooks.glob("*.md")]
    return sorted([*notebooks, *PROJECT.plans.glob("*.yaml")])


def _read_origins(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def _digest(path: Path) -> str:
    """Of a notebook, only the cells' text: running and saving it is no edit."""
    with suppress(ValueError, KeyError, TypeError):
        cells = ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
        return digest_of([text for text in cells if text.strip()])
    return digest_file(path)


def _warn(folder: Path, names: list[str], advice: str) -> None:
    if names:
        listed = "".join(f"  {folder / name}\n" for name in names)
        logger.warning(
            "These copies come from another version of tcsnb, and may not run:\n%s%s",
            listed,
            advice,
        )


def open_lab(folder: Path) -> None:
    command = [sys.executable, "-P", "-m", "jupyterlab"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")  # as in most containers; the token and localhost stay
    server = subprocess.Popen(command, cwd=folder)
    while server.returncode is None:
        with suppress(KeyboardInterrupt):  # JupyterLab gets it too, and asks before it stops
            server.wait()
    if server.returncode:
        raise UserError(f"JupyterLab stopped with status {server.returncode}; see its log above.")
