"""One offline page of what a plan's notebooks saved, and the small files worth keeping."""

import base64
import logging
import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import jinja2
from filelock import FileLock

from tcsnb.errors import UserError
from tcsnb.runs.plan import Plan
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.runs.summary import summarize
from tcsnb.store import run as files
from tcsnb.store.atomic import free_name, read_json
from tcsnb.store.digest import digest_of
from tcsnb.store.index import Index, read_index, replace_files
from tcsnb.store.manifest import read_manifest
from tcsnb.store.results import ResultTable
from tcsnb.store.tables import Table

_EXPORTED = (
    files.METRICS,
    files.MANIFEST,
    files.PREDICTIONS,
    files.PROBABILITIES,
    files.HELD_OUT_PREFIX + files.PROBABILITIES,
)
_PAGE = "report.html"
logger = logging.getLogger(__name__)


@dataclass
class _Section:
    run: PlannedRun
    manifest: dict[str, Any] | None
    failure: dict[str, str] | None = None
    caveats: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    figures: dict[str, str] = field(default_factory=dict)  # name -> SVG in base 64


def write_report(plan: Plan, runs: list[PlannedRun], out: Path) -> Path:
    folder = out.resolve() / files.REPORTS / plan.name / plan.profile
    summary = summarize(plan, runs)
    template = jinja2.Template(
        Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        trim_blocks=True,
    )
    # Under a lock, as two drivers of one plan end at the same moment.
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_name(files.LOCK)):
        contents: dict[str, bytes] = {}
        sections = [_collect(plan, run, contents) for run in runs]
        saved = (table for section in sections for table in section.tables)
        for table in [summary.formatted("summary"), *saved]:
            contents[f"{table.name}.csv"] = table.csv().encode("utf-8-sig")  # the mark is for Excel
            contents[f"{table.name}.tex"] = table.latex().encode()
        contents[_PAGE] = template.render(
            plan=plan,
            summary=summary.formatted("summary", unfinished=True),
            contents=contents,
            overviews=[section for section in sections if section.run.step.notebook.gathers],
            sections=[section for section in sections if not section.run.step.notebook.gathers],
        ).encode()
        earlier = read_index(folder / files.REPORT_INDEX) or Index(plan.name, plan.profile)
        for path in earlier.in_the_way(folder, contents):
            kept = path.rename(free_name(path.with_stem(f"{path.stem}.kept")))
            logger.warning("%s may hold your edits, so it is kept as %s.", path, kept.name)
        replace_files(folder / files.REPORT_INDEX, earlier, contents)
    return folder / _PAGE


def export_results(plan: Plan, runs: list[PlannedRun], folder: Path) -> None:
    """Copy the finished runs' small files. Of what `folder` holds, only an earlier export goes."""
    index, contents = folder / files.EXPORT_INDEX, _exported(plan, runs)
    earlier = read_index(index) if index.exists() else Index(plan.name, plan.profile)
    if earlier and (earlier.plan, earlier.profile) != (plan.name, plan.profile):
        raise UserError(
            f"{folder} holds the export of {earlier.plan}, profile {earlier.profile}. "
            "Export to another folder."
        )
    source = _source(plan, folder)
    if earlier and earlier.source not in (None, source):
        raise UserError(
            f"{folder} holds the export of another plan named {plan.name}. "
            "Export to another folder or, if this is that plan moved, delete its export first."
        )
    in_the_way = earlier.in_the_way(folder, contents) if earlier else [index]
    if in_the_way or not earlier:
        raise UserError(
            f"{folder}: the export would replace {', '.join(path.name for path in in_the_way)}, "
            "which tcsnb did not write or which you edited. Move that, or export to another folder."
        )
    replace_files(index, replace(earlier, source=source), contents)


