"""tcsnb removes or replaces only what it wrote, and does not take that for the user's text."""

import csv
import shutil
from pathlib import Path

import pandas as pd
import pytest
from matplotlib.figure import Figure

import tcsnb
from tcsnb.data.corpus import SAMPLE_FILE, open_corpus
from tcsnb.data.tuples import read_tuples
from tcsnb.errors import UserError
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.last_run import remember
from tcsnb.runs.plan import load_plan
from tcsnb.runs.storage import remove_weights
from tcsnb.store import index
from tcsnb.store.atomic import atomic, read_json, write_json, write_text
from tcsnb.store.manifest import reset_run
from tcsnb.store.run import Run

RELEASE = Path(__file__).parents[1] / "releases" / "0.1.0"
ONE = "steps: {a: {notebook: add}}"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def begin(path, out):
    plan = load_plan(path, PROJECT, None, {})
    runs = plan_runs(plan, PROJECT, out)
    remember(plan, runs, runs, out)
    return runs


def finish(path, out, **metrics):
    """Leave what running the plan would, with weights, and give its last run's folder."""
    for run in begin(path, out):
        write_text(run.folder / "model/config.json", "{}")
        write_json(run.folder / "metrics.json", metrics or {"total": 1})
        manifest = {"plan": "plan", "step": run.step.name, "parameters": run.shown, "seconds": 1}
        write_json(run.folder / "manifest.json", {"format_version": 1, **manifest})
    return run.folder


def spare(out):
    return [run.folder for run in tcsnb.status(out=out) if run.weights and not run.needed]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("index.json", '{"files": ["thesis.tex"]}'),
        ("index.json", '["thesis.tex"]'),
        ("index.json", "not JSON"),
        ("summary.csv", "my,own"),
        ("a.metrics.json", "{}"),
    ],
)
def test_an_export_stops_at_a_users_file(write_plan, out, tmp_path, name, text):
    finish(plan := write_plan(ONE), out)
    write_text(tmp_path / "paper/thesis.tex", "years of work")
    write_text(tmp_path / "paper" / name, text)
    before = contents(tmp_path / "paper")
    with pytest.raises(UserError, match=f"would replace {name}"):
        tcsnb.report(plan, out=out, export=tmp_path / "paper")
    assert contents(tmp_path / "paper") == before


def test_an_export_replaces_only_its_own_unedited_files(write_plan, out, tmp_path):
    def export(text, name="plan"):
        finish(plan := write_plan(text, name), out)
        tcsnb.report(plan, out=out, export=folder)

    folder = tmp_path / "export"
    first_format = {"format_version": 1, "plan": "plan", "profile": "full", "files": ["old.txt"]}
    write_json(folder / "index.json", first_format)
    for name in ("old.txt", "summary.csv"):
        write_text(folder / name, "of an earlier export")
    export(ONE)
    write_text(folder / "a.metrics.json", "edited")
    export(ONE.replace("a:", "b:"))
    assert {*contents(folder)} == {
        *("index.json", "results.json", "summary.csv", "summary.md", "summary.tex"),
        *("a.metrics.json", "b.metrics.json", "b.manifest.json"),
    }
    with pytest.raises(UserError, match="holds the export of plan, profile full"):
        export(ONE, "other")
    write_text(folder / "summary.md", "edited")
    with pytest.raises(UserError, match=r"would replace summary\.md"):
        export(ONE.replace("a:", "b:"))


def test_an_interrupted_export_can_be_done_again(write_plan, out, tmp_path, monkeypatch):
    plan, folder = write_plan(ONE), tmp_path / "export"
    finish(plan, out, total=1)
    tcsnb.report(plan, out=out, export=folder)
    finish(plan, out, total=2)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(index, "atomic", lambda p: atomic(p) if "summary" in p.name else 1 / 0)
        tcsnb.report(plan, out=out, export=folder)
    finish(plan, out, total=3)
    tcsnb.report(plan, out=out, export=folder)
    assert read_json(folder / "a.metrics.json") == {"total": 3}


