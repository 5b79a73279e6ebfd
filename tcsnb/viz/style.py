"""One look for every figure."""

import io
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, Literal

import matplotlib
import seaborn
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

COLUMN, PAGE = 3.03, 6.3  # inches: one column and the text width of an ACL paper
SCREEN_DPI = 130
# From Okabe and Ito's palette, ordered so that neighbours differ in grey print too.
COLOURS = ("#0072B2", "#E69F00", "#000000", "#56B4E9", "#D55E00", "#009E73")
MARKERS = "osD^vP"  # one for each colour, so that colour is never the only sign

FONT = "DejaVu Sans"  # comes with matplotlib, so figures match everywhere
_STYLE: Any = {
    **seaborn.axes_style("ticks"),
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 9,
    "font.sans-serif": [FONT],
    "font.size": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "tcsnb",
    "text.parse_math": False,  # a user's "$5 or $6" is not a formula
}


def styled() -> AbstractContextManager[None]:
    return matplotlib.rc_context(_STYLE)


class StyledFigure(Figure):
    """Keeps the style when saved, and shows as a picture in a kernel that never used pyplot."""

    numbers = ""  # CSV from which `tcsnb.redraw` makes the figure again, if it can

    def savefig(self, *args: Any, **options: Any) -> None:
        with styled():
            super().savefig(*args, **options)

    def png(self, dpi: float = 1.5 * SCREEN_DPI) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=dpi)
        return picture.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(2 * SCREEN_DPI), {"width": round(self.get_figwidth() * SCREEN_DPI)}


@contextmanager
def new_figure(
    width: float, height: float, layout: Literal["constrained"] | None = "constrained"
) -> Iterator[StyledFigure]:
    with styled():
        yield StyledFigure(figsize=(width, height), layout=layout)


def drawable(text: str) -> str:
    """On one line, and with its name in place of a character that the font lacks."""
    return "".join(
        each if ord(each) in _glyphs() else f"[{unicodedata.name(each, '?').lower()}]"
        for each in " ".join(text.split())
        if unicodedata.category(each) not in ("Cc", "Cf", "Cs")
    )


def wrapped(text: str, inches: float, font_size: float) -> list[str]:
    """The lines of `text` in so wide a space."""
    return textwrap.wrap(drawable(text), int(inches * 120 / font_size))


@cache
def _glyphs() -> frozenset[int]:
    return frozenset(font_manager.get_font(font_manager.findfont(FONT)).get_charmap())
