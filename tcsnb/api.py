"""The public calls. Each imports only what it needs, as torch is slow to."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tcsnb.errors import UserError, suggest
from tcsnb.store.model_names import DEFAULT_ANSWERER, SHIPPED, TAGGER, model_title
from tcsnb.store.progress import ProgressLines, in_notebook
from tcsnb.store.run import DEFAULT_OUT

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from tcsnb.data.sources import DataStatus
    from tcsnb.evaluation.em_f1 import Score
    from tcsnb.finetuning.answerer import Answer
    from tcsnb.finetuning.asking import Reply
    from tcsnb.mining.pipeline import MiningSummary
    from tcsnb.predicting.annotation import Annotation
    from tcsnb.predicting.model_comparison import ModelComparison
    from tcsnb.predicting.prediction import Prediction, Predictions
    from tcsnb.runs.driver import PlanResult
    from tcsnb.runs.storage import StoredRun
    from tcsnb.viz.widgets.explorer import Explorer


def run(
    plan: str | Path,
    *,
    profile: str | None = None,
    set: Mapping[str, Any] | None = None,
    only: Sequence[str] = (),
    out: str | Path = DEFAULT_OUT,
    jobs: int = 1,
    executor: str = "local",
    dry_run: bool = False,
    force: bool = False,
) -> PlanResult:
    """Check a plan, do the runs that are not finished, and write its report.

    `plan` is a path or a bundled plan's name, and `set` maps "STEP.PARAM" to a value. A mistake in
    the plan raises `UserError` before anything runs; a failed run shows in the result.
    """
    from tcsnb.project.bundle import PROJECT
    from tcsnb.runs.driver import run_plan

    return run_plan(
        PROJECT,
        plan,
        profile,
        set or {},
        only=_flattened([only]),
        out=Path(out),
        jobs=jobs,
        executor=executor,
        dry_run=dry_run,
        force=force,
    )


def report(
    plan: str | Path,
    *,
    profile: str | None = None,
    set: Mapping[str, Any] | None = None,
    out: str | Path = DEFAULT_OUT,
    export: str | Path | None = None,
) -> Path:
    """Write a plan's report from the runs that are finished, and return its path.

    `export` is a folder that also gets the tables, figures, metrics, manifests and predictions.
    """
    from tcsnb.project.bundle import PROJECT
    from tcsnb.runs.driver import report_plan

    folder = None if export is None else Path(export)
    return report_plan(PROJECT, plan, profile, set or {}, out=Path(out), export=folder)


def status(*, out: str | Path = DEFAULT_OUT) -> list[StoredRun]:
    """The runs in an output folder, with their states and sizes."""
    from tcsnb.runs.storage import stored_runs

    return stored_runs(Path(out))


def clean(
    *, confirm: Callable[[list[StoredRun]], bool], out: str | Path = DEFAULT_OUT
) -> list[StoredRun]:
    """Remove the weights that no plan needs, if `confirm` agrees to that list of runs.

    It returns the runs that lost their weights. Their other files stay.
    """
    from tcsnb.runs.storage import remove_weights

    def spare() -> list[StoredRun]:
        return [run for run in status(out=out) if run.weights and not run.needed]

    if not (listed := spare()) or not confirm(listed):
        return []
    return [run for run in spare() if run in listed and remove_weights(run)]  # time has passed


def lab(folder: str | Path = ".") -> None:
    """Copy the notebooks and plans to `folder`, overwriting nothing, and open JupyterLab there."""
    from tcsnb.project.workspace import copy_bundle, open_lab

    copy_bundle(Path(folder))
    open_lab(Path(folder))


def predict(
    *texts: str | Sequence[str],
    input: str | Path | None = None,
    model: str | Path | Callable | None = None,
    prompts: Mapping[str, str] | None = None,
    auxiliary: bool = False,
    device: str = "auto",
) -> Predictions:
    """How long each sentence's event takes, how often it happens, and when.

    Asterisks mark the event; unmarked, the main verb is taken. `input` is a file with a sentence a
    line. `auxiliary` adds upper bound and hierarchy. The default model is the tagger or, for those
    two, the shipped TacoLM. Any other language model is asked by `prompts`, and a function is
    given the marked sentences.
    """
    from tcsnb.data.marked_events import read_sentences
    from tcsnb.predicting.prediction import Prediction, Predictions, find_events
    from tcsnb.prompting.prompts import check_prompts
    from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS

    given = {f"Sentence {n}": text for n, text in enumerate(_flattened(texts), 1)}
    if input is not None:
        given |= {f"{input}, line {n}": text for n, text in read_sentences(Path(input)).items()}
    if not given:
        raise UserError('Give a sentence, such as "I *took* a walk", or a file with --input.')
    if model is None:
        model = SHIPPED if auxiliary else TAGGER
    # Before the slow imports, to fail quickly. A tagger finds unmarked events once it is loaded.
    events = find_events(given, lambda _: (0, 0))
    check_prompts(prompts or {})

    from tcsnb.models.hardware import choose_hardware
    from tcsnb.prompting.predictors import load_predictor
    from tcsnb.tagger.model import Tagger

    hardware, system = choose_hardware(device), load_predictor(model, prompts)
    if unmarked := [event.text for event in events if not event.word]:
        tagger = system if isinstance(system, Tagger) else Tagger.load(TAGGER)
        verbs = tagger.main_events(unmarked, hardware)
        events = find_events(given, verbs.get)
    dimensions = tuple(DIMENSIONS) if auxiliary else MAIN_DIMENSIONS
    found = system.predict(events, hardware, dimensions, _progress())
    return Predictions(
        Prediction(text, event.word, distributions)
        for text, event, distributions in zip(given.values(), events, found, strict=True)
    )


def annotate(text: str, *, model: str | Path = TAGGER, device: str = "auto") -> Annotation:
    """Find every event of a text, and say how long it takes, how often it happens, and when."""
    from tcsnb.data.documents import check_text

    if not isinstance(text, str):
        raise UserError(f"annotate takes the text itself, not a {type(text).__name__}.")
    check_text(text)  # before the slow imports: fail quickly

    from tcsnb.predicting.annotator import Annotator

    return Annotator(model, device, _progress())(text)


def explore(
    text: str | Sequence[str | tuple[str, int]] = "I *took* a {walk|vacation}",
    *,
    models: Any = TAGGER,
    prompts: Mapping[str, str] | None = None,
    tuples: str | Path | None = None,
    answerer: str | Path | None = None,
    device: str = "auto",
) -> Explorer:
    """A widget that shows an event's distributions, for one model or several side by side.

    Of a list of texts, the last goes into the box and the others are pinned.
    `tuples` is a tuple file or the run that made one; its counts and sentences are shown too.
    `answerer` is a fine-tuned model or ensemble, to take questions in place of the default one.
    """
    from tcsnb.viz.widgets.explorer import Explorer

    return Explorer(text, _listed_models(models), tuples, answerer, device, prompts)


def evaluate(
    *sets: str | Path | Sequence[str | Path],
    models: Any = TAGGER,
    prompts: Mapping[str, str] | None = None,
    device: str = "auto",
) -> ModelComparison:
    """Score models on sets of labelled events, each against the first, with paired intervals.

    A set is realnews, udst, udstime, timebank, behaviour, everyday or a file. A model is as for
    `predict`, or a file of predictions. `models` is one, a list, or a mapping from names to them.
    """
    from tcsnb.predicting.model_comparison import compare_models

    if not isinstance(models, Mapping):
        listed = _listed_models(models)
        names = [model_title(each) if callable(each) else each for each in listed]
        models = {
            f"{name} ({number})" if names.count(name) > 1 else name: each
            for number, (name, each) in enumerate(zip(names, listed, strict=True), 1)
        }
    return compare_models(_flattened(sets), models, prompts, device, _progress())


def plot(
    predictions: Prediction | Sequence[Prediction] | Mapping[str, Any],
    dimension: str | None = None,
    *,
    ax: Any = None,
) -> Any:
    """Draw one dimension and return its axes or, with none named, all six and return the figure.

    To compare models, give a mapping from each one's name to its predictions.
    """
    from tcsnb.predicting.plotting import plot

    return plot(predictions, dimension, ax)


def redraw(numbers: str | Path) -> Figure:
    """Draw a figure again from its CSV file, without a model."""
    from tcsnb.viz import (  # noqa: F401
        candidate_plots,
        distribution_plots,
        embedding_plots,
        plausibility_plots,
        temporal_plots,
        word_plots,
    )
    from tcsnb.viz.numbers import draw_from_file

    return draw_from_file(Path(numbers).expanduser())


def extract(
    *files: str | Path | Sequence[str | Path],
    output: str | Path,
    quota: int | None = None,
    rules: Any = (),
) -> MiningSummary:
    """Mine tuples from files, folders, globs or URLs into Parquet or JSON Lines.

    `quota` keeps the first so many tuples of each label. `rules` are functions of your own,
    or `FILE.py:NAME`, from a sentence to its (phrase, dimension, value) triples.
    """
    from tcsnb.mining.pipeline import mine

    progress = _progress()
    return mine(
        _flattened(files),
        Path(output),
        quota=quota,
        rules=[rules] if callable(rules) or isinstance(rules, str) else [*rules],
        progress=lambda totals: progress("documents read", totals.documents, 0),
    )


def ask(
    sentence: str,
    question: str,
    *candidates: str | Sequence[str],
    model: str | Path | None = None,
    device: str = "auto",
) -> Reply:
    """Judge candidate answers or, with none, give the plausible range of how long or how often.

    `model` is a fine-tuned model or ensemble; the default is the answerer that comes with tcsnb.
    """
    from tcsnb.finetuning.asking import ask

    chosen = DEFAULT_ANSWERER if model is None else model
    return ask(sentence, question, _flattened(candidates), chosen, device)


def answer(
    file: str | Path, model: str | Path | None = None, *, device: str = "auto"
) -> list[Answer]:
    """Judge each row of sentence, question and candidate. `model` is as for `ask`."""
    return list(iter_answers(file, model, device=device))


def iter_answers(
    file: str | Path, model: str | Path | None = None, *, device: str = "auto"
) -> Iterator[Answer]:
    """The same a row at a time, in memory that does not grow with the file."""
    from tcsnb.finetuning.answer_files import answer_file

    return answer_file(file, DEFAULT_ANSWERER if model is None else model, device, _progress())


def score(gold: str | Path, predictions: str | Path, *, against: str | Path | None = None) -> Score:
    """MC-TACO's EM and F1. `gold` is a data name or a file; `predictions` a file or a run.

    `against` is a baseline: a file, a run, or stored predictions such as "mctaco_best/final". The
    result then has `against` too, with each difference and its paired interval.
    """
    from tempfile import TemporaryDirectory

    from tcsnb.evaluation.scoring import score_files

    if against is None or Path(against).expanduser().exists():
        return score_files(gold, predictions, [] if against is None else [str(against)])

    from tcsnb.project.measured import stored_baseline

    with TemporaryDirectory() as folder:
        return score_files(gold, predictions, stored_baseline(str(against), gold, Path(folder)))


def results(plan: str | None = None, *, profile: str | None = None) -> DataFrame:
    """What the project has measured, with nothing trained or downloaded.

    A plan's table has a row for each setting and metric, with `mean` beside `published`, and
    percentages as fractions. With no plan, there is a row for each measured plan, and with
    "verdicts" one for each claim of the papers.
    """
    from pandas import DataFrame

    from tcsnb.project.measured import VERDICTS, headlines, measured_table, verdicts

    if plan == VERDICTS:
        return DataFrame(each.record() for each in verdicts())
    if plan is None:
        return DataFrame(each | {"notes": " ".join(each["notes"])} for each in headlines(profile))
    frame = DataFrame(measured_table(plan, profile).records())
    return frame.loc[:, (frame.notna() & frame.ne("")).any() | (frame.columns == "notes")]


def data(*names: str) -> list[DataStatus]:
    """Say where each public set is. Those named are first downloaded if need be, and checked."""
    from tcsnb.data.catalog import DATA_SETS
    from tcsnb.data.sources import fetch, status

    for name in names:
        if name not in DATA_SETS:
            raise UserError(f"No data set {name!r}.{suggest(name, DATA_SETS)}")
    for name in names:
        for file in DATA_SETS[name].files:
            fetch(file)
    return [status(DATA_SETS[name]) for name in names or DATA_SETS]


def _flattened(arguments: Sequence[Any]) -> list[str]:
    """Each argument may be one item or a list of them."""
    lists = ([each] if isinstance(each, str | Path) else each for each in arguments)
    return [str(item) for items in lists for item in items]


def _listed_models(models: Any) -> list[str | Callable]:
    listed = [models] if callable(models) or isinstance(models, str | Path) else models
    return [each if callable(each) else str(each) for each in listed]


def _progress() -> ProgressLines:
    return ProgressLines(stream=sys.stdout if in_notebook() else sys.stderr, interval=10)
