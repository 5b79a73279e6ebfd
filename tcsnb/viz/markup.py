"""Small pieces of HTML, in which a user's text stays text."""

import base64
import html
import re
from collections.abc import Iterable, Sequence


def as_text(text: str) -> str:
    """Escaped for HTML. MathJax finds no formula whose delimiters have elements of their own."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(text))


def image(png: bytes, width: int, height: int, description: str) -> str:
    """With its size declared, so that the page does not jump while the picture loads."""
    return (
        f'<img alt="{html.escape(description)}" width="{width}" height="{height}" '
        'style="display:block;max-width:100%;height:auto;border-radius:4px" '
        f'src="data:image/png;base64,{base64.b64encode(png).decode()}">'
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """The cells are HTML already. It takes the page's colours, so it suits any theme."""
    style = "text-align:left;vertical-align:top;padding:3px 12px 3px 0;border-top:1px solid #8884"

    def line(tag: str, cells: Sequence[str]) -> str:
        return "<tr>" + "".join(f'<{tag} style="{style}">{c}</{tag}>' for c in cells) + "</tr>"

    body = line("th", header) + "".join(line("td", row) for row in rows)
    return f'<table style="border-collapse:collapse;line-height:1.35;margin:6px 0">{body}</table>'


def paragraph(content: str) -> str:
    return f'<div style="line-height:1.4;margin:4px 0;overflow-wrap:anywhere">{content}</div>'
