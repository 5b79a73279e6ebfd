"""Low-rank changes to an encoder's weights, as a tagger stores them."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import AutoModel

from tcsnb.models.loading import load_model, load_tokenizer, save_model
from tcsnb.store.atomic import read_json
from tcsnb.store.model_names import TAGGER_CONFIG, TAGGER_WEIGHTS, find_model


class Factors(NamedTuple):
    """A low-rank change to a layer's weights, which is `up @ down`."""

    up: Tensor
    down: Tensor

    def plus(self, other: "Factors") -> "Factors":
        return Factors(torch.cat([self.up, other.up], 1), torch.cat([self.down, other.down]))


def merge_factors(encoder: nn.Module, weights: dict[str, Tensor]) -> dict[str, Factors]:
    """Add the changes among `weights` to their layers, and give them by layer."""
    layers = (key.removesuffix(".up") for key in weights if key.endswith(".up"))
    changes = {n: Factors(weights[f"{n}.up"].float(), weights[f"{n}.down"].float()) for n in layers}
    for name, change in changes.items():
        encoder.get_parameter(f"{name}.weight").data += change.up @ change.down
    return changes


def save_tagger_encoder(tagger: str | Path, folder: Path) -> None:
    """Without its heads, as a folder that stock transformers loads."""
    source = Path(find_model(tagger))
    config = read_json(source / TAGGER_CONFIG)
    base, revision = config["base"], config["revision"]
    encoder, _ = load_model(AutoModel, base, revision, num_hidden_layers=config["layers"])
    merge_factors(encoder, load_file(source / TAGGER_WEIGHTS))
    save_model(encoder, load_tokenizer(base, revision), folder)
