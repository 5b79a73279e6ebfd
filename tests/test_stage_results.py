"""A stage's results stay as recorded until its version is raised.

Then `make record` records them again. Each stage's notebook runs in this process, on a little data
and a tiny model. In fp32 and without dropout, machines differ only by rounding.
"""

import json
import os
import zlib
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

from tcsnb import tagger as tagging
from tcsnb.data.corpus import open_corpus
from tcsnb.data.tuples import read_tuples
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.models import hardware
from tcsnb.models.loading import load_model, load_tokenizer, save_model
from tcsnb.project.bundle import PROJECT, STAGE_VERSIONS
from tcsnb.runs.notebooks import read_notebook
from tcsnb.runs.summary import metric_names
from tcsnb.store.atomic import read_json, write_json
from tcsnb.store.rows import PlanRow, look_up
from tcsnb.store.run import Run
from tcsnb.tasks.sets import read_examples
from tcsnb.training.checkpoint import TrainingLog

RECORDED = Path(__file__).with_name("stage_results.json")
TACOLM = str(Path(__file__).with_name("releases") / "0.1.0" / "adapter")  # tiny, and never edited
TOLERANCE = {"rel": 5e-4, "abs": 2e-5}
QUICK = {"epochs": 1, "batch_size": 8, "learning_rate": 1e-3, "keep_model": False}