def test_a_report_leaves_a_users_files_and_edits(write_plan, out):
    plan = write_plan(ONE)
    write_text(finish(plan, out) / "figures/curve.svg", "<svg/>")
    folder = tcsnb.report(plan, out=out).parent
    assert (folder / "a.curve.svg").exists()
    mine = {"notes.txt": "mine", "drafts/one.tex": "mine", "summary.tex": "edited"}
    for name, text in mine.items():
        write_text(folder / name, text)
    finish(write_plan(ONE.replace("add", "add, parameters: {amount: 2}")), out, total=77)
    tcsnb.report(plan, out=out)
    mine["summary.kept.tex"] = mine.pop("summary.tex")
    assert {name: (folder / name).read_text() for name in mine} == mine
    assert "77" in (folder / "summary.tex").read_text() and not (folder / "a.curve.svg").exists()
    assert len([*folder.glob("*.kept*")]) == 1


def test_a_summary_has_the_nested_metrics(write_plan, out):
    plan, name = write_plan(ONE), "my.events.top.duration"
    scores = {"my.events": {"events": 9, "top": {"duration": 1.25}}}
    finish(plan, out, **scores, intervals={name: [1, 2]}, caveats=[])
    report = tcsnb.report(plan, out=out)
    rows = csv.DictReader(report.with_name("summary.csv").read_text("utf-8-sig").splitlines())
    assert [(row["metric"], row["mean"], row["high"]) for row in rows] == [
        ("my.events.events", "9", ""),
        (name, "1.25", "2"),
    ]
    assert "1.25 [1, 2]" in report.read_text(encoding="utf-8")


MINE = {"notes.txt", ".notes", "model/README.md", "figures/mine.svg", "drafts/one/a.tex"}


def put(folder, names):
    for name in names:
        write_text(folder / name, "{}")


