"""A browser of a run's answers to MC-TACO's questions, alone or against another run's."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from ipywidgets import HTML, Dropdown, Select, Text

from tcsnb.data.mctaco import Candidate, group_by_question
from tcsnb.errors import UserError
from tcsnb.evaluation.members import Member, as_candidates, read_member
from tcsnb.explain.attribution_targets import answer_target
from tcsnb.finetuning.answerer import Answerer
from tcsnb.models.hardware import choose_hardware
from tcsnb.store.run import MODEL, read_records
from tcsnb.viz.candidate_plots import Judgement, candidate_dots
from tcsnb.viz.widgets.explanation_view import ExplanationView
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.view import View, distinct, row

_EVERY_CATEGORY = "Every category"
_OUTCOMES = ("Wrong", "Right", "Right or wrong", "The two runs disagree")


class RunBrowser(View):
    """A question is right if all its candidates are. With an `answerer`, it can explain them."""

    def __init__(
        self,
        rows: Sequence[Candidate],
        run: Member,
        answerer: Answerer | None = None,
        device: str = "auto",
    ) -> None:
        answerer = None if answerer and answerer.shares_prefix else answerer
        self._rows, self._runs, self._answerer = rows, [run], answerer
        self._hardware = choose_hardware(device)
        self._gold = np.array([candidate.label for candidate in rows])
        self._questions = group_by_question(rows)
        self._listed: list[list[int]] = []

        categories = sorted({candidate.category for candidate in rows} - {""})
        self.category = Dropdown(options=[_EVERY_CATEGORY, *categories], layout={"width": "150px"})
        self.outcome = Dropdown(options=_OUTCOMES, layout={"width": "180px"})
        if (run.says_yes == self._gold).all():
            self.outcome.value = "Right"
        self.other = Text(placeholder="Compare with a run or a prediction file")
        self.other.continuous_update = False
        self.count = HTML()
        self.question = Select(rows=6, layout={"width": "auto", "max_width": "820px"})
        self.explanation = ExplanationView(self._hardware)
        above = [row(self.category, self.outcome, self.other, self.count), self.question]
        super().__init__(above, [Saver(self, "question"), *[self.explanation] * bool(answerer)])

        self.question.observe(self.refresh, "index")
        self.category.observe(self._list_questions, "value")
        self.outcome.observe(self._list_questions, "value")
        self.other.observe(self._read_other, "value")
        self._list_questions()

    @classmethod
    def of_run(cls, run: str | Path, device: str = "auto") -> "RunBrowser":
        """Browse a finished run of 04_finetuning or 05_ensembles."""
        folder = Path(run).expanduser()
        records = read_records(folder)
        if not records or "question" not in records[0]:
            raise UserError(f"{folder} is not a run that answered MC-TACO's kind of question.")
        rows = as_candidates(records)
        answerer = Answerer.load(folder) if (folder / MODEL).is_dir() else None
        return cls(rows, read_member(folder, rows), answerer, device)

    def draw(self) -> None:
        self.explanation.offer({})
        if self.outcome.value == _OUTCOMES[-1] and len(self._runs) < 2:
            raise UserError("Type the folder of another run, to compare with it.")
        if self.question.index is None:
            raise UserError("No question fits both filters.")
        places = self._listed[self.question.index]
        judgements = [self._judgement(run, place) for run in self._runs for place in places]
        note = " ".join(dict.fromkeys(caveat for run in self._runs for caveat in run.caveats))
        self.show(candidate_dots(judgements, note), "Each candidate's probability of yes")
        if self._answerer:
            target = partial(answer_target, self._answerer, hardware=self._hardware)
            candidates = (self._rows[place] for place in places)
            self.explanation.offer({each.answer: partial(target, each) for each in candidates})

    def _judgement(self, run: Member, place: int) -> Judgement:
        each, gold = self._rows[place], "yes" if self._gold[place] else "no"
        chance = float((run.says_yes if run.probabilities is None else run.probabilities)[place])
        return Judgement(
            each.sentence, each.question, each.answer, gold, run.name, round(chance, 6)
        )

    def _fits(self, places: list[int]) -> bool:
        if self.category.value not in (_EVERY_CATEGORY, self._rows[places[0]].category):
            return False
        ours, theirs = self._runs[0].says_yes[places], self._runs[-1].says_yes[places]
        right = (ours == self._gold[places]).all()
        return (not right, right, True, (ours != theirs).any())[self.outcome.index]

    def _list_questions(self, *_: Any) -> None:
        self._listed = [places for places in self._questions if self._fits(places)]
        self.count.value = f"{len(self._listed):,} of {len(self._questions):,} questions"
        self.question.unobserve(self.refresh, "index")  # draw once, when the list is whole
        self.question.options = distinct([self._rows[at].question[:200] for at, *_ in self._listed])
        self.question.index = 0 if self._listed else None
        self.question.observe(self.refresh, "index")
        self.refresh()

    def _read_other(self, change: Any) -> None:
        with self.reporting():
            name = change.new.strip()
            others = [read_member(Path(name).expanduser(), self._rows)] if name else []
            self._runs[1:] = [replace(other, name=f"Other: {other.name}") for other in others]
            self._list_questions()
