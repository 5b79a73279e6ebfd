"""One look for every figure."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
import seaborn
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

COLUMN, PAGE = 3.03, 6.3  # inches: one column and the text width of an ACL paper
# From Okabe and Ito's palette, ordered so that neighbours differ in grey print too.
COLOURS = ("#0072B2", "#E69F00", "#000000", "#56B4E9", "#D55E00", "#009E73")

_STYLE: Any = {
    **seaborn.axes_style("ticks"),
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "font.sans-serif": ["DejaVu Sans"],  # comes with matplotlib, so figures match everywhere
    "font.size": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "tcsnb",
    "text.parse_math": False,  # a user's "$5 or $6" is not a formula
}


class StyledFigure(Figure):
    """Keeps the style when saved, and shows as a picture in a kernel that never used pyplot."""

    def savefig(self, *args: Any, **options: Any) -> None:
        with matplotlib.rc_context(_STYLE):
            super().savefig(*args, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=240)
        return picture.getvalue(), {"width": round(self.get_figwidth() * 120)}


@contextmanager
def new_figure(width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_STYLE):
        yield StyledFigure(figsize=(width, height), layout="constrained")
