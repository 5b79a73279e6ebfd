"""One MC-TACO question: each candidate's probability beside its gold label."""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from tcsnb.viz.numbers import redrawable
from tcsnb.viz.style import COLOURS, MARKERS, PAGE, StyledFigure, drawable, new_figure, wrapped

_TITLE_LINES = 6


class Judgement(NamedTuple):
    sentence: str
    question: str
    answer: str
    gold: str
    run: str
    probability: Annotated[float, Field(ge=0, le=1)]  # of yes


@redrawable("candidates", Judgement)
def candidate_dots(rows: Sequence[Judgement], note: str = "") -> StyledFigure:
    """The half of each row where a dot would be right is shaded."""
    candidates = list(dict.fromkeys((row.answer, row.gold.lower()) for row in rows))
    runs = list(dict.fromkeys(row.run for row in rows))
    title = question_title(rows[0].sentence, rows[0].question)
    with new_figure(PAGE, 1.05 + 0.15 * len(title) + 0.2 * len(candidates)) as figure:
        axes = figure.subplots()
        for place, (_, gold) in enumerate(candidates):
            axes.barh(place, 50, 0.86, left=50 * (gold == "yes"), color="0.92", linewidth=0)
        marks = []
        for index, run in enumerate(runs):
            own = [row for row in rows if row.run == run]
            shift = 0.25 * (index - (len(runs) - 1) / 2)
            places = [candidates.index((row.answer, row.gold.lower())) + shift for row in own]
            style: Any = {
                "marker": MARKERS[index % len(MARKERS)],
                "color": COLOURS[index % len(COLOURS)],
            }
            marks += axes.plot([100 * r.probability for r in own], places, ls="", ms=4, **style)
        axes.axvline(50, color="0.5", linewidth=0.6)
        names = [f"{cut(answer)}  [gold: {drawable(gold)}]" for answer, gold in candidates]
        axes.set_yticks(range(len(candidates)), names, fontsize=7.5)
        axes.set(xlim=(-2, 102), ylim=(len(candidates) - 0.5, -0.5))
        axes.set_xlabel("Probability of yes (%); right answers lie in the shade")
        keys = [*map(cut, runs)]
        axes.legend(marks, keys, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderpad=0)
        figure.suptitle("\n".join(title), x=0.01, ha="left", fontsize=8)
        figure.supxlabel(drawable(note), fontsize=6.5, color="0.3", wrap=True)
    return figure


def question_title(*parts: str) -> list[str]:
    return [line for part in parts for line in wrapped(part, PAGE - 0.2, 8)[:_TITLE_LINES]]


def cut(text: str, room: int = 40) -> str:
    text = drawable(text)
    return text[:room] + "…" * (len(text) > room)
