"""Why a model said so: saliency and attention, shown on the sentence."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from ipywidgets import Button, Dropdown, IntSlider, Widget

from tcsnb.errors import UserError
from tcsnb.explain.attention_weights import attention
from tcsnb.explain.attribution import saliency
from tcsnb.explain.attribution_targets import AttributionTarget
from tcsnb.models.hardware import Hardware
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.view import View, distinct, row
from tcsnb.viz.word_plots import explanation_figure


class ExplanationView(View):
    """Part of another view, which offers the subjects. It is slow, so it waits for its button."""

    def __init__(self, hardware: Hardware, controls: Sequence[Widget] = ()) -> None:
        self._hardware = hardware
        self._targets: list[Callable[[], AttributionTarget]] = []
        self._found: tuple[AttributionTarget, np.ndarray, np.ndarray] | None = None
        self.subject = Dropdown(layout={"width": "auto", "max_width": "100%"})
        self.button = Button(description="Explain", tooltip="Show which words mattered")
        self.button.layout.width = "90px"
        self.layer = IntSlider(1, min=1, description="Layer", continuous_update=False)
        self._results = row(self.layer, Saver(self, "explanation"))
        super().__init__([row(self.button, *controls, self.subject)], [self._results])
        self.button.on_click(self._explain)
        self.layer.observe(self.refresh, "value")
        for control in (self.subject, *controls):
            control.observe(self._forget, "value")
        self._forget()

    def offer(self, subjects: Mapping[str, Callable[[], AttributionTarget]]) -> None:
        self._targets = list(subjects.values())
        with self.subject.hold_sync():
            self.subject.options = distinct(list(subjects))
            self.subject.index = 0 if subjects else None
        self._forget()

    def draw(self) -> None:
        self._results.layout.display = None if self._found else "none"
        if self._found:
            self.show(explanation_figure(*self._found, self.layer.value), "Saliency and attention")
        else:
            self.clear()

    def _forget(self, *_: Any) -> None:
        self._found = None
        self.refresh()

    def _explain(self, _: Button) -> None:
        self._forget()
        with self.reporting():
            if self.subject.index is None:
                raise UserError("There is nothing to explain yet.")
            self.say("Working it out…")
            target = self._targets[self.subject.index]()
            weights, by_layer = saliency(target, self._hardware), attention(target, self._hardware)
            if self.layer.max != len(by_layer):
                self.layer.max = self.layer.value = len(by_layer)
            self._found = target, weights, by_layer
            self.refresh()
