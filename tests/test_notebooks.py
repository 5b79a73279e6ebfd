"""The notebooks as they are used by hand: their parameters, and cells that are run again."""

import ast
import json
import re
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace

import nbformat
import papermill
import pytest
import torch
from jupyter_client.manager import KernelManager

import tcsnb.notebook
from tcsnb import training
from tcsnb.data.catalog import BENCHMARKS, SAMPLE_NAMES, TAGGER_SETS
from tcsnb.errors import UserError
from tcsnb.notebook import Benchmark, PublicData, Run, run_for
from tcsnb.project.bundle import PROJECT
from tcsnb.runs.notebooks import read_notebook
from tcsnb.runs.yaml_text import Unquoted
from tcsnb.store.atomic import write_text
from tcsnb.training import loop

NOTEBOOKS = sorted(PROJECT.notebooks.glob("*.ipynb"))


def path_of(number):
    (path,) = PROJECT.notebooks.glob(f"{number}_*.ipynb")
    return path


def cells_of(path):
    """Each code cell's source, and its tags."""
    cells = nbformat.read(path, 4).cells
    return [(c.source, c.metadata.get("tags", [])) for c in cells if c.cell_type == "code"]


def sources(number, given, only=None):
    """The cells that decide the result, or those tagged `only`, with the parameters as `given`."""
    typed = "".join(f"\n{name} = {value!r}" for name, value in given.items())
    return [
        source + typed * ("parameters" in tags)
        for source, tags in cells_of(path_of(number))
        if ({*tags} & {*only} if only else "view" not in tags)
    ]


def execute(cells):
    namespace = {}
    for source in cells:
        exec(source, namespace)
    return namespace


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_checks_its_parameters_first_and_reads_them_all(path):
    imports, parameters, check, *rest = (source for source, _ in cells_of(path))
    assert imports.startswith("from __future__ import annotations")
    assert check == "check_parameters(globals())"
    declared = read_notebook(path, PROJECT.checks).parameters
    namespace = execute([imports, parameters, check])
    assert {name: namespace[name] for name in declared} == {
        name: parameter.default for name, parameter in declared.items()
    }
    nodes = ast.walk(ast.parse("\n".join(rest)))
    read = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    assert declared.keys() - read == ({"seed"} if path.stem == "05_ensembles" else set())


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_papermill_sees_every_parameter_with_its_default(path):
    seen = papermill.inspect_notebook(path)
    declared = read_notebook(path, PROJECT.checks).parameters
    assert {name: ast.literal_eval(each["default"]) for name, each in seen.items()} == {
        name: parameter.default for name, parameter in declared.items()
    }


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("Optional[PositiveInt]", {"3": 3, None: None}, "0"),
        ("PositiveInt | None", {"3": 3, None: None}, "0"),
        ("Optional[list[Fraction]]", {"0.5": [0.5], None: None}, "2"),
        ("Ties", {"no": "no"}, "false"),
        ("Optional[Precision]", {"bf16": "bf16", None: None}, "FP32"),
        ('Literal["no", 2]', {"no": "no", "2": 2}, "yes"),
    ],
)
def test_a_plan_checks_a_type_however_it_is_written(kind, good, bad):
    cell = nbformat.v4.new_code_cell(f"mine: {kind} = None", metadata={"tags": ["parameters"]})
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), "mine.ipynb")
    convert = read_notebook(Path("mine.ipynb"), PROJECT.checks).parameters["mine"].convert
    assert {text: convert(text and Unquoted(text)) for text in good} == good
    with pytest.raises(UserError, match="should be"):
        convert(Unquoted(bad))


@pytest.mark.parametrize(
    ("number", "name", "value", "cause"),
    [
        ("05", "method", "Majority", "'majority' or 'mean_probability'"),
        ("05", "ties", False, "'no', 'yes' or 'first'"),
        ("04", "answer_form", "normalised", "'normalized'"),
        ("04", "warmup", 10, "less than or equal to 1"),
        ("04", "folds", 0, "greater than 0"),
        ("04", "learning_rate", float("inf"), "finite"),
        ("03", "objective", "TacoLM", "'tacolm' or 'naive'"),
        ("02", "masking", "tf-idf", "tfidf_top_half"),
        ("01", "exclude", ["RealNews"], "'realnews'"),
        ("11", "public_data", ["UDS-Time"], "'udstime' or 'tempeval3'"),
        ("07", "projection", "tsne", "'t-SNE'"),
    ],
)
def test_a_mistyped_parameter_is_refused_with_what_would_do(number, name, value, cause):
    imports, parameters, check, *_ = sources(number, {})
    namespace = execute([imports, parameters]) | {name: value}
    with pytest.raises(UserError, match=f"^{name}: .*{cause}"):
        exec(check, namespace)


