"""Opening and saving models: a hub name, a folder, or a finished run."""

import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from safetensors import SafetensorError

from tcsnb.errors import UserError
from tcsnb.store.atomic import atomic, read_json
from tcsnb.store.manifest import read_manifest
from tcsnb.store.model_names import (
    PLAIN_BERT,
    TAGGER_CONFIG,
    adapter_base,
    adapter_notes,
    base_revision,
    find_model,
    is_tagger,
    lacking_weights,
)
from tcsnb.store.run import EPOCHS

_SPARE_ROWS = 0.03  # of an embedding table, which is often rounded up: DeBERTa-v3's has 99


def load_tokenizer(name: str | Path, revision: str | None = None) -> Any:
    with _loading(name):
        source = find_model(name)
        if (base := adapter_base(source)) and "temporal_tokens" not in adapter_notes(source):
            tokenizer = load_tokenizer(base, base_revision(source))
            if max_length := adapter_notes(source).get("max_length"):
                tokenizer.model_max_length = max_length
            return tokenizer
        if _is_authors_checkpoint(source):
            has_own = Path(source, "vocab.txt").exists()
            tokenizer = transformers.BertTokenizer.from_pretrained(
                source if has_own else PLAIN_BERT
            )
        else:
            try:
                tokenizer = transformers.AutoTokenizer.from_pretrained(
                    source, revision=revision, trust_remote_code=False
                )
            except ValueError as error:
                if "instantiate the backend tokenizer" not in str(error):
                    raise
                raise _no_vocabulary(name, "tokenizer.json") from None
        _check_vocabulary(name, source, tokenizer)
    return tokenizer


def load_config(name: str | Path) -> Any:
    """Without the weights. An adapter's is its base's, with its own layout."""
    with _loading(name):
        source = find_model(name)
        if base := adapter_base(source):
            config = load_config(base)
            config.temporal_layout = adapter_notes(source).get("temporal_layout", "prompts")
            return config
        if _is_authors_checkpoint(source):
            config = transformers.BertConfig(**read_json(Path(source, "bert_config.json")))
            config.temporal_layout = "tacolm"
            return config
        return transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)


def load_model(
    kind: Any, name: str | Path, revision: str | None = None, **overrides: Any
) -> tuple[Any, set[str]]:
    """The model in float32, and the names of the weights that its files did not give.

    Only those of a head or of the pooler may be among them: a broken encoder is refused.
    """
    with _loading(name):
        source: Path | str | None = find_model(name)
        if unusual := _read_other_layouts(source):
            config, weights = unusual
            config.update(overrides)
            source, overrides = None, {"config": config, "state_dict": weights}
            kind = kind._model_mapping[type(config)]
        model, report = kind.from_pretrained(
            source,
            dtype=torch.float32,
            output_loading_info=True,
            ignore_mismatched_sizes=True,
            **overrides,
            **({} if unusual else {"trust_remote_code": False, "revision": revision}),
        )
    missing = {*report["missing_keys"], *(entry[0] for entry in report["mismatched_keys"])}
    inside = "" if model.base_model is model else f"{model.base_model_prefix}."
    if broken := [key for key in missing if key.startswith(inside) and "pooler" not in key]:
        raise lacking_weights(name, broken, report["unexpected_keys"])
    return model, missing


def download_model(name: str | Path, revision: str | None = None) -> None:
    """Put a hub model, or an adapter's base, in the cache. Only loading tells which files count."""
    source = find_model(name)
    if base := adapter_base(source):
        return download_model(base, base_revision(source))
    if is_tagger(name):
        config = read_json(Path(source, TAGGER_CONFIG))
        return download_model(config["base"], config["revision"])
    load_tokenizer(name, revision)
    if isinstance(source, str):
        load_model(transformers.AutoModel, name, revision)


def save_model(model: Any, tokenizer: Any, folder: Path) -> None:
    """Write a folder that stock transformers loads."""
    with atomic(folder) as scratch, _quiet():
        model.save_pretrained(scratch)
        tokenizer.save_pretrained(scratch)


