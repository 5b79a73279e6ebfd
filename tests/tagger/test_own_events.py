"""Going on from a tagger with a user's events."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import tcsnb
from tcsnb import tagger, tasks
from tcsnb.data.marked_events import parse_event
from tcsnb.errors import UserError
from tcsnb.models.hardware import choose_hardware
from tcsnb.project.bundle import PROJECT
from tcsnb.tagger.examples import Sentence
from tcsnb.tagger.network import SIZES
from tcsnb.temporal.dimensions import SEASON_MONTHS
from tcsnb.training.loop import Hyperparameters, train

CPU = choose_hardware("cpu", "fp32")
FILLERS = [f"Job {number} *ran*." for number in range(10)]
LONG = "The big old " + "and very " * 150 + "slow disk *failed* at last"


@pytest.fixture(scope="module")
def start(tiny_bert, tmp_path_factory):
    """A tiny tagger whose adapter changes its encoder."""
    folder = tmp_path_factory.mktemp("own") / "start"
    with_random_adapter(tagger.Network(tiny_bert), frozen_layers=1).save(folder)
    return folder


def with_random_adapter(network, frozen_layers):
    torch.manual_seed(frozen_layers)
    network.add_adapter(2, frozen_layers)
    for name, weight in network.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight, std=0.1)
    return network


@pytest.fixture
def write(tmp_path):
    def file(*rows):
        path = tmp_path / "events.csv"
        path.write_text("\n".join(["sentence,dimension,value", *rows]), encoding="utf-8")
        return path

    return file


@pytest.fixture
def objective_of(start, write):
    def build(*rows):
        system, items = tagger.Tagger.load(start), tasks.read_labelled_events(write(*rows))
        sentences = tagger.own_sentences(items, system, CPU)
        return tagger.TaggerObjective(system.network, sentences, tagger.LossWeights())

    return build


def test_a_saved_tagger_holds_the_changes_of_every_round(start, tmp_path):
    for frozen_layers in (0, 1):
        network = with_random_adapter(tagger.Network.load(start), frozen_layers)
        network.save(start := tmp_path / str(frozen_layers))
        for name, layer in tagger.Network.load(start).encoder.named_modules():
            if isinstance(layer, torch.nn.Linear):
                live = network.encoder.get_submodule(name)
                change = live.get_delta_weight("default") if hasattr(live, "lora_A") else 0
                assert torch.allclose(layer.weight, live.weight + change, atol=1e-4)


def test_nothing_unlabelled_is_taught(objective_of):
    rows = ["We *ate* and slept for an hour on Monday.,time_of_day,none", "We *ran*.,duration,days"]
    batch = objective_of(*rows).collate([0, 1], [0, 1])
    assert batch.none.tolist() == [[-1, 1, -1, -1], [-1] * 4]
    assert batch.values.sum(1).tolist() == [0, 1] and batch.values[1, : SIZES[0]].sum() == 1
    assert not batch.seasons.any() and not len(batch.links)
    assert sorted(batch.words[:, 1].tolist())[-3:] == [-1, 1, 1] and 0 not in batch.words[:, 1:]


def test_a_season_teaches_its_months_though_no_one_month_is_typical(objective_of):
    objective = objective_of("We *ski*.,season,winter", "We *ski*.,month,none")
    assert objective.collate([0], [0]).none.tolist() == [[-1, -1, -1, 0]]
    train(objective, Hyperparameters(15, 1, 3e-3, bias_correction=True), CPU)
    (said,) = tagger.Tagger(objective.network).predict([parse_event("We *ski*.")], CPU)
    assert said["season"].answer() == "winter" and said["month"].answer() in SEASON_MONTHS["winter"]


@pytest.mark.parametrize("text", [LONG, "It *was being backed up* then", "A *re-index* ran."])
def test_an_event_is_taught_at_the_piece_that_is_read(objective_of, text):
    objective, event = objective_of(f"{text},duration,hours"), parse_event(text)
    system, batch = tagger.Tagger(objective.network), objective.collate([0], [0])
    ((read,),) = system.tag([(window := system.window(event), [event[1:]])], CPU)
    assert batch.packed.ids.tolist() == window.ids and batch.events.tolist() == [[read.position, 0]]


def test_forms_of_one_sentence_are_on_one_side_and_stay_there(write):
    forms = ["Job {} *ran* and failed.", "job {} ran and *failed*", "JOB {} RAN - AND FAILED!"]
    rows = [f"{form.format(n)},duration,hours" for n in range(40) for form in forms]
    items = tasks.read_own_events(str(write(*rows, *rows)))
    trained_on, held_out = tasks.split_events(items, 0.25)
    assert len(items) == 120 and 15 <= len(held_out) <= 45
    assert tasks.without_sentences(held_out, trained_on) == held_out
    assert tasks.split_events(items[:60], 0.25)[1] == [i for i in items[:60] if i in held_out]
    assert [len(tasks.split_events(items, share)[1]) for share in (0, 1)] == [3, 117]


def test_no_sentence_of_the_file_or_of_our_tests_is_replayed(write, monkeypatch):
    texts = ["We ran.", "He blinked at the camera flash.", "We swam.", "We sat."]
    known = [Sentence(text, [], "", complete=True) for text in texts]
    monkeypatch.setattr("tcsnb.tagger.own_examples.labelled_sentences", lambda split: known)
    items = tasks.read_labelled_events(write("WE *RAN*!,duration,days"))
    assert {s.text for s in tagger.replay_sentences(9, items, seed=0)} == {*texts[2:]}
    assert len(tagger.replay_sentences(1, items, seed=0)) == 1


def test_a_dry_run_refuses_what_could_not_run(write, tmp_path):
    few = write(*[f"{text}{end},duration,days" for text in FILLERS[1:] for end in ("", "!")])
    for given, cause in [
        ({}, "name your file, as in --set train.events=FILE"),
        ({"train.events": str(few)}, "too few sentences.* It has 9, and needs 10"),
        ({"train.events": "sample", "train.model": "shipped"}, "'shipped' is no tagger"),
    ]:
        with pytest.raises(UserError, match=cause):
            tcsnb.run("my_events", set=given, out=tmp_path, dry_run=True)


def test_a_dry_run_needs_no_torch(tmp_path):
    program = (
        "import sys, tcsnb; tcsnb.run('my_events', set={'train.events': 'sample'}, dry_run=True);"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)


def test_the_notebook_runs_with_only_none_held_out(start, write, tmp_path, monkeypatch):
    monkeypatch.setattr("tcsnb.evaluation.bootstrap.RESAMPLES", 20)
    items = tasks.read_own_events(str(write(*[f"{text},season,summer" for text in FILLERS])))
    sides = zip(("summer", "none"), tasks.split_events(items, 0.25), strict=True)
    path = write(*[f"{i.event.marked},season,{value}" for value, side in sides for i in side])
    given = {"events": str(path), "sets": [str(path)], "model": str(start), "replay": 0}
    names = {}
    for cell in json.loads((PROJECT.notebooks / "13_own_events.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
        if "parameters" in cell["metadata"].get("tags", []):
            names |= given | {"run_dir": str(tmp_path / "run"), "device": "cpu"}
    metrics = json.loads((tmp_path / "run/metrics.json").read_bytes())
    assert [*metrics["held_out"]] == ["values", "accuracy"]
    assert metrics["events.csv"] == metrics["held_out"]
    assert "Left out of events.csv, as trained on" in metrics["caveats"][0]


@pytest.mark.slow
def test_the_plan_runs_an_awkward_file_and_then_goes_on_from_its_own_result(write, tmp_path):
    rows = [f"{text.replace('*', '')},frequency,twice a day" for text in FILLERS]
    rows += [f"{LONG},season,winter", "It *was being backed up*,month,june to august"] * 2
    rows += ["Диск *сломался*.,duration,5 ms", "The red door,day_of_week,none"]
    given = {"train.events": str(write(*rows))}
    for _ in range(2):
        result = tcsnb.run("my_events", profile="smoke", set=given, out=tmp_path / "out")
        assert result.ok, result.runs
        given["train.model"] = str(result.runs[0].folder)
    (said,) = tcsnb.predict("She *blinked*.", model=given["train.model"])
    assert said.distributions["duration"].best() == "seconds"
    page = Path(tmp_path, "out/reports/my_events/smoke/report.html").read_text(encoding="utf-8")
    assert "Held-out accuracy after" in page and "Before and after" in page
