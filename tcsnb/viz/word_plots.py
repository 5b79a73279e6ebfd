"""Figures that are made of words: weights on a sentence, and examples of mining."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path
from pydantic import FiniteFloat

from tcsnb.temporal.dimensions import DIMENSIONS
from tcsnb.viz.numbers import redrawable
from tcsnb.viz.style import COLOURS, FONT, PAGE, StyledFigure, drawable, new_figure, wrapped

if TYPE_CHECKING:
    from tcsnb.explain.attribution_targets import AttributionTarget

_LINE, _MARGIN, _GAP = 0.2, 0.08, 0.055  # inches
_LONGEST_WORD = 40
_SIZE = 8


class WordWeight(NamedTuple):
    view: str  # says what the weights are
    word: str
    weight: FiniteFloat


class MinedExample(NamedTuple):
    dimension: str
    value: str
    sentence: str
    verb: str
    argument: str


class _Word(NamedTuple):
    text: str
    shade: Any = None
    underlined: bool = False


class _Sheet:
    """Text that flows down from the top, in inches. The figure is made once its height is known."""

    def __init__(self) -> None:
        self._y = _MARGIN
        self._strokes: list[Callable[[Axes], object]] = []

    def caption(self, text: str) -> None:
        for line in wrapped(text, PAGE - 2 * _MARGIN, 7):
            self.write(_MARGIN, line, size=7, color="0.3")
            self._y += 0.75 * _LINE
        self._y += 0.15 * _LINE

    def write(self, x: float, text: str, **style: Any) -> None:
        style.setdefault("size", _SIZE)
        baseline = self._y + 0.66 * _LINE
        self._strokes.append(lambda page: page.text(x, baseline, text, **style))

    def flow(self, words: Sequence[_Word], left: float = _MARGIN) -> None:
        x = left
        for word in words:
            text = drawable(word.text)
            text = text[:_LONGEST_WORD] + "…" * (len(text) > _LONGEST_WORD)
            width = _width(text) + _GAP
            if x + width > PAGE - _MARGIN and x > left:
                x, self._y = left, self._y + _LINE
            if word.shade is not None:
                self._fill(x, self._y + 0.01, width, _LINE - 0.03, word.shade)
            if word.underlined:
                self._fill(x + _GAP / 2, self._y + _LINE - 0.04, width - _GAP, 0.011, "black")
            self.write(x + _GAP / 2, text)
            x += width
        self._y += 1.3 * _LINE

    def figure(self) -> StyledFigure:
        with new_figure(PAGE, self._y, layout=None) as figure:
            page = figure.add_axes((0, 0, 1, 1), xlim=(0, PAGE), ylim=(self._y, 0))
            page.set_axis_off()
            for stroke in self._strokes:
                stroke(page)
        return figure

    def _fill(self, x: float, y: float, width: float, height: float, colour: Any) -> None:
        box = Rectangle((x, y), width, height, facecolor=colour, linewidth=0)
        self._strokes.append(lambda page: page.add_artist(box))


def explanation_figure(
    target: "AttributionTarget",
    weights: np.ndarray,
    attention: np.ndarray,
    layer: int,
    note: str = "",
) -> StyledFigure:
    """`weights` are the saliency and `attention` the attention. Layers count from 1.

    Encoders park their spare attention on punctuation and special tokens, so it is left out.
    """
    salient = list(zip(target.words, weights.tolist(), strict=True))
    shares = zip(target.words, attention[layer - 1].tolist(), strict=True)
    attended = [(word, share) for word, share in shares if any(map(str.isalnum, word))]
    elsewhere = 1 - sum(share for _, share in attended)
    views = {
        f"Why “{target.claim}”? Blue words speak for that answer, and underlined orange words "
        "against it (saliency).": salient,
        f"What {target.reader} looks at in layer {layer} (attention). Not shown: the "
        f"{elsewhere:.0%} that goes to punctuation and to the model's own markers.": attended,
    }
    rows = [
        WordWeight(view, word, round(value, 6))
        for view, values in views.items()
        for word, value in values
    ]
    return weighted_words(rows, note)


@redrawable("word_weights", WordWeight)
def weighted_words(rows: Sequence[WordWeight], note: str = "") -> StyledFigure:
    """The sentence once for each view. A negative weight is underlined too, for grey print."""
    sheet = _Sheet()
    for view, group in groupby(rows, key=lambda row: row.view):
        words = list(group)
        darkest = max(abs(word.weight) for word in words)
        sheet.caption(f"{view} The darker a word, the more it counts.")
        sheet.flow([_shaded(word.word, word.weight / (darkest or 1)) for word in words])
    sheet.caption(note)
    return sheet.figure()


def one_of_each(batches: Iterable[pd.DataFrame]) -> list[MinedExample]:
    """For each dimension, the first tuple whose sentence fills about one line."""
    found: dict[str, MinedExample] = {}
    for tuples in batches:
        best = tuples.iloc[abs(tuples.sentence.str.len() - 60).argsort(kind="stable")]
        for row in best.drop_duplicates("dimension")[[*MinedExample._fields]].to_numpy():
            found.setdefault(row[0], MinedExample(*row))
        if len(found) == len(DIMENSIONS):
            break
    return [found[name] for name in DIMENSIONS if name in found]


@redrawable("mined_examples", MinedExample)
def mined_examples(rows: Sequence[MinedExample], note: str = "") -> StyledFigure:
    """The paper's Figure 3: a sentence for each dimension, and the value that it gives."""
    sheet = _Sheet()
    for row in rows:
        dimension = drawable(row.dimension).replace("_", " ").capitalize()
        sheet.write(_MARGIN, dimension, weight="bold", size=7.5)
        sheet.write(1.0, drawable(row.value), color=COLOURS[0])
        sheet.flow(list(_marked_words(row)), left=1.65)
    sheet.caption(f"The verb is underlined. The shaded argument is cut from the event. {note}")
    return sheet.figure()


def _shaded(word: str, share: float) -> _Word:
    colour = COLOURS[3] if share > 0 else COLOURS[1]
    return _Word(word, to_rgba(colour, abs(share)), underlined=share < -0.1)


def _marked_words(row: MinedExample) -> Iterator[_Word]:
    for place, part in enumerate(row.sentence.partition(row.argument or row.sentence)):
        shade = to_rgba(COLOURS[1], 0.45) if place == 1 else None
        for word in part.split():
            yield _Word(word, shade, place != 1 and word.strip(".,;:!?\"'") == row.verb)


def _width(text: str) -> float:
    font = FontProperties(family=FONT, size=_SIZE)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0] / 72
