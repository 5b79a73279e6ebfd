"""Any encoder with its masked-word head and, for BERT, its next-sentence head."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForMaskedLM, AutoModelForPreTraining

from tcsnb.errors import UserError
from tcsnb.models.loading import load_model, load_tokenizer, save_model


@dataclass(frozen=True)
class MaskedLM:
    model: Any
    tokenizer: Any

    @classmethod
    def load(cls, name: str | Path, seed: int = 0) -> "MaskedLM":
        """`seed` draws the next-sentence head of a BERT that has lost it, as a TacoLM has."""
        model, missing = load_model(AutoModelForMaskedLM, name)
        if missing:
            raise UserError(
                f"The model {str(name)!r} has no masked-word head. Give a pretrained encoder, or a "
                "run of 02_tapt or 03_tacolm_pretraining; fine-tuning comes afterwards."
            )
        if model.config.model_type == "bert":
            torch.manual_seed(seed)
            model, _ = load_model(AutoModelForPreTraining, name)
        return cls(model, load_tokenizer(name))

    @property
    def has_next_sentence_head(self) -> bool:
        return self.model.config.model_type == "bert"

    def guess(self, first: str, second: str, count: int = 5) -> dict[str, float]:
        """The likeliest tokens for a pair's first [MASK], with their probabilities."""
        tokenizer = self.tokenizer
        texts = (text.replace("[MASK]", tokenizer.mask_token) for text in (first, second))
        inputs = tokenizer(*texts, return_tensors="pt").to(self.model.device)
        gaps = inputs["input_ids"] == tokenizer.mask_token_id
        if not gaps.any():
            raise UserError("Write [MASK] where the model is to guess.")
        with torch.no_grad():
            best = self.model.eval()(**inputs)[0][gaps][0].softmax(-1).topk(count)
        words = [tokenizer.decode([token]).strip() for token in best.indices.tolist()]
        return dict(zip(words, best.values.tolist(), strict=True))

    def save(self, folder: Path) -> None:
        save_model(self.model, self.tokenizer, folder)
