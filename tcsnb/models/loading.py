"""Opening and saving models: a hub name, a folder, or a finished run."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from tcsnb.errors import UserError
from tcsnb.store.atomic import atomic
from tcsnb.store.models import find_model


def load_tokenizer(name: str | Path) -> Any:
    with _loading(name):
        return transformers.AutoTokenizer.from_pretrained(find_model(name), trust_remote_code=False)


def load_model(kind: Any, name: str | Path, **overrides: Any) -> tuple[Any, set[str]]:
    """The model in float32, and the names of the weights that its files did not give."""
    with _loading(name):
        model, report = kind.from_pretrained(
            find_model(name),
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            trust_remote_code=False,
            **overrides,
        )
    return model, {*report["missing_keys"], *(entry[0] for entry in report["mismatched_keys"])}


def save_model(model: Any, tokenizer: Any, folder: Path) -> None:
    """Write a folder that stock transformers loads."""
    with atomic(folder) as scratch, _quiet():
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)


def hub_revision(model: Any) -> str | None:
    """The hub commit that the model was loaded from; None for a folder."""
    if Path(model.name_or_path).exists():
        return None
    config = transformers.utils.cached_file(
        model.name_or_path, "config.json", local_files_only=True
    )
    return Path(config).parent.name


def longest_input(model: Any) -> int:
    """How many tokens the model has positions for. RoBERTa's first two are never used."""
    positions = getattr(model.config, "max_position_embeddings", 512)
    embeddings = getattr(model.base_model, "embeddings", None)
    return positions - (getattr(embeddings, "padding_idx", -1) + 1)


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    try:
        with _quiet():
            yield
    except (OSError, ValueError, SafetensorError) as error:
        cause = re.split(r"\n|(?<=\.) ", str(error).strip())[0]
        raise UserError(f"The model {str(name)!r} could not be loaded: {cause}") from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Hide the progress bars and the table of new head weights, which is no news to us."""
    logging = transformers.utils.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
