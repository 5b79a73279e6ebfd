"""Tables as cells of plain text, and each format's way of keeping them text."""

import csv
import io
import re
from dataclasses import dataclass, field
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
    "\n": " ",
}

# About how many characters fit a column of an ACL paper, and its page at each size.
_COLUMN_CHARACTERS, _SIZES = 48, {"small": 100, "scriptsize": 125}


@dataclass
class Table:
    name: str  # of its files
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    data: list[list[Any]] | None = None  # header and rows of the CSV, if it has fuller ones

    def csv(self) -> str:
        text = io.StringIO()
        rows = self.data or [
            [*self.header, "notes"],
            *([*r, " ".join(self.notes)] for r in self.rows),
        ]
        csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
        return text.getvalue()

    def latex(self) -> str:
        """A booktabs table. A wide one spans both columns of a paper, in smaller type."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in [self.header, *self.rows])
        width = sum(
            max(map(len, column)) + 2 for column in zip(self.header, *self.rows, strict=True)
        )
        kind = "table" if width <= _COLUMN_CHARACTERS else "table*"
        size = next((name for name, room in _SIZES.items() if width <= room), "tiny")
        lines = [
            rf"\begin{{{kind}}}",
            rf"\centering\{size}",
            rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}",
            rf"\caption{{{_latex(' '.join([self.title.rstrip('.') + '.', *self.notes]))}}}",
            rf"\label{{tab:{re.sub('[^A-Za-z0-9.]+', '-', self.name)}}}",
            rf"\end{{{kind}}}",
        ]
        return "\n".join(lines) + "\n"

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return f"| {' | '.join(map(_markdown, cells))} |\n"

        rule = "|---" + "|--:" * (len(self.header) - 1) + "|\n"
        notes = "".join(f"- {_markdown(note)}\n" for note in self.notes)
        return line(self.header) + rule + "".join(map(line, self.rows)) + (notes and f"\n{notes}")


def footnotes(of_rows: list[list[str]]) -> tuple[list[str], list[str]]:
    """Each row's marks, and the notes that they lead to. A note on every row needs no mark."""
    notes = list(dict.fromkeys(note for row in of_rows for note in row))
    shared = [note for note in notes if len(of_rows) > 1 and all(note in row for row in of_rows)]
    marks = {note: f"†{n}" for n, note in enumerate((x for x in notes if x not in shared), 1)}
    marked = ["".join(f" {marks[note]}" for note in row if note in marks) for row in of_rows]
    return marked, [f"{mark} {note}" for note, mark in marks.items()] + shared


def _markdown(text: str) -> str:
    return re.sub(r"([\\|<*`]|\](?=\())", r"\\\1", " ".join(text.split()))


def _latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)