class Stage:
    def __init__(self, name, folder, bert):
        found = (read_notebook(path, PROJECT.checks) for path in PROJECT.notebooks.glob("*.ipynb"))
        (self.notebook,) = [notebook for notebook in found if notebook.stage == name]
        self.folder, self.bert, self.results = folder, bert, {}

    def run(self, case, *metrics, **parameters):
        """Keep its losses, and the metrics that match the patterns. Give its variables."""
        assert parameters.keys() <= self.notebook.parameters.keys()
        names = {"__name__": "__main__"}
        for cell in json.loads(self.notebook.content)["cells"]:
            tags = cell["metadata"].get("tags", [])
            if cell["cell_type"] == "code" and "view" not in tags:
                exec(compile("".join(cell["source"]), case, "exec", dont_inherit=True), names)
            if "parameters" in tags:
                names |= parameters | {"run_dir": str(self.folder / case)}
                names |= {"device": "cpu"} if "device" in names else {}
        if isinstance(log := names.get("log"), TrainingLog):
            for step in sorted({0, len(log.losses) // 2, len(log.losses) - 1}):
                self.results[f"{case}.loss_{step + 1}"] = log.losses[step]
        for pattern in metrics:
            saved = read_json(self.folder / case / "metrics.json")
            matching = [name for name in metric_names(saved) if fnmatchcase(name, pattern)]
            assert matching, pattern
            self.results |= {f"{case}.{name}": float(look_up(saved, name)) for name in matching}
        return names

    def keep_exactly(self, name, text):
        self.results[name] = f"{zlib.crc32(text.encode()):08x}"

    def keep_last_row(self, case, table):
        for metric, result in table.rows[-1].results.items():
            for name in ("mean", "difference", "difference_low", "difference_high"):
                self.results[f"{case}.{metric}.{name}"] = getattr(result, name)

    def guesser(self, step, seed):
        """The row of a finished fine-tuning whose answers are drawn at random."""
        run, examples = Run(self.folder / step), read_examples("sample/test")
        yes = np.random.RandomState(seed).uniform(0.05, 0.95, len(examples.rows))
        predictions = TaskPredictions(examples, np.column_stack([1 - yes, yes]))
        predictions.save(run)
        predictions.save(run, "held_out_")
        folds = predictions.metrics | {"train_seconds": 60}
        run.save_metrics(**predictions.metrics, cross_validation=folds)
        write_json(
            run.folder / "manifest.json", {"format_version": 1, "step": step, "parameters": {}}
        )
        return PlanRow(
            step=step, label=step, cell={}, folders=[str(run.folder)], published={}, overrides=[]
        )


def extraction(stage):
    text = stage.folder / "text.txt"
    text.write_text(" ".join(each.text for each in open_corpus(["sample"])), encoding="utf-8")
    for case, corpus in {"marked": "sample", "text": str(text)}.items():
        stage.run(case, "tuples", corpus=[corpus], workers=1)
        tuples = read_tuples(stage.folder / case / "tuples.parquet")
        stage.keep_exactly(f"{case}.content", json.dumps(tuples.to_numpy().tolist()))


def tapt(stage):
    for masking in ("random", "tfidf_top_half", "tfidf_threshold", "temporal"):
        stage.run(
            masking,
            "masked_share",
            model=stage.bert,
            masking=masking,
            max_train_questions=6,
            **QUICK,
        )


def pretraining(stage):
    small = QUICK | {"model": stage.bert, "max_per_dimension": 4}
    stage.run("tacolm", "held_out.log_loss", **small)
    stage.run("variants", **small, neighbours=True, targets="paper", frozen_layers=1)
    stage.run("naive", **small, objective="naive")


def finetuning(stage):
    small = QUICK | {"model": stage.bert, "max_train_questions": 6}
    first = {"train_data": "sample/swag/train", "test_data": None, "batch_size": 2}
    stage.run("first", **small | first | {"keep_model": True})
    stage.run("second", "log_loss", **small | {"model": str(stage.folder / "first/model")})
    stage.run("folds", "*log_loss", **small, folds=2, answer_form="normalized")
    stage.run("augmented", "log_loss", **small, answer_form="augmented", frozen_layers=1)
    for task in ("timebank", "matres", "hieve"):
        data = {"train_data": f"sample/{task}/train", "test_data": f"sample/{task}/test"}
        stage.run(task, "log_loss", **QUICK, **data, model=stage.bert)


def ensembles(stage):
    members = [stage.guesser(f"member{seed}", seed)["folders"][0] for seed in range(4)]
    stage.run("majority", "em", "f1", "tied_rows", members=members)
    stage.run("mean", "em", "f1", "log_loss", members=members, method="mean_probability")


def intrinsic(stage):
    for case, model in {"tacolm": TACOLM, "prompts": stage.bert}.items():
        stage.run(case, "*.log_loss", "*.normalized", model=model, baselines=[])


def embeddings(stage):
    stage.run("sample", "model.*", "baseline.*", model=TACOLM, baseline=stage.bert, tuples="sample")


def distributions(stage):
    given = {"model": TACOLM, "baseline": stage.bert, "tuples": "sample", "deletion_events": 2}
    stage.run("sample", "deletion.*", "order.*", **given)


def tables(stage):
    rows = [stage.guesser("baseline", 0), stage.guesser("swag", 1)]
    stage.keep_last_row("table3", stage.run("table3", table="kimura_table3", rows=rows)["results"])


def recipes(stage):
    names = stage.run("two", rows=[stage.guesser("plain", 0), stage.guesser("other", 1)])
    stage.keep_last_row("two", names["results"])


def tour(stage):
    stage.run("tiny", "*", model=TACOLM)


def tagger(stage):
    stage.run("small", model=stage.bert, max_sentences=24, batch_size=8, adapter_rank=4)


def untrained_tagger(stage):
    network = tagging.Network(stage.bert)
    torch.manual_seed(0)
    network.heads = type(network.heads)(network.encoder.config.hidden_size)
    network.save(stage.folder / "untrained")
    return str(stage.folder / "untrained")


def tagger_evaluation(stage):
    stage.run("untrained", "labelled.*", model=untrained_tagger(stage))


def own_events(stage):
    given = {"model": untrained_tagger(stage), "sets": [], "epochs": 1, "replay": 0.2}
    stage.run("sample", "sentences.*", "held_out.values", **given)


@pytest.fixture(scope="module")
def bert_without_dropout(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("stages") / "bert"
    rates = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
    model, _ = load_model(transformers.AutoModelForPreTraining, tiny_bert, **rates)
    save_model(model, load_tokenizer(tiny_bert), folder)
    return str(folder)


@pytest.mark.parametrize("name", STAGE_VERSIONS)
def test_results_change_only_with_the_version(
    name, bert_without_dropout, tmp_path, monkeypatch, request
):
    if name == "extraction":
        request.getfixturevalue("spacy_model")
    assert name in globals(), f"Add a function {name}(stage) to this file, and run `make record`."
    monkeypatch.setattr(hardware, "_native_precision", lambda device: "fp32")
    monkeypatch.setattr(torch.nn.functional, "dropout", lambda values, *_, **__: values)
    monkeypatch.setattr("tcsnb.evaluation.bootstrap.RESAMPLES", 50)
    labelled = tagging.labelled_sentences
    monkeypatch.setattr(tagging, "labelled_sentences", lambda *a, **k: labelled(*a, **k)[::20])
    stage = Stage(name, tmp_path, bert_without_dropout)
    globals()[name](stage)
    assert stage.results
    recorded = read_json(RECORDED)
    if os.environ.get("RECORD"):
        same_version = recorded.get(name, {}).get("version") == STAGE_VERSIONS[name]
        kept = recorded[name]["results"] if same_version else {}  # only a new version replaces them
        results = {
            key: kept.get(key, value if isinstance(value, str) else round(value, 6))
            for key, value in stage.results.items()
        }
        recorded[name] = {"version": STAGE_VERSIONS[name], "results": results}
        write_json(RECORDED, recorded)
    assert recorded.get(name, {}).get("version") == STAGE_VERSIONS[name], "Run `make record`."
    assert stage.results == pytest.approx(recorded[name]["results"], **TOLERANCE), (
        f"Raise STAGE_VERSIONS[{name!r}] in tcsnb/project/bundle.py, or old runs will be reused. "
        "Then run `make record`."
    )
