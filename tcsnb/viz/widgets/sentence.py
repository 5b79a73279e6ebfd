"""A box for a sentence, and its words as buttons."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ipywidgets import Text, ToggleButtons, VBox

from tcsnb.data.choices import Template
from tcsnb.data.events import Event
from tcsnb.errors import UserError
from tcsnb.mining.parsing import main_verb
from tcsnb.viz.widgets.view import distinct

_HINT = "Type a sentence and press Enter. Try a choice: I took a {walk|nap|vacation}"


class SentenceInput(VBox):
    def __init__(self, text: str, on_change: Callable[[], None]) -> None:
        self.text = Text(text, placeholder=_HINT, continuous_update=False)
        self.text.layout.width = "auto"
        self.words = ToggleButtons(style={"button_width": "auto"})
        self.words.layout.max_height, self.words.layout.overflow = "100px", "auto"
        super().__init__([self.text, self.words], layout={"max_width": "820px"})
        self._on_change, self._clicked = on_change, ""
        self.text.observe(self._type, "value")
        self.words.observe(self._click, "index")
        self._offer_words()

    def events(self, limit: int) -> list[Event]:
        template = Template.parse(self.text.value)
        if self.words.index is None:
            raise UserError("Click the word that names the event.")
        return template.events(self.words.index, limit)

    def _type(self, _: Any) -> None:
        with self.words.hold_sync():  # a browser that repaints now takes cores from the model
            self._offer_words()
            self._on_change()

    def _click(self, _: Any) -> None:
        self._clicked = self.words.value
        self._on_change()

    def _offer_words(self) -> None:
        self.words.unobserve(self._click, "index")  # what follows is no click
        labels, event = [], None
        with suppress(UserError):  # `events` says what is wrong; without spaCy, the user clicks
            template = Template.parse(self.text.value)
            labels = distinct([template.text[start:end][:60] for start, end in template.words])
            event = self._likeliest_event(template, labels)
        with self.words.hold_sync():
            self.words.options = labels
            self.words.index = event
        self.words.observe(self._click, "index")

    def _likeliest_event(self, template: Template, labels: list[str]) -> int | None:
        if template.marked is not None:
            return template.marked
        if self._clicked in labels:  # an edit elsewhere in the sentence keeps the event
            return labels.index(self._clicked)
        verb = main_verb(template.plain)
        return template.word_at(verb[0]) if verb else None
