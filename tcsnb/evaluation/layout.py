"""A comparison with a paper as cells of text, and as plain numbers."""

from collections.abc import Sequence
from dataclasses import asdict

import pandas as pd

from tcsnb.evaluation.comparison import Line
from tcsnb.evaluation.papers import Measure, PaperTable

NOT_RUN, NOT_GIVEN = "not run", "not given"
_MOST_SCORES_ABREAST = 2


def as_text(table: PaperTable, lines: Sequence[Line]) -> pd.DataFrame:
    """The measures side by side or, if they are many, one under the other."""
    labels = marked_labels(lines)
    if len(table.scores) > _MOST_SCORES_ABREAST:
        return pd.DataFrame(
            [
                [
                    measure.heading if line is lines[0] else "",
                    label,
                    *_cells(line, measure),
                    _runs(line),
                ]
                for measure in table.measures
                for label, line in zip(labels, lines, strict=True)
            ],
            columns=["Measure", "Setting", "Ours", "Paper's", "Difference", "Runs"],
        )
    columns = {"Setting": labels}
    for measure in table.measures:
        ours, paper, difference = zip(*(_cells(line, measure) for line in lines), strict=True)
        columns |= {measure.heading: [*ours], f"Paper's {measure.heading}": [*paper]}
        if not measure.step:
            columns[f"{measure.heading} difference"] = [*difference]
    return pd.DataFrame(columns | {"Runs": [*map(_runs, lines)]})


def as_numbers(lines: Sequence[Line]) -> pd.DataFrame:
    """The same figures unrounded, with one row and measure a line."""
    return pd.DataFrame(
        {"step": line.step, "setting": line.label, "metric": metric}
        | asdict(figures)
        | {"runs": len(line.folders), "notes": " ".join(_remarks(line))}
        for line in lines
        for metric, figures in line.figures.items()
    )


def legend(table: PaperTable, lines: Sequence[Line]) -> list[str]:
    """What must be printed with the table."""
    figures = [each for line in lines for each in line.figures.values()]
    reading = "Figures are percentages."
    if any(each.sd is not None for each in figures):
        reading += " ± is the standard deviation over seeds."
    if any(each.cross_validation or each.paper_cross_validation for each in figures):
        reading += " Round brackets hold cross-validation, where it was run."
    notes = [*marked_notes(lines), reading]
    if any(each.low is not None for each in figures):
        notes.append(
            f"A difference is from {lines[0].label}, with its 95% paired bootstrap interval over "
            f"{table.resampled}; a star marks one that leaves out zero."
        )
    return notes + ([table.note] if table.note else [])


def marked_labels(lines: Sequence[Line]) -> list[str]:
    notes = _notes(lines)
    return [line.label + "".join(f" †{notes.index(n) + 1}" for n in line.notes) for line in lines]


def marked_notes(lines: Sequence[Line]) -> list[str]:
    return [f"†{number} {note}" for number, note in enumerate(_notes(lines), 1)]


def _notes(lines: Sequence[Line]) -> list[str]:
    return list(dict.fromkeys(note for line in lines for note in line.notes))


def _cells(line: Line, measure: Measure) -> tuple[str, str, str]:
    each = line.figures[measure.metric]
    ours = NOT_RUN if _not_run(line) and not measure.step else ""
    if each.mean is not None:
        ours = f"{each.mean:.1f}" + ("" if each.sd is None else f" ± {each.sd:.1f}")
    paper = NOT_GIVEN if line.in_paper and not measure.step else ""
    if each.paper is not None:
        paper = f"{each.paper:.1f}"
    difference = "" if each.difference is None else f"{each.difference:+z.1f}"
    if each.low is not None:
        difference += f" [{each.low:+.1f}, {each.high:+.1f}]" + ("*" if each.clear else "")
    return (
        ours + _bracketed(each.cross_validation),
        paper + _bracketed(each.paper_cross_validation),
        difference,
    )


def _bracketed(figure: float | None) -> str:
    return "" if figure is None else f" ({figure:.1f})"


def _not_run(line: Line) -> bool:
    return line.step is not None and not line.folders


def _runs(line: Line) -> str:
    done = len(line.folders)
    return "" if not done else str(done) if done == line.planned else f"{done} of {line.planned}"


def _remarks(line: Line) -> list[str]:
    missing = ["Not run."] if _not_run(line) else []
    lost = line.in_paper and not any(each.paper for each in line.figures.values())
    return missing + (["The paper's figure is not given."] if lost else []) + line.notes
