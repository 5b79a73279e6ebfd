"""The events that the explorer keeps on screen, each with a button that removes it."""

from collections.abc import Callable, Sequence
from functools import partial

from ipywidgets import Button, HBox, Layout

from tcsnb.data.marked_events import Event
from tcsnb.viz.distribution_plots import MAX_EVENTS
from tcsnb.viz.event_labels import short_labels


class Pins(HBox):
    def __init__(self, events: Sequence[Event], on_change: Callable[[], None]) -> None:
        super().__init__(layout=Layout(flex_flow="row wrap"))
        self._on_change = on_change
        self.buttons = [Button(icon="times", layout={"width": "auto"}) for _ in range(MAX_EVENTS)]
        for place, button in enumerate(self.buttons):
            button.on_click(partial(self._remove, place))
        self._offer(events)

    def keep(self, events: Sequence[Event]) -> None:
        self._offer(events)
        self._on_change()

    def _offer(self, events: Sequence[Event]) -> None:
        self.events = list(dict.fromkeys(events))
        for button, label in zip(
            self.buttons, short_labels(self.events, 42).values(), strict=False
        ):
            button.description = f"Unpin: {label.marked}"
        self.children = self.buttons[: len(self.events)]

    def _remove(self, place: int, _: Button) -> None:
        self.keep(self.events[:place] + self.events[place + 1 :])
