"""A text as HTML, with its events coloured by duration."""

import html
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tcsnb.temporal.dimensions import DIMENSIONS, UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.markup import as_text, paragraph

# ColorBrewer's red-yellow-blue, which readers with colour blindness can order, made paler.
_SHADES = "#f4978e #f9b68f #fdd9a0 #fdf3b5 #e3f1d4 #c9e8f0 #a5d0e8 #9db9e6 #b7a9e0"
SHADES = dict(zip(UNIT_SECONDS, _SHADES.split(), strict=True))
PAGE_START = '<!doctype html><html lang="en"><meta charset="utf-8"><title>Events, by tcsnb</title>'
_NO_ANSWER = "#dddddd"
_STYLE = """<style>
.tcsnb-text {white-space: pre-wrap; line-height: 2; overflow-wrap: anywhere; max-width: 52em}
.tcsnb-mark {color: #111; padding: 2px 4px; border-radius: 4px; white-space: nowrap}
.tcsnb-mark[data-unit]::after {content: attr(data-unit); font-size: 70%; margin-left: 4px}
</style>"""


class Mark(NamedTuple):
    start: int
    end: int
    distributions: Mapping[str, Distribution]


def shade(distributions: Mapping[str, Distribution]) -> str:
    return SHADES.get(distributions["duration"].answer() or "", _NO_ANSWER)


def tooltip(distributions: Mapping[str, Distribution]) -> str:
    return "\n".join(f"{DIMENSIONS[n].title}: {d.reading()}" for n, d in distributions.items())


def legend(hint: str) -> str:
    keys = (f"{_opening(colour)}>{unit}</mark>" for unit, colour in SHADES.items())
    return _STYLE + paragraph(f'<small style="line-height:2">Lasts {" ".join(keys)} {hint}</small>')


def highlighted(text: str, marks: Sequence[Mark], note: str = "") -> str:
    """Each event's unit follows it, but is not part of the text: copying gives the original."""
    parts: list[str] = []
    done = 0
    for start, end, found in marks:
        unit, about = found["duration"].answer() or "?", html.escape(tooltip(found))
        opening = f'{_opening(shade(found))} data-unit="{unit}" title="{about}">'
        parts += as_text(text[done:start]), opening, as_text(text[start:end]), "</mark>"
        done = end
    body = f'<div class="tcsnb-text">{"".join(parts)}{as_text(text[done:])}</div>'
    under = paragraph(f"<i>{as_text(note)}</i>") if note else legend("Point at an event for more.")
    return body + under + _STYLE * bool(note)


def page(texts: Mapping[str, str]) -> str:
    """A whole page, from each text's title and HTML."""
    style = "font-family:system-ui,sans-serif;margin:2em auto;padding:0 1em;max-width:52em"
    body = "\n".join(f"<h2>{html.escape(title)}</h2>\n{text}" for title, text in texts.items())
    viewport = '<meta name="viewport" content="width=device-width">'
    return f'{PAGE_START}{viewport}\n<body style="{style}">\n{body}\n</body></html>\n'


def _opening(colour: str) -> str:
    return f'<mark class="tcsnb-mark" style="background:{colour}"'
