"""Tables as cells of plain text, and each format's way of keeping them text."""

import csv
import io
import math
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

from tcsnb.store.text import inert

_LATEX = {character: f"\\{character}" for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a row's \\, a bracket or a star would be read as its argument
    "]": "{]}",
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"\dag{}",
    "→": r"$\rightarrow$",
    "“": "``",
    "”": "''",
    "−": "$-$",
    "\n": " ",
}

# In points: a column and the text of an ACL paper, and its type sizes below 11pt.
_FLOATS, _SIZES = {"table": 219, "table*": 455}, {"small": 10, "footnotesize": 9}
_WIDEST, _LINES_A_PAGE = 150, 44  # a wider cell is broken into lines
# Each float, size, column padding and width of the labels. Of two as short, the first is taken.
_LAYOUTS = [*product(_FLOATS, _SIZES, (6, 3), (240, 190, 150, 110, 90, 70))]
# In ems, the most that such characters take in Times. Other capitals take 0.73, and the rest 0.5.
_EMS = {" .,:;ijlt/": 0.28, "[]()'fr!I": 0.34, "+-±m": 0.78, "MW%&@→w<>=—": 1}


@dataclass
class _Layout:
    kind: str
    size: str
    padding: int
    most: list[int]  # the width that each column may take
    parts: list[list[int]]
    lines: int
    overflows: bool

    @property
    def cost(self) -> int:
        """About its height in lines."""
        return self.lines + 3 * len(self.parts)


@dataclass
class Table:
    name: str  # of its files
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    data: list[list[Any]] | None = None  # header and rows of the CSV, if it has fuller ones
    labels: int = 1  # how many columns name a row

    def csv(self) -> str:
        text = io.StringIO()
        rows = self.data or [
            [*self.header, "notes"],
            *([*r, " ".join(self.notes)] for r in self.rows),
        ]
        csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
        return text.getvalue()

    def latex(self) -> str:
        """A booktabs table for an ACL paper. One too wide for the page is cut into parts."""
        layouts = [self._layout(*choice) for choice in _LAYOUTS]
        layout = min(layouts, key=lambda each: (each.overflows, each.cost))
        parts = [self._tabular(columns, layout) for columns in layout.parts]
        title = self.title.rstrip(".")
        name = re.sub("[^A-Za-z0-9.]+", "-", self.name)
        captions = [
            rf"\caption{{{_latex(' '.join([f'{title}.', *self.notes]))}}}\label{{tab:{name}}}"
        ]
        if layout.lines <= _LINES_A_PAGE:
            parts = ["\n\\par\\medskip\n".join(parts)]
        captions += [rf"\caption{{{_latex(title)}, continued.}}"] * (len(parts) - 1)
        start = rf"\centering\{layout.size}\setlength{{\tabcolsep}}{{{layout.padding}pt}}"
        return "".join(
            f"\\begin{{{layout.kind}}}\n{start}\n{part}\n{caption}\n\\end{{{layout.kind}}}\n"
            for part, caption in zip(parts, captions, strict=True)
        )

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return f"| {' | '.join(map(_markdown, cells))} |\n"

        rule = "|---" * self.labels + "|--:" * (len(self.header) - self.labels) + "|\n"
        notes = "".join(f"- {_markdown(note)}\n" for note in self.notes)
        return line(self.header) + rule + "".join(map(line, self.rows)) + (notes and f"\n{notes}")

    def text(self, width: int = 100) -> str:
        """For a terminal of so many characters."""
        widths = [int(each) for each in self._widths(len)]
        lines = textwrap.wrap(self.title, width)
        for columns in self._parts([each + 2 for each in widths], width + 2):
            lines.append("")
            for row in [self.header, ["-" * each for each in widths], *self.rows]:
                cells = (
                    f"{row[at]:{'<' if at < self.labels else '>'}{widths[at]}}" for at in columns
                )
                lines.append("  ".join(cells).rstrip())
        notes = (textwrap.fill(note, width, subsequent_indent="  ") for note in self.notes)
        return "\n".join([*lines, "", *notes]) + "\n"

    def _layout(self, kind: str, size: str, padding: int, label_width: int) -> _Layout:
        points, room = _SIZES[size], _FLOATS[kind]
        most = [label_width] * self.labels + [_WIDEST] * (len(self.header) - self.labels)
        natural = (points * ems for ems in self._widths(_ems))
        widths = [each + 2 * padding for each in map(min, natural, most)]
        parts = self._parts(widths, room)
        lines = sum(
            max(math.ceil(points * _ems(row[at]) / most[at]) or 1 for at in columns)
            for columns in parts
            for row in [self.header, *self.rows]
        )
        overflows = any(sum(widths[at] for at in columns) > room for columns in parts)
        return _Layout(kind, size, padding, most, parts, lines, overflows)

    def _tabular(self, columns: list[int], layout: _Layout) -> str:
        header, *rows = (
            " & ".join(_latex_cell(row[at], _SIZES[layout.size], layout.most[at]) for at in columns)
            + r" \\"
            for row in [self.header, *self.rows]
        )
        alignment = "".join("l" if at < self.labels else "r" for at in columns)
        ruled = r"\toprule", header, r"\midrule", *rows, r"\bottomrule"
        return "\n".join([rf"\begin{{tabular}}{{{alignment}}}", *ruled, r"\end{tabular}"])

    def _widths(self, measure: Callable[[str], float]) -> list[float]:
        return [max(map(measure, column)) for column in zip(self.header, *self.rows, strict=True)]

    def _parts(self, widths: Sequence[float], room: float) -> list[list[int]]:
        """The columns of each part, which repeats the labels. "EM" keeps "Paper's EM" beside it."""
        labels = [*range(self.labels)]
        groups: list[list[int]] = []
        for at, heading in enumerate(self.header[self.labels :], self.labels):
            if groups and (self.header[groups[-1][0]] in heading or heading in ("Minutes", "Runs")):
                groups[-1].append(at)
            else:
                groups.append([at])
        parts = [labels]
        for group in groups:
            if parts[-1] != labels and sum(widths[at] for at in parts[-1] + group) > room:
                parts.append(labels)
            parts[-1] = parts[-1] + group
        return parts


def footnotes(of_rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """Each row's marks, and the notes that they lead to. A note on every row needs no mark."""
    notes = list(dict.fromkeys(note for row in of_rows for note in row))
    shared = [note for note in notes if len(of_rows) > 1 and all(note in row for row in of_rows)]
    marks = {note: f"†{n}" for n, note in enumerate((x for x in notes if x not in shared), 1)}
    marked = ["".join(f" {mark}" for note, mark in marks.items() if note in row) for row in of_rows]
    return marked, [f"{mark} {note}" for note, mark in marks.items()] + shared


def _markdown(text: str) -> str:
    return re.sub(r"([\\|<*`]|\](?=\())", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in text)
    signed = re.sub(r"(?<![\w.)-])([-+])(?=\.?\d)", r"$\1$", escaped)
    return re.sub(r"\\dag\{\}\d+", r"\\textsuperscript{\g<0>}", signed)


def _latex_cell(text: str, points: float, width: int) -> str:
    if points * _ems(text) <= width:
        return _latex(text)
    return rf"\parbox[t]{{{width}pt}}{{\raggedright\hangindent=1em {_latex(text)}\strut}}"


def _ems(text: str) -> float:
    known = {character: ems for characters, ems in _EMS.items() for character in characters}
    return sum(known.get(each, 0.73 if each.isupper() else 0.5) for each in text)
