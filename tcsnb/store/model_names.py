"""What a model's name points at."""

import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError
from tcsnb.store.atomic import read_json
from tcsnb.store.run import LOG, MANIFEST, MODEL

TAGGER, SHIPPED, PLAIN_BERT = "tagger", "shipped", "google-bert/bert-base-uncased"
ANSWERER = "answerer"
TAGGER_CONFIG, TAGGER_WEIGHTS = "tagger.json", "tagger.safetensors"
ADAPTER_NOTES = "tcsnb.json"  # what a whole model keeps in its config
_PACKAGE = Path(__file__).parents[1]
DEFAULT_ANSWERER = _PACKAGE.resolve() / "answerer"
_BUNDLED = {
    TAGGER: _PACKAGE / "tagger" / "weights",
    SHIPPED: _PACKAGE / "shipped",
    ANSWERER: DEFAULT_ANSWERER,
}
_TITLES = {TAGGER: "Tagger", SHIPPED: "Shipped TacoLM", ANSWERER: "Answerer"}
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")


def model_title(name: str | Path | Callable) -> str:
    """A short name for a legend. A plan gives a bundled model by its folder."""
    if callable(name):
        return getattr(name, "__name__", type(name).__name__)
    for bundled, folder in _BUNDLED.items():
        if str(name) in (bundled, str(folder.resolve())):
            return _TITLES[bundled]
    path = Path(name).parent if Path(name).name == MODEL else Path(name)
    return "BERT with prompts" if str(name) == PLAIN_BERT else path.name or str(name)


def is_tagger(name: str | Path | Callable) -> bool:
    found = None if callable(name) else find_model(name)
    return isinstance(found, Path) and (found / TAGGER_CONFIG).exists()


def adapter_notes(folder: Path | str) -> dict[str, Any]:
    return read_json(notes) if (notes := Path(folder, ADAPTER_NOTES)).exists() else {}


def adapter_base(model: Path | str) -> str | None:
    """The model under an adapter. One that was a run follows it if their `out` is moved."""
    if not (isinstance(model, Path) and (model / "adapter_config.json").exists()):
        return None
    base = read_json(model / "adapter_config.json")["base_model_name_or_path"]
    runs = next((folder for folder in model.resolve().parents if folder.name == "runs"), None)
    if runs and (inside := re.search(r"[/\\]runs[/\\]([0-9a-f]{16}.*)", base)):
        return str(runs / inside[1]) if (runs / inside[1]).is_dir() else base
    return base


def base_revision(adapter: Path | str) -> str | None:
    return read_json(Path(adapter, "adapter_config.json")).get("revision")


def lacking_weights(
    name: str | Path, missing: Collection[str], unused: Collection[str] = ()
) -> UserError:
    first = min(missing)
    renamed = [key for key in unused if key.endswith(first.partition(".")[2])]
    hint = f" Its file has {min(renamed)}: save it again under the usual names." if renamed else ""
    return UserError(
        f"The model {str(name)!r} lacks {len(missing)} of its weights, or has them in another "
        f"shape than its config gives. The first is {first}.{hint}"
    )


def find_model(name: str | Path, base: Path = Path()) -> Path | str:
    """The folder of a model or of a finished run's model; else the hub name, unchanged."""
    path = base / Path(name).expanduser()
    # A user's own folder may well be called "answerer", and is then the one that is meant.
    if name in _BUNDLED and not (name == ANSWERER and path.is_dir()):
        return _BUNDLED[str(name)]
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
