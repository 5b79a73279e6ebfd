"""One offline page of what a plan's notebooks saved, and the small files worth keeping."""

import base64
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from filelock import FileLock

from tcsnb.runs.graph import PlannedRun
from tcsnb.runs.plan import Plan
from tcsnb.runs.summary import read_metrics, summarize
from tcsnb.runs.tables import Table
from tcsnb.store import run as files
from tcsnb.store.atomic import atomic, read_json, write_json, write_text
from tcsnb.store.manifest import read_manifest

_EXPORTED = (
    files.METRICS,
    files.MANIFEST,
    files.PREDICTIONS,
    files.PROBABILITIES,
    files.HELD_OUT_PREFIX + files.PROBABILITIES,
)
_EXPORT_INDEX = "index.json"
_PREDICTED_CLASSES = "classes.txt"


@dataclass
class _Section:
    run: PlannedRun
    manifest: dict[str, Any] | None
    failure: dict[str, str] | None = None
    caveats: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # name -> SVG in base 64


def write_report(plan: Plan, runs: list[PlannedRun], out: Path) -> Path:
    folder = out.resolve() / "reports" / plan.name / plan.profile
    summary = summarize(plan, runs)
    template = jinja2.Template(
        Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
    )
    # Under a lock, as two drivers of one plan end at the same moment.
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(files.LOCK)), atomic(folder) as scratch:
        scratch.mkdir()
        sections = [_collect(plan, run, scratch) for run in runs]
        for table in [summary, *(table for section in sections for table in section.tables)]:
            _write_table(table, scratch)
        page = template.render(
            plan=plan,
            summary=summary,
            overviews=[section for section in sections if section.run.step.notebook.gathers],
            sections=[section for section in sections if not section.run.step.notebook.gathers],
        )
        (scratch / "report.html").write_text(page, encoding="utf-8")
    return folder / "report.html"


def export_results(plan: Plan, runs: list[PlannedRun], folder: Path) -> None:
    """Copy the finished runs' small files. Of what `folder` holds, only an earlier export goes."""
    index = folder / _EXPORT_INDEX
    earlier = read_json(index).get("files", []) if index.exists() else []
    summary = summarize(plan, runs)
    write_text(folder / "summary.md", summary.markdown())
    write_text(folder / "summary.csv", summary.csv())
    written = []
    for run in runs:
        if not read_manifest(run.folder):
            continue
        for name in _EXPORTED:
            if (run.folder / name).exists():
                written.append(f"{run.name}.{name}")
                shutil.copyfile(run.folder / name, folder / written[-1])
        if classes := _predicted_classes(run):
            written.append(f"{run.name}.{_PREDICTED_CLASSES}")
            write_text(folder / written[-1], classes)
        for table in _saved_tables(plan, run) if run.step.notebook.gathers else ():
            for kind, text in (("md", table.markdown), ("csv", table.csv), ("tex", table.latex)):
                written.append(f"{table.name}.{kind}")
                write_text(folder / written[-1], text())
    for name in set(earlier) - set(written):
        (folder / Path(name).name).unlink(missing_ok=True)
    write_json(
        index, {"format_version": 1, "plan": plan.name, "profile": plan.profile, "files": written}
    )


def _predicted_classes(run: PlannedRun) -> str:
    """For a task with no predictions.txt. Its records stay behind, as they quote the test data."""
    if (run.folder / files.PREDICTIONS).exists():
        return ""
    records = files.read_records(run.folder) or []
    return "".join(f"{record['predicted']}\n" for record in records if "predicted" in record)


def _collect(plan: Plan, run: PlannedRun, folder: Path) -> _Section:
    section = _Section(run, read_manifest(run.folder))
    if section.manifest is None:
        failure = run.folder / files.FAILURE
        section.failure = read_json(failure) if failure.exists() else None
        return section
    section.caveats = (read_metrics(run) or {}).get("caveats", [])
    section.tables = _saved_tables(plan, run)
    for path in sorted((run.folder / files.FIGURES).glob("[!.]*")):
        shutil.copyfile(path, folder / f"{run.name}.{path.name}")
        if path.suffix == ".svg":
            section.figures[path.stem] = base64.b64encode(path.read_bytes()).decode()
    return section


def _saved_tables(plan: Plan, run: PlannedRun) -> list[Table]:
    if (metrics := read_metrics(run)) is None:
        return []
    marked = [f"Overridden: {', '.join(run.overrides)}."] if run.overrides else []
    tables = []
    for path in sorted((run.folder / files.TABLES).glob("*.json")):
        saved = read_json(path)
        header, *rows = (
            [_text(cell) for cell in row] for row in [saved["columns"], *saved["data"]]
        )
        title = saved.get("title", path.stem.replace("_", " ").capitalize())
        notes = saved.get("notes", metrics.get("caveats", []) + marked)
        notes += plan.profile_notes if run.step.notebook.gathers else []
        numbers = saved.get("numbers")
        data = numbers and [numbers["columns"], *numbers["data"]]
        tables.append(Table(f"{run.name}.{path.stem}", title, header, rows, notes, data))
    return tables


def _write_table(table: Table, folder: Path) -> None:
    # With the mark, Excel reads the file as UTF-8.
    (folder / f"{table.name}.csv").write_text(table.csv(), encoding="utf-8-sig")
    (folder / f"{table.name}.tex").write_text(table.latex(), encoding="utf-8")


def _text(cell: object) -> str:
    return "" if cell is None else str(cell)