def test_values_from_papermills_command_line_are_converted():
    assert execute(sources("06", {"sets": "mine.csv"})[:3])["sets"] == ["mine.csv"]
    found = execute(sources("04", {"keep_model": "false", "learning_rate": "2e-5"})[:3])
    assert (found["keep_model"], found["learning_rate"]) == (False, 2e-5)


def test_a_list_of_paths_may_be_typed_by_hand():
    imports, parameters, check, *_ = sources("05", {})
    namespace = execute([imports, parameters]) | {"members": [Path("first"), "second"]}
    exec(check, namespace)
    assert namespace["members"] == ["first", "second"]


def test_the_types_of_data_sets_name_them_all():
    assert ({*Benchmark.__args__}, {*PublicData.__args__}) == ({*BENCHMARKS}, {*TAGGER_SETS})


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        pytest.param({"table": "kimura_table1"}, "table: 'kimura_table1'", marks=pytest.mark.slow),
        ({"tabel": "kimura_table3"}, "no parameter 'tabel'. Did you mean 'table'"),
    ],
)
def test_plain_papermill_stops_at_a_mistake(given, cause):
    with pytest.raises(papermill.PapermillExecutionError, match=cause):
        papermill.execute_notebook(path_of("09"), "done.ipynb", given, progress_bar=False)


@pytest.mark.parametrize("run_dir", ["", "mine"])
def test_results_of_other_parameters_are_never_gone_on_from(run_dir):
    types = {"epochs": int, "device": str, "run_dir": str}
    given = {"__annotations__": types, "epochs": 3, "device": "auto", "run_dir": run_dir}
    first = run_for(given := given | {"run": Run(run_dir)})
    left = ["checkpoint.pt", "folds/1.json", "epochs/2/config.json", "metrics.json"]
    for name in [*left, "notes.txt"]:
        first.save_text(name, "{}")
    assert run_for(given | {"device": "cpu"}).folder == first.folder
    assert all((first.folder / name).exists() for name in left)
    second = run_for(given | {"epochs": 2})
    assert not any((second.folder / name).exists() for name in left)
    assert (first.folder / "notes.txt").exists()
    assert (first.folder / "metrics.json").exists() == (not run_dir)


@pytest.mark.parametrize(
    ("kind", "value", "file"),
    [
        ("TaskData | None", "rows.tsv", "rows.tsv"),
        ("list[Corpus]", ["news/*.txt"], "news/a.txt"),
        ("Model", "bert", "bert/vocab.txt"),
        (str, "rows.tsv", "rows.tsv"),
    ],
)
def test_results_of_an_edited_input_are_never_gone_on_from(kind, value, file):
    row = "We ran.\tHow long?\tan hour\t{}\tEvent Duration\n"
    given = vars(tcsnb.notebook) | {"data": value, "run_dir": "mine", "run": Run("mine")}
    given["__annotations__"] = {"data": kind, "run_dir": str}
    left = [Path("mine/checkpoint.pt"), Path("mine/folds/1.json")]
    for path in left:  # with no record, as a plan leaves a run that it resumes
        write_text(path, "{}")
    for label, resumes in [("yes", True), ("yes", True), ("no", False)]:
        write_text(Path(file), row.format(label))
        run_for(given)
        assert [path.exists() for path in left] == [resumes, resumes]


