"""A prediction to explain: its tokens, the words that they came from, and its score."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import logsigmoid

from tcsnb.data.marked_events import Event
from tcsnb.data.mctaco import Candidate
from tcsnb.data.template import Span
from tcsnb.errors import UserError
from tcsnb.finetuning.answerer import Answerer
from tcsnb.models.batch import Tokens
from tcsnb.models.hardware import Hardware
from tcsnb.models.heads import word_logits
from tcsnb.models.predictor import Predictor
from tcsnb.tacolm.model import TemporalModel
from tcsnb.tagger.inputs import OUTPUTS
from tcsnb.tagger.model import Tagger
from tcsnb.tagger.network import SEASONS
from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.temporal.plain_english import phrase

_WORD = re.compile(r"\w+(?:['’-]\w+)*|\S")


@dataclass(frozen=True)
class AttributionTarget:
    model: Any  # a stock model, run on its stock path
    tokens: Tokens  # read at the position that gives the prediction
    mask: int  # the id that stands for a missing word
    text: str
    spans: list[Span]  # of the words that the model read
    owners: np.ndarray  # (tokens,): each token's word, or -1 if the layout put it there
    score: Callable[[dict[str, Tensor]], Tensor]  # from the model's inputs to (examples,)
    claim: str  # what a higher score says
    reader: str  # the position that is read, in words

    @property
    def words(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    def inputs(self, ids: Tensor) -> dict[str, Tensor]:
        """The model's inputs, with `ids`, as (examples, tokens), in place of its own."""
        if getattr(self.model.config, "type_vocab_size", 0) < 2:
            return {"input_ids": ids}
        segments = torch.tensor(self.tokens.segments, device=ids.device).expand_as(ids)
        return {"input_ids": ids, "token_type_ids": segments}

    def by_word(self, values: Tensor) -> np.ndarray:
        """Add up (..., tokens) into (..., words)."""
        belongs = self.owners[:, None] == np.arange(len(self.spans))
        return values.detach().float().cpu().numpy() @ belongs


def event_target(
    system: Predictor, event: Event, dimension: str, hardware: Hardware
) -> AttributionTarget:
    """The score is the log-probability of the dimension's likeliest label."""
    if isinstance(system, Tagger):
        return _tagger_target(system, event, dimension, hardware)
    if not isinstance(system, TemporalModel):
        raise UserError("Only a tagger, a TacoLM and uncased BERT can be explained.")
    event = event.closed
    model, vocabulary, tokens = system.model, system.vocabulary, system.query(event, dimension)
    best = system.predict([event], hardware, [dimension])[0][dimension].best()

    def score(inputs: dict[str, Tensor]) -> Tensor:
        states = model.base_model(**inputs).last_hidden_state[:, tokens.read[0]]
        logits = word_logits(model, states, system.label_tokens[dimension])
        return logits.log_softmax(-1)[:, DIMENSIONS[dimension].labels.index(best)]

    if system.layout == "tacolm":
        character, place = event.start, tokens.ids.index(vocabulary.verb)
    else:
        character, place = event.end, tokens.read[0]
    spans, owners = _align(vocabulary.tokenizer, event.text, character, tokens.ids, place)
    claim, reader = phrase(dimension, best), "the blank that the model fills in"
    return AttributionTarget(
        model, tokens, vocabulary.mask, event.text, spans, owners, score, claim, reader
    )


def _tagger_target(
    tagger: Tagger, event: Event, dimension: str, hardware: Hardware
) -> AttributionTarget:
    """The score is that of what decided the answer: a stated time, "none", or the label."""
    window, heads = tagger.window(event), tagger.network.heads
    ((tagged,),) = tagger.tag([(window, [(event.start, event.end)])], hardware)
    found, output = tagged.distributions[dimension], dimension.replace("season", "month")

    def score(inputs: dict[str, Tensor]) -> Tensor:
        states = tagger.encoder(**inputs).last_hidden_state.float()
        if found.stated:
            own = [e for e in window.links(tagged.position) if OUTPUTS[e.dimension] == output]
            links = torch.tensor(own, device=states.device)
            return logsigmoid(torch.stack([heads.belongs(each, links).max() for each in states]))
        logits = heads.times(states[:, tagged.position], states.mean(1))
        if found.is_flat and output != "duration":
            return logsigmoid(logits.none[:, OUTPUTS.index(output) - 1])
        probabilities = logits.of(output).float().softmax(-1)
        if dimension == "season":
            probabilities = probabilities @ SEASONS.to(states.device)
        return probabilities[:, found.labels.index(found.best())].log()

    tokenizer, tokens = tagger.network.tokenizer, replace(window.tokens, read=[tagged.position])
    character = int(window.spans[tagged.position - 1, 0])
    spans, owners = _align(tokenizer, window.text, character, window.ids, tagged.position)
    by_label = not found.stated and (output == "duration" or not found.is_flat)
    claim = phrase(dimension, found.best()) if by_label else found.wording()[0].strip("“”")
    mask = tokenizer.mask_token_id
    return AttributionTarget(
        tagger.encoder, tokens, mask, window.text, spans, owners, score, claim, "the event's word"
    )


def answer_target(
    answerer: Answerer, candidate: Candidate, hardware: Hardware
) -> AttributionTarget:
    """The score is the log-odds of "yes"."""
    if answerer.shares_prefix:
        raise UserError("A model that was trained with shared_prefix cannot be explained.")
    model, tokenizer = answerer.model.to(hardware.device).eval(), answerer.tokenizer
    (tokens,) = answerer.tokenize([candidate])

    def score(inputs: dict[str, Tensor]) -> Tensor:
        no, yes = model(**inputs).logits.float().T
        return yes - no

    read = answerer.as_read(candidate)
    asked = f"{read.sentence} {read.question}"
    text = f"{asked} {read.answer}"
    place = tokens.ids.index(tokenizer.sep_token_id)
    spans, owners = _align(tokenizer, text, len(asked) + 1, tokens.ids, place)
    mask = tokenizer.mask_token_id or tokenizer.unk_token_id
    return AttributionTarget(
        model, tokens, mask, text, spans, owners, score, "yes", "the classifier"
    )


def _align(
    tokenizer: Any, text: str, character: int, ids: Sequence[int], place: int
) -> tuple[list[Span], np.ndarray]:
    """Find the text's tokens among `ids`, whatever a layout has added or cut.

    `text[character]` is known to lie at `ids[place]`, so the search goes outwards from there.
    """
    sides = (0, character), (character, len(text))
    spans = [word.span() for side in sides for word in _WORD.finditer(text, *side)]
    starts, owners = [start for start, _ in spans], np.full(len(ids), -1)
    options = {"add_special_tokens": False, "split_special_tokens": True, "verbose": False}
    for (start, end), step in zip(sides, (-1, 1), strict=True):
        encoded = tokenizer(text[start:end].rstrip(), return_offsets_mapping=True, **options)
        words = [bisect_left(starts, start + at) - 1 for _, at in encoded["offset_mapping"]][::step]
        places = range(place - 1, -1, -1) if step < 0 else range(place, len(ids))
        matcher = SequenceMatcher(
            None, [ids[p] for p in places], encoded["input_ids"][::step], False
        )
        for ours, theirs, size in matcher.get_matching_blocks():
            owners[list(places[ours : ours + size])] = words[theirs : theirs + size]
    first = owners[owners >= 0].min(initial=len(spans))
    return spans[first : owners.max() + 1], np.where(owners >= 0, owners - first, -1)
