"""From whatever a user gives as a model to a predictor."""

from collections.abc import Callable
from pathlib import Path

from tcsnb.models.loading import has_uncased_bert_vocabulary, load_config, load_tokenizer
from tcsnb.models.predictor import Predictor
from tcsnb.prompting.function import FunctionModel
from tcsnb.prompting.model import PromptedModel
from tcsnb.prompting.prompts import Prompts
from tcsnb.store.model_names import is_tagger
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tagger.model import Tagger


def load_predictor(model: str | Path | Callable, prompts: Prompts | None = None) -> Predictor:
    """`prompts` are for a plain language model. Without any, uncased BERT has the paper's."""
    if callable(model):
        return FunctionModel(model)
    if is_tagger(model):
        return Tagger.load(model)
    config = load_config(model)
    is_bert = config.model_type == "bert" and has_uncased_bert_vocabulary(load_tokenizer(model))
    if getattr(config, "temporal_layout", "") == "tacolm" or (is_bert and not prompts):
        return TemporalModel.load(model)
    return PromptedModel.load(model, prompts)
