"""The commands from end to end, on the demo's own runs."""

import json
import re
import subprocess
import sys
import time

import pytest
import torch
import transformers

import tcsnb
from tcsnb.data.catalog import SAMPLE_NAMES
from tcsnb.data.mctaco import read_candidates
from tcsnb.project.bundle import PROJECT
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The demo's result, with no data set at hand."""
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TCSNB_DATA", raising=False)
        result = tcsnb.run("demo", out=folder, jobs=2)
    assert result.ok, result.runs
    return result


@pytest.fixture(scope="module")
def folders(demo):
    return {outcome.name: outcome.folder for outcome in demo.runs}


def test_the_demos_report_is_offline_and_says_that_it_is_a_sample(demo):
    page = demo.report.read_text(encoding="utf-8")
    assert "<table>" in page and "data:image/svg+xml" in page and "model-written sample" in page
    assert not re.search(r"https?://", page)
    links = re.findall(r'href="\./([^"]+)"', page)
    assert {link.rpartition(".")[2] for link in links} == {"csv", "tex", "pdf", "svg"}
    assert all(demo.report.with_name(link.replace("%3D", "=")).exists() for link in links)
    assert r"\toprule" in page  # JupyterLab's viewer cannot follow a link to the file
    assert "model-written" in demo.report.with_name("summary.tex").read_text(encoding="utf-8")


def test_the_demo_again_reuses_every_run_and_ends_with_its_report(demo, cli):
    started = time.monotonic()
    *runs, last = cli("run", "demo", "--out", demo.report.parents[3]).stdout.splitlines()
    assert time.monotonic() - started < 10
    assert {line.split()[1] for line in runs} == {"reused"} and last == str(demo.report)


def test_a_training_runs_folder(folders):
    folder = folders["finetune.seed=1"]
    metrics, manifest = (
        json.loads((folder / f"{n}.json").read_text()) for n in ("metrics", "manifest")
    )
    assert metrics["train_examples"] == 12 * len(read_candidates("sample/dev"))
    assert metrics["em"] == tcsnb.score("sample/test", folder).em
    assert metrics["f1"] > 0.5
    assert re.fullmatch("[0-9a-f]{40}", manifest["model_revision"]) and manifest["device"]


def test_answer_repeats_the_runs_predictions_and_so_does_stock_transformers(folders, cli):
    folder, rows = folders["finetune.seed=1"], read_candidates("sample/test")
    done = cli("answer", SAMPLE_NAMES["sample/test"], "--model", folder)
    assert done.stdout == (folder / "predictions.txt").read_text()

    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder / "model")
    inputs = transformers.AutoTokenizer.from_pretrained(folder / "model")(
        [f"{row.sentence} {row.question}" for row in rows],
        [row.answer for row in rows],
        padding=True,
        return_tensors="pt",
    )
    with torch.no_grad():
        stock = model(**inputs).logits.softmax(-1)[:, 1].tolist()
    saved = [*map(float, (folder / "probabilities.txt").read_text().split())]
    assert stock == pytest.approx(saved, abs=0.05)

    lines = cli("answer", "sample/test", "--model", folder, "--json").stdout.splitlines()
    assert [json.loads(line)["probability"] for line in lines] == pytest.approx(saved, abs=1e-4)


def test_answer_refuses_a_model_that_was_not_fine_tuned(tiny_bert):
    with pytest.raises(tcsnb.UserError, match="not been fine-tuned"):
        tcsnb.answer("sample/test", tiny_bert)