def model_at_epoch(name: str, epoch: int | None) -> str:
    """The model that a pretraining run had after `epoch`. With None, `name` itself."""
    if epoch is None:
        return name
    run = Path(name).expanduser()
    earlier = len(list((run / EPOCHS).glob("[0-9]*")))
    if epoch <= earlier:
        return str(run / EPOCHS / str(epoch))
    # The last epoch's model is the run's own.
    last = (read_manifest(run) or {}).get("parameters", {}).get("epochs", earlier and earlier + 1)
    if epoch == last:
        return name
    raise UserError(
        f"The model {name!r} has no epoch {epoch}. model_epoch needs a run of "
        "03_tacolm_pretraining with at least that many; else set it to null."
    )


def hub_revision(name: str | Path, revision: str | None = None) -> str | None:
    """The hub commit of a loaded model, or of an adapter's base; None for a folder."""
    source = find_model(name)
    if isinstance(source, Path):
        base = adapter_base(source)
        return hub_revision(base, base_revision(source)) if base else None
    config = transformers.utils.cached_file(
        source, "config.json", revision=revision, local_files_only=True
    )
    return Path(config).parent.name


def longest_input(model: Any) -> int:
    """How many tokens the model has positions for. RoBERTa's first two are never used."""
    positions = getattr(model.config, "max_position_embeddings", 512)
    embeddings = getattr(model.base_model, "embeddings", None)
    return positions - (getattr(embeddings, "padding_idx", -1) + 1)


def has_uncased_bert_vocabulary(tokenizer: Any) -> bool:
    """TacoLM's tokens and its released word pieces mean something in that vocabulary alone."""
    return tokenizer.convert_tokens_to_ids(["[unused500]", "the"]) == [505, 1996]


def _check_vocabulary(name: str | Path, source: Path | str, tokenizer: Any) -> None:
    """Without its files, transformers makes a tokenizer that reads every word as unknown."""
    files = ", ".join(sorted(tokenizer.vocab_files_names.values()))
    if tokenizer.vocab_size <= len(tokenizer.all_special_tokens) + 1:  # SentencePiece adds a space
        raise _no_vocabulary(name, files)
    for config in source.glob("*config.json") if isinstance(source, Path) else ():
        size = read_json(config).get("vocab_size") or len(tokenizer)
        if abs(len(tokenizer) - size) > _SPARE_ROWS * size:
            raise UserError(
                f"The model {str(name)!r} has {size:,} tokens, but its tokenizer has "
                f"{len(tokenizer):,}. Its files ({files}) are cut short, or another model's."
            )


def _no_vocabulary(name: str | Path, files: str) -> UserError:
    return UserError(
        f"The model {str(name)!r} has no vocabulary. Save its tokenizer beside it ({files})."
    )


def _read_other_layouts(source: Any) -> tuple[Any, dict[str, torch.Tensor]] | None:
    """The config and weights of an adapter, or of a checkpoint from TacoLM's authors."""
    if base := adapter_base(source):
        from tcsnb.models.adapters import merge_adapter  # peft takes seconds to import

        kind: Any = transformers.AutoModelForMaskedLM
        settings = adapter_notes(source).get("classifier", {})
        if settings:
            kind = transformers.AutoModelForSequenceClassification
        labels = {int(place): label for place, label in settings.pop("id2label", {}).items()}
        head = {"id2label": labels, "label2id": {v: k for k, v in labels.items()}} if labels else {}
        model, missing = load_model(kind, base, base_revision(source), **head)
        merged, missing = merge_adapter(model, missing, source)
        merged.config.update(settings)
        # A head that the base lacks is random here, and must go on counting as missing.
        return merged.config, {k: w for k, w in merged.state_dict().items() if k not in missing}
    if _is_authors_checkpoint(source):
        weights = torch.load(source / "pytorch_model.bin", map_location="cpu", weights_only=True)
        return load_config(source), weights
    return None


def _is_authors_checkpoint(source: Path | str) -> bool:
    return (
        isinstance(source, Path)
        and (source / "bert_config.json").exists()
        and not (source / "config.json").exists()
    )


@contextmanager
def _loading(name: str | Path) -> Iterator[None]:
    if is_tagger(name):
        raise UserError(
            f"The model {str(name)!r} is a tagger, which has no masked-word head. Here, give "
            "`shipped`, an encoder of the hub, or a run that trained one."
        )
    try:
        with _quiet():
            yield
    except (OSError, ValueError, SafetensorError, pickle.UnpicklingError) as error:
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
