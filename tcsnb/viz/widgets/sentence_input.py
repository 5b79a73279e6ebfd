"""A box for a sentence or a paragraph, and its words as buttons."""

from collections.abc import Callable
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from ipywidgets import HTML, Text, ToggleButtons, VBox

from tcsnb.data.documents import check_text
from tcsnb.data.marked_events import Event, VerbFinder
from tcsnb.data.template import Span, Template
from tcsnb.errors import UserError
from tcsnb.mining.sentences import sentence_spans
from tcsnb.viz.highlights import Mark, legend, shade, tooltip
from tcsnb.viz.widgets.restoring import Typed, marked
from tcsnb.viz.widgets.view import distinct

MAX_WORDS = 1000  # of a paragraph; each is a button
_SMALL_EDIT = 0.6  # the least share of words that two versions of a sentence have in common
_HINT = "Type a sentence or paste a paragraph, and press Enter. Try: I took a {walk|nap|vacation}"


class SentenceInput(VBox):
    """Several sentences with no mark are a paragraph, whose events `find_all` gives."""

    def __init__(
        self,
        text: str,
        on_change: Callable[[], None],
        find_verb: VerbFinder,
        find_all: Callable[[str], list[Mark]],
    ) -> None:
        self.text = Text(text, placeholder=_HINT, continuous_update=False)
        self.text.layout.width = "auto"
        self.words = ToggleButtons(style={"button_width": "auto"})
        self.words.layout.max_height, self.words.layout.overflow = "210px", "auto"
        self.colours = HTML()
        super().__init__([self.text, self.words, self.colours], layout={"max_width": "820px"})
        self._on_change, self._find_verb, self._find_all = on_change, find_verb, find_all
        self.hint, self._problem = "", ""
        self._clicked: int | None = None
        self._likeliest: int | None = None  # the event before any click
        self._drawn: list[str] = []  # the buttons that the browser has
        self._sentences: list[Span] = []  # of a paragraph
        self._class = f"tcsnb-words-{self.words.model_id}"
        self.words.add_class(self._class)
        self.text.observe(self.read, "value")
        self.words.observe(self._click, "index")

    def events(self, limit: int) -> list[Event]:
        template = Template.parse(self.text.value)
        if self.words.index is None:
            raise UserError(self._problem or f"Click the word that names the event. {self.hint}")
        if not self._sentences:
            return template.events(self.words.index, limit)
        start, end = template.words[self.words.index]
        left, right = next(span for span in self._sentences if start < span[1])
        return [Event(template.text[left:right], start - left, end - left)]

    def typed(self) -> Typed:
        """What is in the box, with its event."""
        if self._sentences:
            return self.text.value, self.words.index
        template = Template.parse(self.text.value)
        return marked(Event(template.text, *template.words[self.words.index]))

    def read(self, *_: Any, word: int | None = None) -> None:
        """Offer the words of what is in the box, and answer for `word` or the likeliest event."""
        with self.words.hold_sync():  # a browser that repaints now takes cores from the model
            self.words.unobserve(self._click, "index")  # what follows is no click
            self._offer_words()
            self.words.layout.display = None if self.words.options else "none"
            if word is not None:
                if not 0 <= word < len(self.words.options):
                    raise UserError(self._problem or f"The text has no word number {word}.")
                self.words.index = word
            self.words.observe(self._click, "index")
            self._on_change()

    def _click(self, _: Any) -> None:
        self._clicked = self.words.index
        if not self._sentences:
            self.hint = Template.parse(self.text.value).hint
        self._on_change()

    def _offer_words(self) -> None:
        clicked, self._clicked = None if self._sentences else self._clicked, None
        before = [label.strip() for label in self.words.options]
        self._sentences, self._problem, self.hint, self.colours.value = [], "", "", ""
        self.words.options, self.words.tooltips = [], []
        with suppress(UserError):  # `events` says what is wrong
            template = Template.parse(self.text.value)
            sentences = list(sentence_spans(template.text))
            if template.marked is None and template.plain == template.text and sentences[1:]:
                return self._offer_paragraph(template, sentences)
            labels = distinct([template.text[start:end][:60] for start, end in template.words])
            self._set_buttons(labels)
            self.hint, places = template.hint, _places_after_edit(before, labels)
            # A click outlives a small edit, unless that touched the word or the sentence's verb.
            if template.marked is None and clicked in places and self._likeliest in (None, *places):
                self.words.index = self._clicked = places[clicked]
                self._likeliest = places.get(self._likeliest)
                self.hint += f" The event is still “{labels[self._clicked]}”, which you clicked."
            else:
                self._likeliest = None  # in case that there is no parser
                self.words.index = self._likeliest = self._likeliest_event(template)

    def _likeliest_event(self, template: Template) -> int | None:
        if template.marked is not None:
            return template.marked
        verb = self._find_verb(template.plain)
        return template.word_at(verb[0]) if verb else None

    def _set_buttons(self, labels: list[str]) -> None:
        """ToggleButtons keeps all its old buttons if the new labels are the first of the old."""
        if labels == self._drawn[: len(labels)] != self._drawn:
            labels = [*labels[:-1], labels[-1] + " "]
        self.words.options = self._drawn = labels
        self.words.index = None

    def _offer_paragraph(self, template: Template, sentences: list[Span]) -> None:
        text, words = template.text, template.words
        try:
            if len(words) > MAX_WORDS:
                raise UserError(f"For more than {MAX_WORDS:,} words, call tcsnb.annotate(text).")
            check_text(text)
            found = ((template.word_at(start), said) for start, _, said in self._find_all(text))
            events = {place: said for place, said in found if place is not None}
        except UserError as error:
            self._problem = str(error)
            return
        # Each button takes the punctuation around its word, so that the row reads as the text.
        cuts = [max(end, text.rfind(" ", end, start)) for (_, end), (start, _) in pairwise(words)]
        labels = [text[start:end].strip()[:60] for start, end in pairwise([0, *cuts, len(text)])]
        self._sentences, self._problem = (
            sentences,
            "No event was found. Click a word to ask anyway.",
        )
        self._set_buttons(distinct(labels))
        self.words.tooltips = [tooltip(events[n]) if n in events else "" for n in range(len(words))]
        self.words.index = min(events, default=None)
        self.colours.value = self._style({n: shade(said) for n, said in events.items()})
        self.colours.value += legend("Click an event to open it.")

    def _style(self, shades: dict[int, str]) -> str:
        """The buttons have no colours of their own, so a style sheet picks them by their places."""
        button = f".{self._class} button.jupyter-button"
        plain = "background:none;box-shadow:none;margin:1px 0.5px;padding:0 2px;border-radius:4px"
        rules = [
            f"{button} {{{plain};height:22px;line-height:22px}}",
            f"{button}.mod-active {{outline:2px solid;outline-offset:-2px;font-weight:bold}}",
            *(
                f"{button}:nth-child({n + 1}) {{background:{c};color:#111}}"
                for n, c in shades.items()
            ),
        ]
        return f"<style>{''.join(rules)}</style>"


def _places_after_edit(before: list[str], after: list[str]) -> dict[int | None, int]:
    """Where each word that was kept now stands. Empty if it is another sentence altogether."""
    matcher = SequenceMatcher(None, before, after)
    blocks = matcher.get_matching_blocks() if matcher.ratio() >= _SMALL_EDIT else []
    return {old + n: new + n for old, new, size in blocks for n in range(size)}
