"""The tagger's network: one pass of an encoder, and small heads on its word pieces."""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import AutoModel

from tcsnb.errors import UserError
from tcsnb.models.batch import PackedBatch
from tcsnb.models.encoder import read_states
from tcsnb.models.loading import hub_revision, load_model, load_tokenizer
from tcsnb.models.low_rank import Factors, merge_factors
from tcsnb.store.atomic import atomic, read_json, write_json
from tcsnb.store.model_names import TAGGER_CONFIG, TAGGER_WEIGHTS, find_model
from tcsnb.tagger.inputs import OUTPUTS
from tcsnb.temporal.dimensions import DIMENSIONS, SEASON_MONTHS

FORMAT_VERSION = 1
SIZES = [len(DIMENSIONS[name].labels) for name in OUTPUTS]
# (months, seasons): which season each month is in
SEASONS = torch.tensor(
    [[float(m in months) for months in SEASON_MONTHS.values()] for m in DIMENSIONS["month"].labels]
)
_WIDE, _NARROW, _FARTHEST = 512, 128, 12


class Logits(NamedTuple):
    values: Tensor  # (events, labels of all OUTPUTS): which label, given that one applies
    none: Tensor  # (events, OUTPUTS less duration): that none does

    def of(self, dimension: str) -> Tensor:
        return self.values.split(SIZES, -1)[OUTPUTS.index(dimension)]


class Heads(nn.Module):
    """All take the encoder's final states. They are small, so they stay in float32."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.detector = nn.Sequential(nn.Linear(width, _NARROW), nn.GELU(), nn.Linear(_NARROW, 2))
        self.shared = nn.Sequential(nn.Dropout(0.1), nn.Linear(2 * width, _WIDE), nn.GELU())
        self.values = nn.Linear(_WIDE, sum(SIZES))
        self.none = nn.Linear(_WIDE, len(OUTPUTS) - 1)
        self.link_event, self.link_time = nn.Linear(width, _NARROW), nn.Linear(width, _NARROW)
        self.link_distance = nn.Embedding(2 * _FARTHEST + 1, _NARROW)
        self.link_dimension = nn.Embedding(len(OUTPUTS), _NARROW)
        self.linker = nn.Sequential(nn.Linear(4 * _NARROW, _WIDE), nn.GELU(), nn.Linear(_WIDE, 1))

    def detect(self, states: Tensor) -> Tensor:
        """(rows, 2) logits: that an event starts at the piece, and that the main verb does."""
        return self.detector(states)

    def times(self, events: Tensor, sentences: Tensor) -> Logits:
        """From each event's state and the mean state of its sentence."""
        shared = self.shared(torch.cat([events, sentences], -1))
        return Logits(self.values(shared), self.none(shared))

    def belongs(self, states: Tensor, links: Tensor) -> Tensor:
        """(links,) logits that a stated time is its event's. A row of `links` is a `Link`."""
        event, first, last, dimension = links.T
        ours = self.link_event(states[event])
        theirs = self.link_time((states[first] + states[last]) / 2)
        distance = (event.clamp(first, last) - event).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        place = self.link_distance(distance) + self.link_dimension(dimension)
        return self.linker(torch.cat([ours, theirs, ours * theirs, place], -1)).squeeze(-1)


class Network(nn.Module):
    def __init__(self, base: str, layers: int | None = None, revision: str | None = None) -> None:
        """Any encoder, or its lowest so many `layers`, with new heads."""
        super().__init__()
        depth = {"num_hidden_layers": layers} if layers else {}
        self.encoder, _ = load_model(AutoModel, base, revision=revision, **depth)
        self.tokenizer: Any = load_tokenizer(base, revision)
        self.heads = Heads(self.encoder.config.hidden_size)
        self.base, self.revision = base, revision or hub_revision(base)
        self.frozen_layers = 0
        self._merged: dict[str, Factors] = {}  # by layer: what `load` added to its weights

    def forward(self, batch: PackedBatch) -> tuple[Tensor, Tensor]:
        """The state of every piece, as (pieces, width), and each sentence's mean."""
        states = read_states(self.encoder, batch, self.frozen_layers).float()
        rows, filled, _ = batch.grid
        return states, (states[rows] * filled[..., None]).sum(1) / filled.sum(1, keepdim=True)

    def add_adapter(self, rank: int, frozen_layers: int) -> None:
        """Only the heads, and low-rank changes to the layers above the frozen ones, will learn."""
        from tcsnb.models.adapters import attach_adapter  # peft takes seconds to import

        attach_adapter(self.encoder, rank, frozen_layers, [])
        self.frozen_layers = frozen_layers

    def save(self, folder: Path) -> None:
        """All that was learnt since the base model, whose own weights stay where they are."""
        weights = {f"heads.{name}": value for name, value in self.heads.state_dict().items()}
        changes = dict(self._merged)
        for name, module in self.encoder.named_modules():
            if hasattr(module, "lora_A"):
                up = module.lora_B["default"].weight * module.scaling["default"]
                new = Factors(up.cpu(), module.lora_A["default"].weight.cpu())
                changes[name] = changes[name].plus(new) if name in changes else new
        for name, change in changes.items():
            weights[f"{name}.up"], weights[f"{name}.down"] = change
        config = {
            "format_version": FORMAT_VERSION,
            "base": self.base,
            "revision": self.revision,
            "layers": self.encoder.config.num_hidden_layers,
        }
        with atomic(folder) as scratch:
            write_json(scratch / TAGGER_CONFIG, config)
            save_file(
                {k: v.detach().half().cpu() for k, v in weights.items()}, scratch / TAGGER_WEIGHTS
            )

    @classmethod
    def load(cls, name: str | Path) -> "Network":
        """With the adapter merged in, which is as fast as the plain encoder."""
        folder = Path(find_model(name))
        try:
            config = read_json(folder / TAGGER_CONFIG)
            if config["format_version"] > FORMAT_VERSION:
                raise UserError(f"{folder} was saved by a newer tcsnb. Upgrade to load it.")
            weights = {
                key: value.float() for key, value in load_file(folder / TAGGER_WEIGHTS).items()
            }
            network = cls(config["base"], config["layers"], config["revision"])
            network.heads.load_state_dict(
                {key: weights[f"heads.{key}"] for key in network.heads.state_dict()}
            )
        except (OSError, ValueError, KeyError, SafetensorError) as error:
            raise UserError(f"The tagger {str(name)!r} could not be loaded: {error!r}") from None
        network._merged = merge_factors(network.encoder, weights)
        return network.eval()
