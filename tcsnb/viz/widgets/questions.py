"""A user's question about the explorer's sentence, put to a fine-tuned model."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple

from ipywidgets import HTML, Button, Dropdown, Text, Textarea

from tcsnb.data.mctaco import Candidate
from tcsnb.errors import UserError
from tcsnb.finetuning.answer_forms import asked_for
from tcsnb.finetuning.answerer import Answerer
from tcsnb.finetuning.asking import TOO_LONG, check_question, download_notice
from tcsnb.finetuning.ensemble import Ensemble, load_answerer
from tcsnb.finetuning.sweeps import sweep
from tcsnb.models.hardware import Hardware
from tcsnb.store.model_names import model_title
from tcsnb.store.run import inherited_caveats
from tcsnb.temporal.dimensions import UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz import markup
from tcsnb.viz.plausibility_plots import (
    MAX_CANDIDATES,
    Plausibility,
    plausibility_panels,
    range_reading,
)
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.view import View, distinct, row


class Subject(NamedTuple):
    sentence: str
    model: str  # that gave the distributions
    distributions: dict[str, Distribution]


class Questions(View):
    """Part of the explorer, which offers the subjects. It is slow, so it waits for its button."""

    def __init__(self, answerer: str, hardware: Hardware) -> None:
        self._name, self._hardware = answerer, hardware
        self._subjects: list[Subject] = []
        wide = {"width": "auto", "max_width": "820px"}
        self.question = Text(placeholder="Ask about it: How long did the walk take?", layout=wide)
        self.candidates = Textarea(rows=2, layout=wide)
        self.candidates.placeholder = (
            "Answers to judge, one a line. How long and how often need none."
        )
        self.subject = Dropdown(layout={"width": "auto", "max_width": "100%"})
        self.button = Button(description="Answer", tooltip="Judge the candidates")
        self.saver = Saver(self, "answers")
        self.notice = HTML(markup.as_text(download_notice(answerer)))
        above = [self.question, self.candidates, row(self.button, self.subject, self.notice)]
        super().__init__(above, [self.saver])
        self.body.observe(self._show_saver, "value")
        self._show_saver()
        self.button.on_click(self.refresh)
        self.subject.observe(self._forget, "value")

    def offer(self, subjects: Mapping[str, Subject]) -> None:
        self._subjects = list(subjects.values())
        self.subject.options = distinct(list(subjects))
        self.subject.index = 0 if subjects else None
        self._forget()

    def draw(self) -> None:
        if self.subject.index is None:
            raise UserError("Type a sentence above, and click its event.")
        subject = self._subjects[self.subject.index]
        rows = self._probabilities(subject, *self._typed())
        note = " ".join(inherited_caveats(self._name, subject.model))
        reading = markup.paragraph(range_reading(rows))
        self.show(plausibility_panels(rows, note), "Each answer's probability of yes", reading)

    def _typed(self) -> tuple[str, list[str]]:
        candidates = [line.strip() for line in self.candidates.value.split("\n") if line.strip()]
        check_question(question := self.question.value.strip(), candidates)
        if len(candidates) > MAX_CANDIDATES:
            raise UserError(f"A figure holds {MAX_CANDIDATES} candidates.")
        return question, candidates

    def _probabilities(
        self, subject: Subject, question: str, candidates: list[str]
    ) -> list[Plausibility]:
        asked, amounts = (subject.sentence, question), sweep(question)
        put = [Candidate(*asked, answer) for answer in [*candidates, *amounts]]
        judged = self._answerer.answer(put, self._hardware)
        if any(each.cut for each in judged):
            self.say(TOO_LONG)
        lengths = [0.0] * len(candidates) + [*amounts.values()]
        own = f" {model_title(self._name)}".removesuffix(" Answerer")
        rows = [
            Plausibility(
                *asked,
                part="sweep" if seconds else "candidate",
                model=f"Answerer{own}",
                answer=each.answer,
                seconds=seconds,
                probability=round(each.probability, 6),
                plausible=each.label == "yes",
            )
            for each, seconds in zip(judged, lengths, strict=True)
        ]
        if amounts:
            title = model_title(subject.model)
            predicted = subject.distributions[str(asked_for(question))]
            rows += [
                Plausibility(
                    *asked, "distribution", title, unit, UNIT_SECONDS[unit], round(p, 6), False
                )
                for unit, p in predicted.as_dict().items()
            ]
        return rows

    @cached_property
    def _answerer(self) -> Answerer | Ensemble:
        self.say("Loading the answerer…")
        answerer = load_answerer(self._name)
        self.notice.value = ""
        self.say("")
        return answerer

    def _show_saver(self, *_: Any) -> None:
        self.saver.layout.display = None if self.body.value else "none"

    def _forget(self, *_: Any) -> None:
        self.clear()
        self.say("")
