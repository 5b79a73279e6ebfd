"""04_finetuning under the runner, and TacoLM's three extrinsic plans."""

import json
import subprocess
import sys
import time

import pytest
import torch
import yaml
from safetensors.torch import load_file

import tcsnb
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.graph import plan_runs
from tcsnb.runs.plan import load_plan

PLANS = ["tacolm_table2", "tacolm_table3", "tacolm_table4"]


def planned(name, profile, out):
    return plan_runs(load_plan(name, PROJECT, profile, {}), PROJECT, out)


def write_plan(path, **steps):
    steps = {
        name: {"notebook": "04_finetuning", "parameters": each} for name, each in steps.items()
    }
    path.write_text(yaml.safe_dump({"parameters": {"epochs": 1}, "steps": steps}, sort_keys=False))
    return path


def metrics_of(folder):
    return json.loads((folder / "metrics.json").read_text())


@pytest.mark.parametrize("profile", [None, "smoke"])
@pytest.mark.parametrize("name", PLANS)
def test_the_pretraining_is_table_ones(name, profile, tmp_path):
    ours, first = (
        {run.name: run.id for run in planned(plan, profile, tmp_path)}
        for plan in (name, "tacolm_table1")
    )
    assert ours["train_tacolm"] == first["train_tacolm"]


@pytest.mark.parametrize(
    ("name", "rate", "seeds"), list(zip(PLANS, (5e-5, 5e-5, 2e-5), (3, 3, 5), strict=True))
)
@pytest.mark.parametrize("profile", [None, "laptop"])
def test_bert_and_tacolm_are_trained_alike_and_as_in_the_paper(
    name, rate, seeds, profile, tmp_path
):
    runs = planned(name, profile, tmp_path)
    bert, tacolm = ([r.shown for r in runs if r.step.name == step] for step in ("bert", "tacolm"))
    start = {"model": None, "model_epoch": None}
    assert [run | start for run in bert] == [run | start for run in tacolm]
    assert {run["learning_rate"] for run in bert} == {rate}
    if profile is None:
        assert [(run["model_epoch"], run["epochs"]) for run in tacolm] == [(2, 3)] * seeds
    else:
        assert tacolm[0]["model"] == "shipped" and "extract" not in {run.name for run in runs}


def test_a_chain_of_stages_and_a_cross_validation(tmp_path):
    plan = write_plan(
        tmp_path / "chain.yaml",
        first={"train_data": "sample/swag/train", "test_data": None, "max_train_questions": 8},
        second={
            "model": {"run": "first"},
            "train_data": "sample/timebank+matres/train",
            "test_data": "sample/timebank+matres/test",
        },
        third={"model": {"run": "second"}, "answer_form": "normalized", "folds": 2},
    )
    result = tcsnb.run(plan, out=tmp_path / "out")
    assert result.ok, result.runs
    first, second, third = (run.folder for run in result.runs)
    assert metrics_of(first).keys() == {
        "caveats",
        "train_seconds",
        "train_examples",
        "train_losses",
    }
    records = [*map(json.loads, (second / "predictions.jsonl").read_text().splitlines())]
    hits = [record["gold"] == record["predicted"] for record in records]
    assert metrics_of(second)["accuracy"] == sum(hits) / 14
    assert not (second / "predictions.txt").exists()
    tcsnb.report(plan, out=tmp_path / "out", export=tmp_path / "kept")
    (kept,) = tmp_path.glob("kept/*.classes.txt")
    assert kept.name == "second.classes.txt"
    assert kept.read_text().splitlines() == [record["predicted"] for record in records]

    metrics = metrics_of(third)
    assert "On a subset: 8 of the 9 questions of sample/swag/train." in metrics["caveats"]
    held_out = tcsnb.score("sample/dev", third / "held_out_predictions.txt")
    assert metrics["cross_validation"]["f1"] == held_out.f1
    answered = [answer.probability for answer in tcsnb.answer("sample/test", third)]
    saved = [*map(float, (third / "probabilities.txt").read_text().split())]
    assert answered == pytest.approx(saved, abs=1e-3)


@pytest.mark.slow
def test_a_killed_cross_validation_ends_as_an_uninterrupted_one(tmp_path):
    blind = {"folds": 3, "test_data": None, "keep_model": False, "checkpoint_minutes": 0.002}
    plan = write_plan(tmp_path / "folds.yaml", validate=blind | {"epochs": 8})
    (whole,) = tcsnb.run(plan, out=tmp_path / "whole").runs
    folder = tmp_path / "cut/runs" / whole.folder.name
    command = [sys.executable, "-m", "tcsnb", "run", plan, "--out", tmp_path / "cut"]
    with subprocess.Popen(command) as process:
        while not all((folder / name).exists() for name in ("folds/1.json", "checkpoint.pt")):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert tcsnb.run(plan, out=tmp_path / "cut").ok
    log = (folder / "log.txt").read_text()
    assert "Fold 1 " not in log.rpartition("--- 04_finetuning")[2] and "Resuming" in log
    name = "held_out_probabilities.txt"
    assert (folder / name).read_text() == (whole.folder / name).read_text()
    assert metrics_of(folder).keys() == {"caveats", "cross_validation"}


@pytest.mark.slow
def test_fine_tuning_starts_from_the_named_epoch(tmp_path):
    settings = {"train_tacolm.epochs": 2, "tacolm.keep_model": True, "tacolm.learning_rate": 1e-12}
    result = tcsnb.run("tacolm_table3", profile="smoke", set=settings, out=tmp_path)
    assert result.ok, result.runs
    folders = {run.name: run.folder for run in result.runs}
    tuned, first, last = (
        load_file(folder / "model.safetensors")["bert.encoder.layer.0.output.dense.weight"]
        for folder in (
            folders["tacolm"] / "model",
            folders["train_tacolm"] / "epochs/1",
            folders["train_tacolm"] / "model",
        )
    )
    assert torch.allclose(tuned, first, atol=1e-8) and not torch.allclose(tuned, last, atol=1e-8)
