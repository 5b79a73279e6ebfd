"""Shared sweeps, `each`, steps that gather a plan's rows, and estimates."""

import json
from dataclasses import replace

import pytest

import tcsnb
from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.estimate import Estimate, estimate
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan
from tcsnb.runs.project import Cost
from tcsnb.runs.tracker import RunTracker
from tcsnb.store.atomic import write_json

GATHER = """
import json, pathlib, pandas
from tcsnb.store.run import Run
def total(row):
    return sum(json.loads(pathlib.Path(f, "metrics.json").read_text())["total"] for f in row["folders"])
frame = pandas.DataFrame({"Row": [r["label"] for r in rows], "Total": [*map(total, rows)]})
Run(run_dir).save_table("all", frame, title="Totals", notes=["On a <b>subset</b> of 5%."])
"""  # noqa: E501
BASE = """
    sweep: {seed: [1, 2]}
    steps:
      table: {notebook: gather}
      first: {notebook: add}
      second: {notebook: add, parameters: {from_run: {run: first}}}
      other: {notebook: add, parameters: {amount: 5, seed: 0}}
    profiles:
      few: {only: [second, table], sweep: {seed: [1]}}
"""


@pytest.fixture(autouse=True)
def gatherer(write_notebook):
    parameters = 'rows: PlanRows = []\nrun_dir: str = ""'
    write_notebook("gather", parameters, GATHER, first="from tcsnb.store.rows import PlanRows")


def test_a_shared_sweep_reaches_every_step_that_does_not_set_it(planned):
    assert [*planned(BASE)] == [
        *("first.seed=1", "first.seed=2", "second.seed=1", "second.seed=2", "other", "table")
    ]
    assert [*planned(BASE, "few")] == ["first.seed=1", "second.seed=1", "table"]
    assert planned(BASE)["first.seed=1"].id == planned(BASE, None, {"*.seed": "1"})["first"].id


def test_a_gatherer_gets_the_steps_kept_by_name_and_those_added_later(planned, write_plan):
    def steps(text, profile=None):
        return [
            (r["step"], len(r["folders"])) for r in planned(text, profile)["table"].shown["rows"]
        ]

    assert steps(BASE) == [("first", 2), ("second", 2), ("other", 1)]
    write_plan(BASE, "base")
    extended = "extend: base.yaml\nsteps: {mine: {notebook: add, parameters: {amount: 7}}}"
    assert steps(extended, "few") == [("second", 1), ("mine", 1)]


def test_a_gatherer_is_done_again_when_a_row_changes_and_not_when_it_moves(planned, write_plan):
    before = planned(BASE)["table"].id
    assert planned(BASE, None, {"first.device": "cpu"})["table"].id == before
    assert planned(BASE, None, {"first.amount": "3"})["table"].id != before
    assert planned(BASE.replace("other: {", "other: {label: New, "))["table"].id != before
    assert tcsnb.run(write_plan(BASE), out="elsewhere", dry_run=True).runs[-1].folder.name == before


def test_each_crosses_two_grids_and_keeps_seeds_paired(planned):
    runs = planned("""
        sweep: {seed: [1, 2]}
        steps:
          a: {notebook: add, sweep: {amount: [1, 2, 3]}}
          b: {notebook: add, sweep: {amount: [1, 2]}, parameters: {from_run: {each: a}}}
          c: {notebook: add, parameters: {from_run: {each: b}}}
    """)
    chains = [
        [link.arguments for link in (run, run.upstream[0], run.upstream[0].upstream[0])]
        for run in runs.values()
        if run.step.name == "c"
    ]
    assert sorted((a["amount"], b["amount"], c["seed"]) for c, b, a in chains) == [
        (a, b, seed) for a in (1, 2, 3) for b in (1, 2) for seed in (1, 2)
    ]
    assert all(a["seed"] == b["seed"] == c["seed"] for c, b, a in chains)
    assert runs["b.a.amount=3.amount=1.seed=2"].upstream == [runs["a.amount=3.seed=2"]]


def test_each_of_a_step_without_a_grid_is_a_plain_reference(planned):
    plain, each = planned(BASE), planned(BASE.replace("{run: first}", "{each: first}"))
    assert {name: run.id for name, run in each.items()} == {n: r.id for n, r in plain.items()}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("gather}", "gather, parameters: {rows: []}}", "line 3 .*the runner sets"),
        ("{run: first}", "{run: table}", "cycle"),
        ("{run: first}", "{each: frist}", "line 5 .*'first'"),
        ("{run: first}", "{each: [first]}", "line 5 .*a reference is"),
        ("sweep: {seed: [1, 2]}", "sweep: {sede: [1]}", "line 1 .*no step has this"),
        ("sweep: {seed: [1]}", "sweep: {seed: [1]}, parameters: {seed: 1}", "both set and swept"),
    ],
)
def test_a_mistake_names_its_place(planned, old, new, message):
    with pytest.raises(UserError, match=message):
        planned(BASE.replace(old, new))


def test_a_gathered_table_leads_the_report_and_is_exported(write_plan, run, out, tmp_path):
    plan = write_plan(BASE.replace("[second, table]", "[first, table]"))
    result = run(plan, profile="few")
    page = result.report.read_text(encoding="utf-8")
    assert result.ok and page.index("Totals") < page.index("&lt;b&gt;") < page.index("Setting")

    export = tmp_path / "kept"
    tcsnb.report(plan, profile="few", out=out, export=export)
    assert (
        (export / "table.all.md")
        .read_text()
        .endswith("| first | 2 |\n\n- On a \\<b>subset\\</b> of 5%.\n")
    )
    assert "subset" in (export / "table.all.csv").read_text()
    assert r"of 5\%." in (export / "table.all.tex").read_text()
    assert "table.all.md" in json.loads((export / "index.json").read_text())["files"]
    assert not any(str(tmp_path) in path.read_text() for path in export.iterdir())


def test_an_estimate_takes_its_pace_from_finished_runs(write_plan, out):
    project = replace(PROJECT, cost=lambda _, given: None if "rows" in given else Cost(600, 1e6))
    runs = plan_runs(load_plan(write_plan(BASE), project, None, {}), project, out)
    assert estimate(project, runs, runs) == Estimate(3000, 5e6, timed_runs=0, unknown_runs=1)
    write_json(runs[0].folder / "manifest.json", {"format_version": 1, "seconds": 60})
    assert estimate(project, runs, runs[1:]) == Estimate(240, 4e6, timed_runs=1, unknown_runs=1)


def test_progress_in_a_notebook_is_plain_lines_on_standard_output(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")  # as a kernel does
    monkeypatch.setattr("tcsnb.runs.tracker.in_notebook", lambda: True)
    tracker = RunTracker([])
    with tracker.shown(""):
        tracker.update(["first 1/2"])
        tracker.say("first finished")
    assert capsys.readouterr() == ("first finished\n", "")
