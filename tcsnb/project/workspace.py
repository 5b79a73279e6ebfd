"""A user's own copy of the notebooks and plans, open in JupyterLab."""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT, ROOT


def copy_bundle(folder: Path) -> None:
    for source in [*PROJECT.notebooks.glob("*.ipynb"), *PROJECT.plans.glob("*.yaml")]:
        target = folder / source.relative_to(ROOT)
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)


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
