"""The explorer: type a sentence, click its event, and see how long, how often and when."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, cast

from ipywidgets import HTML, Button, Dropdown, Text, ToggleButton

from tcsnb.data.evidence import read_evidence
from tcsnb.data.marked_events import Event
from tcsnb.errors import UserError
from tcsnb.explain.attribution_targets import AttributionTarget, event_target
from tcsnb.models.hardware import choose_hardware
from tcsnb.models.predictor import Predictor
from tcsnb.prompting.predictors import load_predictor
from tcsnb.prompting.prompts import Prompts, check_prompts
from tcsnb.store.model_names import (
    DEFAULT_ANSWERER,
    PLAIN_BERT,
    SHIPPED,
    TAGGER,
    is_tagger,
    model_title,
)
from tcsnb.store.run import inherited_caveats
from tcsnb.tagger.inputs import MAX_PIECES
from tcsnb.tagger.model import Tagger
from tcsnb.tagger.whole_text import tag_text
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.distribution_plots import (
    MAX_EVENTS,
    MAX_MODELS,
    distribution_panels,
    probabilities,
)
from tcsnb.viz.event_labels import short_labels
from tcsnb.viz.evidence_tables import evidence_table
from tcsnb.viz.highlights import Mark
from tcsnb.viz.readings import POINTING, Predicted, readings
from tcsnb.viz.style import StyledFigure
from tcsnb.viz.widgets.explanation_view import ExplanationView
from tcsnb.viz.widgets.pins import Pins
from tcsnb.viz.widgets.questions import Questions, Subject
from tcsnb.viz.widgets.restoring import Typed, Variable, read_texts, restoring_call
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.sentence_input import SentenceInput
from tcsnb.viz.widgets.view import View, distinct, row


class Explorer(View):
    def __init__(
        self,
        text: str | Sequence[Typed],
        models: Sequence[str | Callable],
        tuples: str | Path | None,
        answerer: str | Path | None,
        device: str,
        prompts: Prompts | None = None,
    ) -> None:
        """In a list of texts, the last goes into the box and the others are pinned."""
        pinned, text, word = read_texts(text)
        given = {"tuples": tuples, "answerer": answerer, "device": device != "auto" and device}
        self._options: dict[str, Any] = {name: str(value) for name, value in given.items() if value}
        check_prompts(prompts or {})
        self._options |= {"prompts": dict(prompts)} if prompts else {}
        self._hardware = choose_hardware(device)
        self._evidence = read_evidence(tuples) if tuples else None
        names = [Variable(model_title(each)) if callable(each) else each for each in models]
        if len({*names}) < len({*models}):
            raise UserError("Two of the functions have one name. Define each with its own.")
        given_as = zip(names, models, strict=True)
        self._loaded: dict[str, Predictor] = {
            n: load_predictor(m) for n, m in given_as if callable(m)
        }
        self._predicted: dict[tuple[Event, str], dict[str, Distribution]] = {}  # those on screen

        self.sentence = SentenceInput(text, self.refresh, self._main_event, self._all_events)
        self.pin = Button(description="Pin", tooltip="Keep this event, to compare it with the next")
        self.unpin = Button(description="Clear pins")
        self.pin.layout.width = self.unpin.layout.width = "90px"
        self.pins = Pins(pinned, self.refresh)
        self.models: dict[str, ToggleButton] = {}
        self.new_model = Text(placeholder="Add a run, folder or hub model", continuous_update=False)
        self.new_model.layout.width = "230px"
        self._model_row = row()
        for name in dict.fromkeys([*names, TAGGER, SHIPPED, PLAIN_BERT]):
            self._offer_model(name, name in names)
        self.dimension = Dropdown(options=[(DIMENSIONS[n].title, n) for n in MAIN_DIMENSIONS])
        self.dimension.layout.width = "120px"
        self.explanation = ExplanationView(self._hardware, [self.dimension])
        self.questions = Questions(str(answerer or DEFAULT_ANSWERER), self._hardware)
        self.saver = Saver(self, "explorer")
        self.code = HTML()
        controls = row(self.pin, self.unpin, self._model_row, self.new_model)
        below = [self.code, self.saver, self.explanation, self.questions]
        style = HTML(POINTING, layout={"display": "none"})
        super().__init__([self.sentence, controls, self.pins], [*below, style])

        self.pin.on_click(self._pin)
        self.unpin.on_click(lambda _: self.pins.keep([]))
        self.new_model.observe(self._add_model, "value")
        self.sentence.read(word=word)

    def clear(self) -> None:
        super().clear()
        self._offer([])

    def draw(self) -> None:
        pinned = self.pins.events
        self.unpin.disabled = not pinned
        typed = self.sentence.events(MAX_EVENTS)
        events, models = list(dict.fromkeys(pinned + typed)), self._chosen_models()
        if len(events) > MAX_EVENTS:
            raise UserError(f"A figure holds {MAX_EVENTS} events. Remove a pin, or drop a choice.")
        self._predict(events, models)

        titles, note = _titles(models), " ".join(inherited_caveats(*models))
        predicted = {(e, titles[name]): found for (e, name), found in self._predicted.items()}
        content = readings(predicted, pinned, note)
        if self._evidence is not None:
            for verb in dict.fromkeys(event.word.lower() for event in typed):
                content += evidence_table(verb, self._evidence.get(verb, {}))
        self.say(self.sentence.hint.strip())
        self.show_html(content, partial(_figure, predicted, note))
        options = {"models": models, **self._options}
        self.code.value = restoring_call(pinned, self.sentence.typed(), options)
        labels = short_labels(events, 60)
        self._offer(
            [
                (f"{labels[event].marked} ({titles[name]})", event, name)
                for event in dict.fromkeys(typed + events)
                for name in models
            ]
        )

    def _offer(self, subjects: Sequence[tuple[str, Event, str]]) -> None:
        """Each is a label, an event and a model."""
        labels = distinct([label for label, _, _ in subjects])
        shown = {label: (e, name) for label, (_, e, name) in zip(labels, subjects, strict=True)}
        self.explanation.offer({label: partial(self._target, *key) for label, key in shown.items()})
        self.questions.offer(
            {
                label: Subject(event.closed.text, name, self._predicted[event, name])
                for label, (event, name) in shown.items()
            }
        )

    def _predict(self, events: list[Event], models: list[str]) -> None:
        known = dict(self._predicted)
        for name in models:
            if new := [event for event in events if (event, name) not in known]:
                found = self._load(name).predict(new, self._hardware)
                known |= {(event, name): each for event, each in zip(new, found, strict=True)}
        self._predicted = {(event, name): known[event, name] for event in events for name in models}

    def _target(self, event: Event, name: str) -> AttributionTarget:
        return event_target(self._loaded[name], event, self.dimension.value, self._hardware)

    def _main_event(self, sentence: str) -> tuple[int, int] | None:
        name = self._tagger_name()
        (found,) = self._tagger().find([sentence], self._hardware)
        if not found:
            return None
        start, end, *_, distributions = max(found, key=lambda each: each.root)
        if len(self._tagger().encode(sentence).spans) <= MAX_PIECES:  # `predict` would repeat it
            self._predicted[Event(sentence, start, end), name] = distributions
        return start, end

    def _all_events(self, text: str) -> list[Mark]:
        found = (each for part in tag_text(self._tagger(), text, self._hardware) for each in part)
        return [Mark(at + event.start, at + event.end, said) for event, at, said in found]

    def _tagger(self) -> Tagger:
        return cast(Tagger, self._load(self._tagger_name()))

    def _tagger_name(self) -> str:
        """One that is switched on, or else the default."""
        named = (name for name in self._chosen_models() if not isinstance(name, Variable))
        return next(filter(is_tagger, named), TAGGER)

    def _load(self, name: str) -> Predictor:
        if name not in self._loaded:
            self.say(f"Loading {model_title(name)}…")
            self._loaded[name] = load_predictor(name, self._options.get("prompts"))
            self._loaded[name].precast(self._hardware)
            self.say("")
        return self._loaded[name]

    def _chosen_models(self) -> list[str]:
        chosen = [name for name, switch in self.models.items() if switch.value]
        if not 1 <= len(chosen) <= MAX_MODELS:
            raise UserError(f"Switch on from one to {MAX_MODELS} models.")
        return chosen

    def _offer_model(self, name: str, on: bool) -> None:
        switch = self.models[name] = ToggleButton(on, description=model_title(name))
        switch.layout.width = "auto"
        switch.icon = "check" if on else ""
        switch.observe(self._switch_model, "value")
        self._model_row.children = tuple(self.models.values())

    def _switch_model(self, change: Any) -> None:
        change.owner.icon = "check" if change.new else ""
        self.refresh()

    def _add_model(self, change: Any) -> None:
        if name := change.new.strip():
            with self.reporting():
                self._load(name)
                if name not in self.models:
                    self._offer_model(name, False)
                self.new_model.value = ""
                self.models[name].value = True

    def _pin(self, _: Button) -> None:
        if self.body.value:
            self.pins.keep([event for event, _ in self._predicted])
            self.say("Pinned. Now change the sentence, or click another word.")


def _figure(predicted: Predicted, note: str) -> StyledFigure:
    rows = [
        row
        for (event, model), found in predicted.items()
        for row in probabilities(event.marked, model, found.values())
    ]
    return distribution_panels(rows, note)


def _titles(models: Sequence[str]) -> dict[str, str]:
    """Two folders may share a name; their paths then tell them apart."""
    titles = {name: model_title(name) for name in models}
    return titles if len({*titles.values()}) == len(models) else {name: name for name in models}
