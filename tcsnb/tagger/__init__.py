"""The default model: one encoder pass that finds a text's events and says when and how long."""

from tcsnb.tagger.behaviour import read_cases, run_cases
from tcsnb.tagger.distillation import add_teacher
from tcsnb.tagger.examples import (
    held_out_sentences,
    labelled_sentences,
    parse_gold,
    timeml_documents,
    timeml_sentences,
    udstime_sentences,
)
from tcsnb.tagger.model import Tagger, load_predictor
from tcsnb.tagger.network import Network
from tcsnb.tagger.objective import LossWeights, TaggerObjective
from tcsnb.tagger.scores import (
    Score,
    as_metrics,
    score_detection,
    score_labelled,
    score_udstime,
    share,
)
from tcsnb.tagger.targets import label_target
from tcsnb.tagger.text import tag_text

__all__ = [
    "LossWeights",
    "Network",
    "Score",
    "Tagger",
    "TaggerObjective",
    "add_teacher",
    "as_metrics",
    "held_out_sentences",
    "label_target",
    "labelled_sentences",
    "load_predictor",
    "parse_gold",
    "read_cases",
    "run_cases",
    "score_detection",
    "score_labelled",
    "score_udstime",
    "share",
    "tag_text",
    "timeml_documents",
    "timeml_sentences",
    "udstime_sentences",
]