def held(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


def test_a_run_that_is_done_again_keeps_what_was_put_in_it(adder, write_plan, out, run):
    plan = write_plan(ONE)
    adder("for name in ('model/own.pt', 'figures/own.svg'): Run(run_dir).save_text(name, '')")
    folder = begin(plan, out)[0].folder
    put(folder, ["model/early.txt"])  # stays there while the run is resumed
    assert run(plan).ok
    put(folder, MINE)
    assert run(plan, force=True).ok
    assert held(folder / "kept") == MINE | {"model/early.txt"}


@pytest.mark.parametrize("finished", [True, False])
def test_a_run_with_no_list_of_its_files_keeps_what_was_put_in_it(tmp_path, finished):
    folder = shutil.copytree(RELEASE / "finetuning_run", tmp_path / "run")
    if not finished:
        (folder / "manifest.json").unlink()
        Run(folder).save_figure("loss", Figure())
        Run(folder).save_table("errors", pd.DataFrame())
    put(folder, [*MINE, "model/model.safetensors", "epochs/1/config.json", "folds/1.json"])
    reset_run(folder)
    assert held(folder) == {f"kept/{name}" for name in MINE}


def test_cleaning_keeps_what_was_put_beside_the_weights(write_plan, out):
    put(folder := finish(write_plan(ONE), out), MINE)
    assert remove_weights(*tcsnb.status(out=out))
    assert held(folder / "kept") == {"model/README.md"} and not (folder / "model").exists()


def test_plans_of_one_name_keep_their_own_exports(out, tmp_path):
    def export(project, folder):
        write_text(plan := project / folder / "plan.yaml", "steps: {a: {notebook: 04_finetuning}}")
        finish(plan, out)
        tcsnb.report(plan, out=out, export=project / "export")

    export(tmp_path / "paper", "a")
    moved = (tmp_path / "paper").rename(tmp_path / "moved")
    export(moved, "a")
    with pytest.raises(UserError, match="export of another plan named plan"):
        export(moved, "b")


def test_saving_a_model_replaces_only_a_model(tmp_path):
    for name in ("notes.txt", "config.json", "adapter_config.json", "pytorch_model.bin"):
        write_text(tmp_path / name, "earlier")
    with atomic(tmp_path) as scratch:
        write_text(scratch / "config.json", "new")
    assert contents(tmp_path) == {"notes.txt": b"earlier", "config.json": b"new"}


def test_plans_of_one_name_keep_their_own_weights(out, tmp_path):
    def plan(folder, seed):
        text = f"steps: {{a: {{notebook: 04_finetuning, parameters: {{seed: {seed}}}}}}}"
        write_text(tmp_path / folder / "plan.yaml", text)
        return tmp_path / folder / "plan.yaml"

    first, second = finish(plan("a", 1), out), finish(plan("b", 2), out)
    assert spare(out) == []
    for seed in (3, 4):
        begin(plan("b", seed), out)
    assert spare(out) == []  # what replaces the second is not trained yet
    finish(plan("b", 4), out)
    assert spare(out) == [second]
    write_text(
        tmp_path / "c.yaml",
        f"steps: {{a: {{notebook: 02_tapt, parameters: {{model: '{second}'}}}}}}",
    )
    finish(tmp_path / "c.yaml", out)
    assert spare(out) == [] and first != second


def test_no_plan_takes_over_a_record_that_does_not_name_its_file(write_plan, tmp_path):
    out = shutil.copytree(RELEASE / "out", tmp_path / "out")
    (folder,) = (out / "runs").iterdir()
    write_text(folder / "model/config.json", "{}")
    (out / "plans/plan.small.json").rename(out / "plans/plan.full.json")
    finish(write_plan(ONE), out)
    assert spare(out) == []


@pytest.mark.parametrize("name", ["news.jsonl", "news.parquet", "noted.jsonl", "noted.parquet"])
def test_extract_replaces_no_other_file(tmp_path, name):
    table = pd.DataFrame({"text": ["Keep me."]})
    if name.startswith("noted"):
        table = read_tuples(RELEASE / "tuples.parquet").assign(format_version=1, my_label="good")
    path = tmp_path / name
    table.to_parquet(path) if name.endswith("parquet") else table.to_json(
        path, orient="records", lines=True
    )
    before = contents(tmp_path)
    with pytest.raises(UserError, match="not a file of tuples that tcsnb wrote"):
        tcsnb.extract("sample", output=path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("name", ["tuples.jsonl", "tuples.parquet"])
def test_extract_replaces_its_own_tuples_but_not_with_nothing(tmp_path, name):
    output = shutil.copyfile(RELEASE / name, tmp_path / name)
    write_text(tmp_path / "plain.txt", "Nothing happens here.")
    with pytest.raises(UserError, match="gives no tuples"):
        tcsnb.extract(tmp_path, output=output)
    assert len(read_tuples(output)) == 5
    shutil.copyfile(SAMPLE_FILE, tmp_path / "text.marked")
    assert tcsnb.extract(tmp_path, output=output).tuples == len(read_tuples(output)) > 300


@pytest.mark.parametrize("out", ["papermill_runs/out", "elsewhere", "."])
@pytest.mark.parametrize("corpus", [".", "**/*.*"])
def test_a_corpus_leaves_out_tcsnbs_own_output(write_plan, tmp_path, monkeypatch, out, corpus):
    monkeypatch.chdir(tmp_path)
    write_text(tmp_path / "mine/runs/log.txt", "I ran for an hour.")
    plan = write_plan(
        f"steps: {{a: {{notebook: 01_extraction, parameters: {{corpus: '{corpus}'}}}}}}"
    )
    write_text(finish(plan, Path(out)) / "log.txt", "It took two minutes.")
    tcsnb.report(plan, out=out, export="exported")
    assert [file.path for file in open_corpus([corpus]).files] == [
        (tmp_path / "mine/runs/log.txt").as_posix()
    ]
    assert [run.state for run in tcsnb.run(plan, out=out, dry_run=True).runs] == ["reused"]


def test_a_corpus_is_read_through_linked_folders_once(tmp_path):
    for name in ("news/a.txt", "archive/b.txt"):
        write_text(tmp_path / name, name)
    for link, target in {"old": "archive", "older": "archive", "loop": "news"}.items():
        (tmp_path / "news" / link).symlink_to(tmp_path / target)
    corpus = open_corpus([str(tmp_path / "news")])
    assert [file.name for file in corpus.files] == ["a.txt", "old/b.txt"]
    assert [document.text for document in corpus] == ["news/a.txt", "archive/b.txt"]