# For each notebook that trains: where a user starts, and what they then change.
EDITS = {
    "02": (
        {"max_train_questions": 3},
        {"max_train_questions": 2, "masking": "temporal", "frozen_layers": 1},
    ),
    "03": (
        {"max_per_dimension": 2, "adapter_rank": 2},
        {"max_per_dimension": 1, "adapter_rank": 4, "targets": "hard"},
    ),
    "04": (
        {"max_train_questions": 4, "max_test_questions": 2},
        {"max_train_questions": 3, "answer_form": "augmented", "seed": 1, "folds": 2},
    ),
    "11": (
        {"model": "google/bert_uncased_L-2_H-128_A-2", "max_sentences": 40},
        {"max_sentences": 30, "adapter_rank": 4},
    ),
}
INTERRUPT = """
from tcsnb.store.progress import ProgressLines
def interrupt(self, activity, done, total, usual=ProgressLines.__call__):
    if done == 2:
        ProgressLines.__call__ = usual
        raise KeyboardInterrupt
ProgressLines.__call__ = interrupt
"""
RESULT = """
from tcsnb.store.snapshot import Snapshot, model_files
weights = Snapshot.take(run.model, model_files).digest
metrics = (run.folder / "metrics.json").read_text().splitlines()
print(log.losses, weights, [line for line in metrics if "seconds" not in line])
"""


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """Runs cells in a live kernel, and gives what the last one printed or raised."""
    manager = KernelManager(kernel_name="python3")
    manager.start_kernel(cwd=tmp_path_factory.mktemp("kernel"))
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(300)

    def run(*cells):
        for source in cells:
            shown = []
            reply = client.execute_interactive(source, output_hook=shown.append, timeout=600)
            if reply["content"]["status"] != "ok":
                return f"{reply['content']['ename']}: {reply['content']['evalue']}"
        return "".join(message["content"].get("text", "") for message in shown)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.mark.parametrize(
    "number", [pytest.param(n, marks=() if n == "04" else pytest.mark.slow) for n in EDITS]
)
def test_a_training_cell_run_again_gives_the_clean_result_of_the_current_parameters(kernel, number):
    first, changes = EDITS[number]
    first, then = first | {"epochs": 3}, first | changes | {"epochs": 2}
    clean = kernel("%reset -f", *sources(number, then), RESULT)
    assert re.match(r"\[\d", clean), clean

    cells, training = sources(number, first), sources(number, first, ["training"])
    start, end = cells.index(training[0]), cells.index(training[-1]) + 1
    stopped = kernel("%reset -f", *cells[:start], INTERRUPT, *training)
    assert stopped.startswith("KeyboardInterrupt")
    assert re.match(r"\w+Error", kernel(*cells[end:]))
    assert kernel(*sources(number, then, ["parameters", "training"]), *cells[end:], RESULT) == clean
    assert kernel(training[-1], *cells[end:], RESULT) == clean
    mistyped = kernel(*sources(number, {"precision": "FP32"}, ["parameters", "training"]))
    assert mistyped.startswith("UserError: precision")


def test_every_notebook_that_trains_marks_its_training_cells():
    for path in NOTEBOOKS:
        cells = cells_of(path)
        marked = [source for source, tags in cells if "training" in tags]
        assert bool(marked) == any("training.train(" in source for source, _ in cells), path
        assert all("run_for(globals())" in source for source in marked)


# No value is a default, and none could be taken for its neighbour.
SHARED = {"epochs": 2, "batch_size": 5, "learning_rate": 7e-5, "adam_epsilon": 3e-7, "seed": 9}
SHARED |= {"precision": "bf16", "device": "cpu", "gradient_accumulation": 4, "max_length": 40}
SHARED |= {"checkpoint_minutes": 6.5, "frozen_layers": 1, "keep_model": False, "run_dir": "mine"}


@pytest.fixture
def reaching(monkeypatch, tiny_bert):
    """Run a notebook with no steps taken, and hold what the library got to what was given."""

    def run(number, given, *spied):
        calls = {}

        def spy(name, real):
            def call(*arguments, **options):
                calls[name] = SimpleNamespace(arguments=arguments, **options)
                return real(*arguments, **options)

            return call

        given = SHARED | {"model": tiny_bert} | given
        assert given.keys() == read_notebook(path_of(number), PROJECT.checks).parameters.keys()
        imports, *cells = sources(number, given)
        namespace = execute([imports])
        monkeypatch.setattr(training, "train", lambda *_, **__: loop.TrainingLog([1.0], 1, 1))
        for package, name in (each.split(".") for each in ("training.train", *spied)):
            real = getattr(namespace[package], name)
            monkeypatch.setattr(namespace[package], name, spy(name, real))
        for source in cells:
            exec(source, namespace)

        got, (objective, recipe, hardware) = calls["train"], calls["train"].arguments
        assert asdict(recipe) == asdict(loop.Hyperparameters()) | {
            name: given[name] for name in given.keys() & asdict(recipe)
        }
        assert (hardware.device.type, hardware.precision) == ("cpu", "bf16")
        assert (got.gradient_accumulation, got.checkpoint_minutes) == (4, 6.5)
        assert got.checkpoint == Path("mine/checkpoint.pt").resolve()
        assert not Path("mine/model").exists()
        layers = objective.model.bert.encoder.layer
        assert [any(w.requires_grad for w in each.parameters()) for each in layers] == [False, True]
        return objective, SimpleNamespace(**calls)

    return run


