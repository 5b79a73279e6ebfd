"""The results that come with tcsnb: the exports under papermill_runs/results.

They hold scores and predictions, but no text of any data set.
"""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from tcsnb.errors import UserError, suggest
from tcsnb.evaluation.claims import Verdict, judge, read_claims, verdict_table
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.plan import load_plan
from tcsnb.store import run as files
from tcsnb.store.atomic import read_json
from tcsnb.store.results import ResultTable
from tcsnb.store.tables import Table, footnotes

RESULTS = PROJECT.plans / "results"
VERDICTS = "verdicts"  # asked for like a plan


def exports() -> dict[str, dict[str, Path]]:
    """Each measured plan's folder for each profile, in the order of about.yaml."""
    found = {plan: sorted(RESULTS.glob(f"{plan}/*/{files.MAIN_TABLE}")) for plan in _about()}
    return {plan: {p.parent.name: p.parent for p in paths} for plan, paths in found.items()}


def export_of(plan: str, profile: str | None = None) -> Path:
    """With no profile named, the full one if it was measured."""
    if plan not in (known := exports()):
        if plan in {path.stem for path in PROJECT.plans.glob("*.yaml")}:
            raise UserError(
                f"{plan} has no stored results; `tcsnb run {plan}` would make them. "
                f"These have: {', '.join(known)}."
            )
        raise UserError(f"No stored results named {plan!r}.{suggest(plan, [*known, VERDICTS])}")
    profiles = known[plan]
    if profile and profile not in profiles:
        raise UserError(f"{plan} was measured with the profile {', '.join(profiles)} only.")
    return profiles[profile or ("full" if "full" in profiles else min(profiles))]


def measured_table(plan: str, profile: str | None = None) -> ResultTable:
    table = ResultTable.read(export_of(plan, profile) / files.MAIN_TABLE).finished()
    about = _about()[plan]
    notes = about.get("notes", []) + table.notes
    return replace(table, title=about.get("title", table.title), notes=notes)


def headlines(profile: str | None = None) -> list[dict[str, Any]]:
    """One score of each measured plan."""
    found = []
    for plan, profiles in exports().items():
        for name in profiles.keys() & {profile} if profile else profiles:
            table, about = measured_table(plan, name), _about()[plan]
            row = next(row for row in table.rows if row.step == about["step"])
            metric = about.get("metric", table.measures[0].metric)
            measure = next(each for each in table.measures if each.metric == metric)
            result = row.results[metric]
            seeds = f" ± {measure.format(result.sd)}" if result.sd is not None else ""
            paper = f" (paper: {measure.format(result.published)})" if result.published else ""
            score = f"{measure.heading} {measure.format(result.mean)}{seeds}{paper}"
            found.append(
                {"plan": plan, "profile": name, "title": table.title}
                | {"headline": f"{about.get('headline', row.label)}: {score}", "metric": metric}
                | {"mean": result.mean, "published": result.published, "notes": row.notes}
            )
    if not found:
        raise UserError(f"Nothing was measured with the profile {profile}.")
    return found


def verdicts() -> list[Verdict]:
    """Each claim of the papers, judged by the largest profile that was measured."""
    plans = exports()
    return [
        judge(claim, measured_table(claim.plan) if claim.plan in plans else None)
        for claim in read_claims()
    ]


def results_table(plan: str | None, profile: str | None = None) -> Table:
    """What `tcsnb results` prints."""
    if plan == VERDICTS:
        return verdict_table(verdicts())
    return measured_table(plan, profile).formatted(plan) if plan else overview(profile)


def overview(profile: str | None = None) -> Table:
    listed = headlines(profile)
    marks, notes = footnotes([each["notes"] for each in listed])
    rows = [
        [each["plan"], each["profile"], each["headline"] + mark]
        for each, mark in zip(listed, marks, strict=True)
    ]
    notes += [
        "The laptop profile is a reduced run, with fewer seeds, rows or training steps.",
        "`tcsnb results PLAN` prints a plan's table, with its intervals and notes.",
        "`tcsnb results verdicts` says which of the papers' claims hold.",
    ]
    header = ["Plan", "Profile", "Headline"]
    return Table("results", "Measured results", header, rows, notes, labels=3)


def restore_runs(names: Sequence[str], folder: Path) -> tuple[list[str], str | None]:
    """Make run folders of stored runs. Give them, and the test set that the first answered.

    A name is PLAN/STEP for all of a step's seeds, or PLAN/STEP.seed=N for one.
    """
    restored = []
    for name in names:
        plan, _, step = name.partition("/")
        runs = _copy_runs(export := export_of(plan), folder)
        answered = [run for run in runs if any(export.glob(f"{run}.*.txt"))]
        if not (chosen := [run for run in answered if f"{run}.".startswith(f"{step}.")]):
            steps = {f"{plan}/{run.partition('.')[0]}" for run in answered}
            raise UserError(f"No stored predictions named {name!r}.{suggest(name, steps)}")
        restored += [_restore_predictions(export, run, runs[run]) for run in chosen]
    return [*map(str, restored)], _parameters(restored[0])["test_data"] if restored else None


def stored_baseline(name: str, gold: str | Path, folder: Path) -> list[str]:
    """The runs of `name` restored in `folder`, if they answered the rows of `gold`."""
    from tcsnb.data.mctaco import read_candidates
    from tcsnb.evaluation.matching import match_predictions

    if name.partition("/")[0] not in exports():
        raise UserError(f"{name}: no such file, and not a stored run, such as mctaco_best/final.")
    candidates, (runs, test_data) = read_candidates(gold), restore_runs([name], folder)
    if test_data != "mctaco/test":
        raise UserError(f"{name} did not answer mctaco/test, so it cannot be a baseline.")
    try:
        match_predictions(candidates, runs[0])
    except UserError:
        raise UserError(f"{name} answered {test_data}, and {gold} has other rows.") from None
    return runs


def restore_parameters(plan: str, folder: Path) -> dict[str, Any]:
    """What a plan gave the step that made its table, with the runs of its `rows` in `folder`.

    `notes` says how the measured profile falls short of the full one.
    """
    runs = _copy_runs(export := export_of(plan), folder)
    given = next((each for each in map(_parameters, runs.values()) if "rows" in each), None)
    if given is None:
        raise UserError(f"{plan} has no step that compares its runs.")
    for name, run in runs.items():
        _restore_predictions(export, name, run)
    for row in given["rows"]:
        row["folders"] = [str(folder / run) for run in row["folders"]]
    return given | {"notes": load_plan(plan, PROJECT, export.name, {}).profile_notes}


def _about() -> dict[str, dict[str, Any]]:
    return yaml.safe_load((RESULTS / "about.yaml").read_bytes())


def _parameters(run: Path) -> dict[str, Any]:
    return read_json(run / files.MANIFEST)["parameters"]


def _copy_runs(export: Path, folder: Path) -> dict[str, Path]:
    """All of an export's runs by name, as they refer to each other, but without predictions."""
    runs = {}
    for path in sorted(export.glob(f"*.{files.MANIFEST}")):
        name = path.name.removesuffix(f".{files.MANIFEST}")
        runs[name] = run = folder / read_json(path)["id"]
        run.mkdir(parents=True, exist_ok=True)
        for file in (files.MANIFEST, files.METRICS):
            shutil.copyfile(export / f"{name}.{file}", run / file)
    return runs


def _restore_predictions(export: Path, name: str, run: Path) -> Path:
    from tcsnb.evaluation.exported import restore_predictions  # printing a table needs no data

    restore_predictions(lambda file: export / f"{name}.{file}", run)
    return run
