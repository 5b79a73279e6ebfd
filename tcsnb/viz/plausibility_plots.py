"""A user's own question: its candidates, and the plausible amounts beside a distribution."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

from matplotlib.axes import Axes
from pydantic import Field

from tcsnb.errors import UserError
from tcsnb.finetuning.answer_forms import asked_for
from tcsnb.finetuning.sweeps import NO_RANGE, plausible_ranges, range_in_words
from tcsnb.temporal.dimensions import UNIT_SECONDS
from tcsnb.viz.candidate_plots import cut, question_title
from tcsnb.viz.distribution_plots import AXIS_LABELS, SLANTED
from tcsnb.viz.numbers import check_total, redrawable
from tcsnb.viz.style import COLOURS, MARKERS, PAGE, StyledFigure, drawable, new_figure

MAX_CANDIDATES = 20
_YES = "Probability of yes (%)"
_MARGIN = 1.3  # a shade reaches this factor past its amounts, so that a single one shows


class Plausibility(NamedTuple):
    sentence: str
    question: str
    part: Literal["candidate", "sweep", "distribution"]
    model: str
    answer: str
    seconds: Annotated[float, Field(ge=0)]  # 0 for a candidate
    probability: Annotated[float, Field(ge=0, le=1)]
    plausible: bool


@redrawable("plausibility", Plausibility)
def plausibility_panels(rows: Sequence[Plausibility], note: str = "") -> StyledFigure:
    candidates, swept, predicted = (_part(rows, p) for p in ("candidate", "sweep", "distribution"))
    if bool(swept) != bool(predicted):
        raise UserError("The rows of a sweep and of a distribution go together.")
    if predicted:
        check_total((row.probability for row in predicted), "the distribution")
    title = question_title(rows[0].sentence, rows[0].question)
    heights = [0.6 + 0.2 * len(candidates)] * bool(candidates) + [2.2] * bool(swept)
    with new_figure(PAGE, 0.3 + 0.15 * len(title) + sum(heights)) as figure:
        bands = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        if candidates:
            _draw_candidates(bands[0].subplots(), candidates)
        if swept:
            left, right = bands[-1].subplots(1, 2)
            _draw_curve(left, swept, 0, _YES)
            _draw_curve(right, predicted, 1, "Probability (%)")
            left.set_ylim(-3, 103)
            right.set_ylim(bottom=0)
            for axes in (left, right):
                _shade(axes, swept)
        figure.suptitle("\n".join(title), x=0.01, ha="left", fontsize=8)
        figure.supxlabel(drawable(note), fontsize=6.5, color="0.3", wrap=True)
    return figure


def range_reading(rows: Sequence[Plausibility]) -> str:
    """Such as "Plausible, and shaded: 5 minutes to 3 hours." Empty where nothing was swept."""
    if not (swept := _part(rows, "sweep")):
        return ""
    said = range_in_words([row.answer for row in swept], [row.plausible for row in swept])
    return f"Plausible, and shaded: {said}." if said else NO_RANGE


def _part(rows: Sequence[Plausibility], part: str) -> list[Plausibility]:
    return sorted((row for row in rows if row.part == part), key=lambda row: row.seconds)


def _draw_candidates(axes: Axes, rows: Sequence[Plausibility]) -> None:
    colours = [COLOURS[0] if row.plausible else "0.7" for row in rows]
    bars = axes.barh(range(len(rows)), [100 * row.probability for row in rows], 0.7, color=colours)
    labels = [f"{row.probability:.0%}, {'yes' if row.plausible else 'no'}" for row in rows]
    axes.bar_label(bars, labels, padding=3, fontsize=7)
    axes.set_yticks(range(len(rows)), [cut(row.answer) for row in rows], fontsize=7.5)
    axes.set(xlim=(0, 120), xticks=range(0, 101, 25), ylim=(len(rows) - 0.5, -0.5), xlabel=_YES)
    axes.spines["bottom"].set_bounds(0, 100)


def _draw_curve(axes: Axes, rows: Sequence[Plausibility], look: int, ylabel: str) -> None:
    style: Any = {"color": COLOURS[look], "marker": MARKERS[look], "ms": 2.6, "linewidth": 1.1}
    axes.semilogx([row.seconds for row in rows], [100 * row.probability for row in rows], **style)
    axes.set_xticks([*UNIT_SECONDS.values()], [*UNIT_SECONDS], fontsize=7, **SLANTED)
    axes.minorticks_off()
    xlabel = AXIS_LABELS["frequency" if asked_for(rows[0].question) == "frequency" else "duration"]
    axes.set(xlim=(0.5, 2 * UNIT_SECONDS["centuries"]), xlabel=xlabel, ylabel=ylabel)
    axes.set_title(cut(rows[0].model, 28))


def _shade(axes: Axes, swept: Sequence[Plausibility]) -> None:
    for first, last in plausible_ranges([row.plausible for row in swept]):
        ends = swept[first].seconds / _MARGIN, swept[last].seconds * _MARGIN
        axes.axvspan(*ends, color=COLOURS[0], alpha=0.12, linewidth=0)
