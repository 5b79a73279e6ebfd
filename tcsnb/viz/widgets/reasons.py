"""Why a model said so: saliency and attention, shown on the sentence."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from ipywidgets import Button, Dropdown, IntSlider, Widget

from tcsnb.errors import UserError
from tcsnb.inspection.attention import attention
from tcsnb.inspection.probes import Probe
from tcsnb.inspection.saliency import saliency
from tcsnb.models.hardware import Hardware
from tcsnb.viz.sentences import reasons_figure
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.view import View, distinct, row


class Reasons(View):
    """Part of another view, which offers the subjects. It is slow, so it waits for its button."""

    def __init__(self, hardware: Hardware, controls: Sequence[Widget] = ()) -> None:
        self._hardware = hardware
        self._probes: list[Callable[[], Probe]] = []
        self._found: tuple[Probe, np.ndarray, np.ndarray] | None = None
        self.subject = Dropdown(layout={"width": "330px"})
        self.button = Button(description="Explain", tooltip="Show saliency and attention")
        self.layer = IntSlider(1, min=1, description="Layer", continuous_update=False)
        self._results = row(self.layer, Saver(self, "reasons"))
        super().__init__([row(self.button, *controls, self.subject)], [self._results])
        self.button.on_click(self._explain)
        self.layer.observe(self.refresh, "value")
        for control in (self.subject, *controls):
            control.observe(self._forget, "value")
        self._forget()

    def offer(self, subjects: Mapping[str, Callable[[], Probe]]) -> None:
        self._probes = list(subjects.values())
        self.subject.options = distinct(list(subjects))
        self.subject.index = 0 if subjects else None
        self._forget()

    def draw(self) -> None:
        self._results.layout.display = None if self._found else "none"
        if self._found:
            self.show(reasons_figure(*self._found, self.layer.value), "Saliency and attention")
        else:
            self.figure, self.body.value = None, ""

    def _forget(self, *_: Any) -> None:
        self._found = None
        self.refresh()

    def _explain(self, _: Button) -> None:
        self._forget()
        with self.reporting():
            if self.subject.index is None:
                raise UserError("There is nothing to explain yet.")
            self.say("Working it out…")
            probe = self._probes[self.subject.index]()
            weights, looks = saliency(probe, self._hardware), attention(probe, self._hardware)
            if self.layer.max != len(looks):
                self.layer.max = self.layer.value = len(looks)
            self._found = probe, weights, looks
            self.refresh()
