"""What a masking strategy does: to a whole text, and to one example."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.ticker import PercentFormatter

from tcsnb.tapt.words import WORD
from tcsnb.viz.markup import as_text
from tcsnb.viz.style import COLOURS, PAGE, StyledFigure, drawable, new_figure

_MASKED = f"background:{COLOURS[1]};color:#000;border-radius:3px;padding:0 2px"
_CANDIDATE = "text-decoration:underline dotted;text-underline-offset:3px"


def masked_shares(
    probabilities: Mapping[str, Sequence[np.ndarray]], about_time: np.ndarray
) -> StyledFigure:
    """The share of all words that each strategy masks. `about_time` has a flag for each word."""
    joined = np.array([np.concatenate(each) for each in probabilities.values()])
    time, other = (100 * (joined * flags).mean(1) for flags in (about_time, ~about_time))
    places = np.arange(len(probabilities))
    with new_figure(PAGE, 0.75 + 0.21 * len(probabilities)) as figure:
        axes = figure.subplots()
        axes.barh(places, time, 0.7, color=COLOURS[1], label="time words")
        bars = axes.barh(places, other, 0.7, left=time, color=COLOURS[0], label="other words")
        axes.bar_label(bars, [f"{share:.1f}%" for share in time + other], padding=3)
        axes.set_yticks(places, [*map(drawable, probabilities)])
        axes.set(xlabel="Share of all words that an epoch masks", ylim=(len(places) - 0.4, -0.6))
        axes.set_xlim(0, max(1, 1.12 * (time + other).max()))
        axes.xaxis.set_major_formatter(PercentFormatter(decimals=0))
        axes.locator_params(axis="x", integer=True)
        figure.legend(loc="outside upper right", ncols=2)
    return figure


def marked_text(text: str, probabilities: np.ndarray, masked: np.ndarray) -> str:
    """HTML: the masked words are highlighted, and the other candidates are underlined."""
    parts, end = [], 0
    for word, chance, is_masked in zip(WORD.finditer(text), probabilities, masked, strict=True):
        shown = as_text(word[0])
        if is_masked:
            shown = f'<mark style="{_MASKED}">{shown}</mark>'
        elif chance:
            shown = f'<span style="{_CANDIDATE}">{shown}</span>'
        parts += [as_text(text[end : word.start()]), shown]
        end = word.end()
    return "".join(parts) + as_text(text[end:])