def test_each_parameter_of_finetuning_reaches_the_library(reaching, tiny_bert):
    from tcsnb.finetuning.answerer import Answerer

    Answerer.start(tiny_bert, 128, 0).save(Path("earlier/epochs/1"))
    given = {"train_data": "sample/test", "test_data": "sample/dev", "max_train_questions": 6}
    given |= {"max_test_questions": 2, "folds": 3, "max_folds": 1, "model": "earlier"}
    given |= {"model_epoch": 1, "new_pooler": True, "entailment_head": True, "warmup": 0.3}
    given |= {"answer_form": "normalized", "weight_decay": 0.2, "bias_correction": True}
    given |= {"adapter_rank": 3, "shared_prefix": True, "check_amounts": True}
    spied = ("tasks.read_training", "tasks.read_test")
    spied += ("finetuning.start_classifier", "finetuning.CrossValidation")
    objective, calls = reaching("04", given | {"adversarial_noise": 0.04}, *spied)
    assert (objective._noise, objective._frozen_layers) == (0.04, 1)
    assert objective.model.config.answer_form == "normalized"
    assert calls.read_training.arguments == ("sample/test", 6)
    assert calls.read_test.arguments[:2] == ("sample/dev", 2)
    source = str(Path("earlier/epochs/1"))
    assert calls.start_classifier.arguments[1:] == (source, 40, 9, "normalized", True, True, True)
    adapter = objective.model.bert.encoder.layer[1].output.dense.lora_A["default"]
    assert adapter.weight.shape == torch.Size([3, 512])
    assert calls.CrossValidation.arguments[1::2] == (3, 1)
    metrics = json.loads(Path("mine/metrics.json").read_text())
    assert "Cross-validated on 1 of 3 folds." in metrics["caveats"]
    assert "same_verdict" in metrics["cross_validation"]


def test_each_parameter_of_tapt_reaches_the_library(reaching):
    Path("words.txt").write_text("hours\nbefore\n")
    Path("text.txt").write_text("She ran for hours. Then she slept. It rained. We stayed in.")
    given = {
        "train_data": "sample/dev",
        "max_train_questions": 9,
        "corpus": [],
        "max_documents": 7,
    }
    given |= {"test_text": None, "masking": "tfidf_threshold", "mask_rate": 0.6, "time_rate": 0.7}
    given |= {"tfidf_threshold": 0.2, "stop_words": "sklearn_less_time", "time_words": "words.txt"}
    given |= {"next_sentence": False, "bias_correction": True}
    given |= {"plausible_only": True, "less_first_of_folds": 2}
    _, calls = reaching("02", given, "tapt.question_pairs", "tapt.Strategy", "tapt.TaptObjective")
    assert calls.question_pairs.arguments == ("sample/dev", 9, True, 2)
    *rates, stop_words, time_words = calls.Strategy.arguments
    assert rates == ["tfidf_threshold", 0.6, 0.7, 0.2] and time_words == {"hours", "before"}
    assert "after" in stop_words and "before" not in stop_words
    assert calls.TaptObjective.arguments[3:] == (40, False, 1)
    given |= {"corpus": ["text.txt"], "test_text": str(SAMPLE_NAMES["sample/test"])}
    _, calls = reaching("02", given, "tapt.question_pairs", "tapt.corpus_pairs")
    assert calls.corpus_pairs.arguments == (["text.txt"], 7)
    assert calls.question_pairs.arguments == (given["test_text"],)


def test_each_parameter_of_pretraining_reaches_the_library(reaching, tiny_bert):
    masking = {"value_share": 0.5, "dimension_share": 0.2, "event_rate": 0.4, "neighbours": True}
    masking |= {"targets": "paper", "weighted": False, "max_length": 40}
    given = {"tuples": "sample", "held_out_per_label": 1, "max_per_label": 2, "processes": 3}
    given |= {"max_per_dimension": 8, "max_per_auxiliary": 6, "objective": "tacolm"}
    given |= {"auxiliary": False, "start_from_words": False, "adapter_rank": 3}
    spied = ("tacolm.hold_out", "tacolm.down_sample", "tacolm.add_value_tokens")
    objective, calls = reaching("03", given | masking | {"bias_correction": False}, *spied)
    assert asdict(objective._masking) == masking and objective._frozen_layers == 1
    assert (calls.hold_out.arguments[1], calls.add_value_tokens.arguments[1]) == (1, False)
    thinned, (available, seed) = calls.down_sample, calls.down_sample.arguments
    assert (seed, thinned.per_label, thinned.per_dimension, thinned.per_auxiliary) == (9, 2, 8, 6)
    assert "hierarchy" not in {*available.dimension} and calls.train.processes == 3
    adapter = objective.model.bert.encoder.layer[1].output.dense.lora_A["default"]
    assert adapter.weight.shape == torch.Size([3, 512])