def _source(plan: Plan, export: Path) -> str:
    """A digest of the way from an export to its plan, which holds when both are moved together."""
    path, start = Path(plan.source), export.resolve()
    if path.anchor == start.anchor:  # and so neither a bundled plan's name nor on another drive
        path = Path(os.path.relpath(path, start))
    return digest_of(path.as_posix())[:16]


def _exported(plan: Plan, runs: list[PlannedRun]) -> dict[str, bytes]:
    main = summarize(plan, runs)
    contents, tables = {}, [main.formatted("summary")]
    for run in runs:
        if not read_manifest(run.folder):
            continue
        for path in [*(run.folder / name for name in _EXPORTED), *_figures(run)]:
            if path.exists():
                contents[f"{run.name}.{path.name}"] = path.read_bytes()
        if classes := _predicted_classes(run):
            contents[f"{run.name}.{files.CLASSES}"] = classes.encode()
        if run.step.notebook.gathers:
            tables += _saved_tables(plan, run)
            saved = (_results(plan, run, path) for path in _table_files(run))
            main = next(filter(None, saved), main)
    for table in tables:
        for kind, text in (("md", table.markdown), ("csv", table.csv), ("tex", table.latex)):
            contents[f"{table.name}.{kind}"] = text().encode()
    return contents | {files.MAIN_TABLE: main.json().encode()}


def _predicted_classes(run: PlannedRun) -> str:
    """For a task with no predictions.txt. Its records stay behind, as they quote the test data."""
    if (run.folder / files.PREDICTIONS).exists():
        return ""
    records = files.read_records(run.folder) or []
    return "".join(f"{record['predicted']}\n" for record in records if "predicted" in record)


def _collect(plan: Plan, run: PlannedRun, contents: dict[str, bytes]) -> _Section:
    """Its figures' files are added to `contents`."""
    section = _Section(run, read_manifest(run.folder))
    if section.manifest is None:
        failure = run.folder / files.FAILURE
        section.failure = read_json(failure) if failure.exists() else None
        return section
    section.caveats = files.inherited_caveats(str(run.folder)) + run.caveats
    section.tables = _saved_tables(plan, run)
    for path in _figures(run):
        contents[f"{run.name}.{path.name}"] = path.read_bytes()
        if path.suffix == ".svg":
            section.figures[path.stem] = base64.b64encode(path.read_bytes()).decode()
    return section


def _figures(run: PlannedRun) -> list[Path]:
    return sorted(path for path in (run.folder / files.FIGURES).glob("[!.]*") if path.is_file())


def _table_files(run: PlannedRun) -> list[Path]:
    return sorted((run.folder / files.TABLES).glob("*.json"))


def _added_notes(plan: Plan, run: PlannedRun) -> list[str]:
    return run.caveats + (plan.profile_notes if run.step.notebook.gathers else [])


def _results(plan: Plan, run: PlannedRun, path: Path) -> ResultTable | None:
    """None for a table that was saved as cells."""
    if "measures" not in read_json(path):
        return None
    results = ResultTable.read(path)
    return replace(results, notes=results.notes + _added_notes(plan, run))


def _saved_tables(plan: Plan, run: PlannedRun) -> list[Table]:
    marked = [f"Overridden: {', '.join(run.overrides)}."] if run.overrides else []
    own = files.inherited_caveats(str(run.folder)) + marked
    tables = []
    for path in _table_files(run):
        name, saved = f"{run.name}.{path.stem}", read_json(path)
        if results := _results(plan, run, path):
            tables.append(results.formatted(name))
            continue
        header, *rows = (
            ["" if cell is None else str(cell) for cell in row]
            for row in [saved["columns"], *saved["data"]]
        )
        title = saved.get("title", path.stem.replace("_", " ").capitalize())
        numbers = saved.get("numbers")
        data = numbers and [numbers["columns"], *numbers["data"]]
        notes = saved.get("notes", own) + _added_notes(plan, run)
        tables.append(Table(name, title, header, rows, notes, data))
    return tables