def test_predict_takes_a_run_and_a_file(folders, cli, tmp_path):
    path = tmp_path / "sentences.txt"
    path.write_text("\ufeffI *ran* [bold] home.\r\n\r\nZoë *sang* 🙂\r\n", encoding="utf-8")
    done = cli("predict", "--input", path, "--model", folders["pretrain"], "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert [*first] == ["text", "event", *MAIN_DIMENSIONS, "answer", "stated"]
    assert (first["event"], second["text"]) == ("ran", "Zoë *sang* 🙂")
    assert tuple(first["month"]) == DIMENSIONS["month"].labels
    assert sum(first["month"].values()) == pytest.approx(1)
    assert (folders["pretrain"] / "epochs/2").is_dir()


def test_the_shipped_model_tells_a_vacation_from_a_walk(device):
    vacation, walk = tcsnb.predict(
        "I *took* a vacation", "I *took* a walk", model="shipped", device=device
    )
    assert vacation.best("duration") in ("days", "weeks", "months")
    assert walk.best("duration") in ("minutes", "hours")


@pytest.mark.parametrize("model", ["tagger", "shipped"])
def test_a_missing_full_stop_changes_nothing(model):
    bare, closed = tcsnb.predict("I *went* on vacation ", "I *went* on vacation.", model=model)
    assert bare["duration"] == closed["duration"]


def test_extract(cli, tmp_path):
    done = cli("extract", "sample", "--output", tmp_path / "tuples.jsonl", "--quota", 1)
    rows = [*map(json.loads, (tmp_path / "tuples.jsonl").read_text(encoding="utf-8").splitlines())]
    assert len(rows) == sum(len(dimension.labels) for dimension in DIMENSIONS.values()) == 62
    assert "62 tuples" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "dmeo"], "Did you mean 'demo'"),
        (["run", "demo", "--set", "finetune.epochs"], "STEP.PARAM=VALUE"),
        (["run", "my_corpus"], "name your text"),
        (["run", "my_questions"], "name your file"),
        (["score", "sample/test", "nowhere.txt"], "nowhere.txt"),
        (["data", "mctacoo"], "Did you mean 'mctaco'"),
        (["predict", ""], "empty"),
        (["predict", "I *took a walk"], "unclosed asterisk"),
        (["predict", "The red door"], "verb"),
    ],
)
def test_a_mistake_gets_one_line(cli, tmp_path, arguments, message):
    done = cli(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert message in done.stderr


def test_the_light_commands_do_not_import_torch(tmp_path):
    (tmp_path / "yes.txt").write_text("yes\n" * len(read_candidates("sample/test")))
    program = (
        "import sys, tcsnb, tcsnb.cli; tcsnb.score('sample/test', 'yes.txt');"
        "tcsnb.run('tacolm_table1', dry_run=True); tcsnb.results('tagger');"
        "print(any(map(sys.modules.get, ['torch', 'submitit'])))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).strip() == b"False"
    )


@pytest.mark.parametrize("plan", sorted(path.stem for path in PROJECT.plans.glob("*.yaml")))
def test_every_bundled_plan_passes_its_checks(plan, tmp_path):
    overrides = {
        "my_corpus": {"extract.corpus": "sample"},
        "my_events": {"train.events": "sample"},
        "my_questions": {"finetune.train_data": "sample/dev"},
    }.get(plan)
    result = tcsnb.run(plan, set=overrides, out=tmp_path, dry_run=True)
    assert {outcome.message for outcome in result.runs} == {"never run"}


@pytest.mark.slow
def test_the_smoke_profile_evaluates_what_it_trained(tmp_path):
    result = tcsnb.run("my_corpus", profile="smoke", out=tmp_path, jobs=2)
    assert result.ok, result.runs
    scored = {o.name: json.loads((o.folder / "metrics.json").read_text()) for o in result.runs}
    assert scored["evaluate"]["held_out"]["events"] == scored["pretrain"]["held_out"]["events"]
    assert "model-written sample" in scored["evaluate"]["caveats"][0]


@pytest.mark.slow
@pytest.mark.parametrize(
    "notebook", sorted(path.stem for path in PROJECT.notebooks.glob("*.ipynb"))
)
def test_a_notebook_runs_on_its_defaults(notebook, tmp_path):
    import papermill

    source = PROJECT.notebooks / f"{notebook}.ipynb"
    papermill.execute_notebook(source, tmp_path / "done.ipynb", cwd=tmp_path, progress_bar=False)
    assert len([*tmp_path.glob("papermill_runs/out/interactive/*/metrics.json")]) == 1


@pytest.mark.slow
def test_the_benchmark_runs(device):
    command = [sys.executable, "-m", "benchmarks.training", "--device", device]
    report = subprocess.check_output(
        [*command, "--steps=2", "--layers=1"], cwd=PROJECT.plans.parent
    )
    assert len(re.findall(rb"\d\.\d\dx", report)) == 8


@pytest.mark.slow
def test_a_killed_fine_tuning_resumes_to_the_same_probabilities(folders, tmp_path):
    options = ["--set=finetune.seed=1", "--set=*.checkpoint_minutes=0.001", "--only=finetune"]
    command = [sys.executable, "-m", "tcsnb", "run", "demo", *options, "--out", tmp_path]
    driver = subprocess.Popen(command)
    while driver.poll() is None and not any(tmp_path.glob("runs/*/checkpoint.pt")):
        time.sleep(0.02)
    driver.kill()
    driver.wait()
    subprocess.run(command, check=True)
    (folder,) = tmp_path.glob("runs/*")
    assert "Resuming from the checkpoint" in (folder / "log.txt").read_text()
    whole, resumed = (
        [*map(float, (each / "probabilities.txt").read_text().split())]
        for each in (folders["finetune.seed=1"], folder)
    )
    assert resumed == pytest.approx(whole, abs=0.05)  # the demo's run had other threads
