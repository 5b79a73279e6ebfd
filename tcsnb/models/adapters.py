"""LoRA adapters over a masked language model or a classifier, in peft's own format."""

from pathlib import Path
from typing import Any

import peft
from torch import nn

from tcsnb.errors import UserError
from tcsnb.models.backbones import add_word_head, encoder_layers, fit_embeddings
from tcsnb.store.atomic import atomic, write_json
from tcsnb.store.model_names import ADAPTER_NOTES, adapter_notes, lacking_weights

# An adapter has the lowest version that holds it: 2 adds the next two, and 3 classifiers.
FORMAT_VERSION = 3
_ADDITIONS = ("temporal_tokens", "temporal_new_head")
_OF_A_CLASSIFIER = ("id2label", "temporal_task", "temporal_stages", "answer_form", "shared_prefix")


def attach_adapter(
    model: Any, rank: int, first_layer: int, tokens: list[int], whole: list[str] | None = None
) -> Any:
    """Change `model` in place: only the adapter, the embeddings of `tokens` and the modules that
    `whole` names will learn."""
    learning = {*encoder_layers(model, first_layer)[first_layer:].modules()}
    linear = [(name, part) for name, part in model.named_modules() if isinstance(part, nn.Linear)]
    config = peft.LoraConfig(
        r=rank,
        lora_alpha=2 * rank,
        target_modules=[n for n, part in linear if part in learning or _is_in_head(n)],
        trainable_token_indices=tokens or None,
        modules_to_save=whole,
    )
    adapted = peft.get_peft_model(model, config)
    for module in model.modules():
        if isinstance(module, peft.tuners.lora.LoraLayer):
            module.cast_input_dtype_enabled = False  # autocast would only cast it back
    return adapted


def unmerge_adapter(adapted: Any, folder: Path) -> None:
    """Move the adapter in `folder` out of the weights that it was merged into, to learn on."""
    saved = peft.load_peft_weights(str(folder), device="cpu")
    ours = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False)
    factors = {key: weight for key, weight in saved.items() if ".lora_" in key}
    shapes = {key: weight.shape for key, weight in ours.items() if ".lora_" in key}
    if shapes != {key: weight.shape for key, weight in factors.items()}:
        raise UserError(
            f"The adapter {folder} has another adapter_rank or other frozen_layers. To go on from "
            "it, give the same, or set adapter_rank to 0."
        )
    peft.set_peft_model_state_dict(adapted, ours | factors)
    for module in adapted.modules():
        if isinstance(module, peft.tuners.lora.LoraLayer):
            module.get_base_layer().weight.data -= module.get_delta_weight("default").detach()


def save_adapter(
    adapted: Any, tokenizer: Any, base: str, revision: str | None, folder: Path
) -> None:
    adapted.active_peft_config.base_model_name_or_path = base
    adapted.active_peft_config.revision = revision
    with atomic(folder) as scratch:
        adapted.save_pretrained(scratch, save_embedding_layers=False)
        (scratch / "README.md").unlink(missing_ok=True)  # peft's empty template
        config = adapted.get_base_model().config
        added = {name: getattr(config, name) for name in _ADDITIONS if hasattr(config, name)}
        notes = {"temporal_layout": getattr(config, "temporal_layout", "prompts"), **added}
        version = 2 if added else 1
        if adapted.active_peft_config.modules_to_save:
            kept = {key: getattr(config, key) for key in _OF_A_CLASSIFIER if hasattr(config, key)}
            version, notes = 3, {"classifier": kept, "max_length": tokenizer.model_max_length}
        write_json(scratch / ADAPTER_NOTES, {"format_version": version, **notes})
        if "temporal_tokens" in added:
            tokenizer.save_pretrained(scratch)


def merge_adapter(model: Any, missing: set[str], folder: Path) -> tuple[Any, set[str]]:
    """`model` with the adapter in its weights, and the weights that are `missing` even then."""
    notes = adapter_notes(folder)
    if notes.get("format_version", 1) > FORMAT_VERSION:
        raise UserError(f"{folder} was saved by a newer tcsnb. Upgrade to load it.")
    if missing and notes.get("temporal_new_head"):
        add_word_head(model)
        missing = set()
    if tokens := notes.get("temporal_tokens"):
        fit_embeddings(model, tokens)
    saved = peft.load_peft_weights(str(folder), device="cpu")
    try:
        adapted = peft.PeftModel.from_pretrained(model, folder)
    except KeyError as error:  # the embeddings of its tokens
        raise lacking_weights(folder, error.args, saved) from None
    # Of the other weights peft only warns, and what is left of the adapter then changes nothing.
    needed = peft.get_peft_model_state_dict(adapted, save_embedding_layers=False)
    if lacking := needed.keys() - saved.keys():
        raise lacking_weights(folder, lacking, saved)
    merged = adapted.merge_and_unload()
    if "classifier" in notes:
        return merged.requires_grad_(True), set()  # it brings its own head
    merged.config.temporal_layout = notes.get("temporal_layout", "prompts")
    return merged.requires_grad_(True), missing


def _is_in_head(name: str) -> bool:
    return name.endswith(("transform.dense", "lm_head.dense"))
