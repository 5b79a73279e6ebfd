"""What a model's name points at."""

import re
from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.store.run import LOG, MANIFEST, MODEL

SHIPPED = "shipped"
_SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def find_model(name: str | Path, base: Path = Path()) -> Path | str:
    """The folder of a model or of a finished run's model; else the hub name, unchanged."""
    if name == SHIPPED:
        return _SHIPPED_FOLDER
    path = base / Path(name).expanduser()
    if not str(name) or not path.is_dir():
        if not path.exists() and _HUB_NAME.fullmatch(str(name)):
            return str(name)
        raise UserError(f"The model {str(name)!r} is not a folder, a run or a hub name.")
    if (
        (path / LOG).exists()
        and not (path / MANIFEST).exists()
        and not any(path.glob("*config.json"))
    ):
        raise UserError(f"The run {path} has not finished. Run its plan again.")
    if (path / MODEL).is_dir():
        return path / MODEL
    if (path / MANIFEST).exists():
        raise UserError(f"The run {path} kept no weights. Run its step with keep_model=true.")
    return path
