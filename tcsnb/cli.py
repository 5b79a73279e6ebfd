"""The command line: a thin layer over `tcsnb.api`."""

import json
import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from itertools import groupby
from pathlib import Path
from shutil import get_terminal_size
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.filesize import decimal
from rich.table import Table

from tcsnb import __version__, api
from tcsnb.errors import UserError
from tcsnb.store.model_names import TAGGER
from tcsnb.store.progress import ProgressLines
from tcsnb.store.run import DEFAULT_OUT

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)

Plan = Annotated[str, typer.Argument(help="A plan's path, or the name of a bundled plan.")]
Profile = Annotated[str | None, typer.Option(metavar="NAME", help="Such as laptop or smoke.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="STEP.PARAM=VALUE", help="Override a parameter. STEP may be *."),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="Where runs and reports are kept.")]
Device = Annotated[str, typer.Option(metavar="NAME", help="auto, cpu, cuda, cuda:N or mps.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Prompts = Annotated[
    list[str] | None,
    typer.Option(
        "--prompt", metavar="DIMENSION=TEXT", help="Such as 'duration={sentence} It took {label}'."
    ),
]
AnswererName = Annotated[
    str | None,
    typer.Option(help="A fine-tuned model or an ensemble, in place of tcsnb's own answerer."),
]
_MODELS = "tagger, shipped, a run, a folder or a hub name."


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tcsnb {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Temporal common sense: how long events take, how often they happen, and when."""


@app.command()
def run(
    plan: Plan,
    profile: Profile = None,
    overrides: Overrides = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="STEP", help="Just this step, and what it needs.")
    ] = None,
    out: Out = DEFAULT_OUT,
    jobs: Annotated[int, typer.Option(metavar="N", help="Runs at a time.")] = 1,
    executor: Annotated[str, typer.Option(metavar="NAME", help="local or slurm.")] = "local",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would run, and why.")
    ] = False,
    force: Annotated[bool, typer.Option("--force", help="Do finished runs again.")] = False,
) -> None:
    """Run a plan's notebooks, and print the path of its report."""
    from tcsnb.project.costs import describe

    result = api.run(
        plan,
        profile=profile,
        set=_parse_overrides(overrides),
        only=only or (),
        out=out,
        jobs=jobs,
        executor=executor,
        dry_run=dry_run,
        force=force,
    )
    width = max((len(outcome.name) for outcome in result.runs), default=0)
    for outcome in result.runs:
        pending = outcome.state == "pending"
        state, detail = (
            ("would run", outcome.message) if pending else (outcome.state, outcome.folder)
        )
        print(f"{outcome.name:{width}}  {state:9}  {detail}")
    if dry_run:
        for download in result.downloads:
            print(f"Would download {download}")
        count = len({outcome.folder for outcome in result.runs if outcome.state == "pending"})
        print(f"{count} of {len({outcome.folder for outcome in result.runs})} runs to do.")
        if count and result.estimate:
            print(describe(result.estimate))
    else:
        print(result.report)
    raise typer.Exit(0 if result.ok else 1)


@app.command()
def report(
    plan: Plan,
    profile: Profile = None,
    overrides: Overrides = None,
    out: Out = DEFAULT_OUT,
    export: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also copy tables, figures and predictions here."),
    ] = None,
) -> None:
    """Write a plan's report from its finished runs, and print its path."""
    print(
        api.report(plan, profile=profile, set=_parse_overrides(overrides), out=out, export=export)
    )


@app.command()
def results(
    plan: Annotated[
        str | None, typer.Argument(metavar="[PLAN]", help="Or verdicts. With none, list the plans.")
    ] = None,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="full or laptop.")] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print a booktabs table.")] = False,
) -> None:
    """Print what the project has measured, beside the papers' scores. Nothing is trained."""
    from tcsnb.project.measured import results_table

    table = results_table(plan, profile)
    print(table.latex() if latex else table.text(get_terminal_size((120, 24)).columns), end="")


@app.command()
def status(out: Out = DEFAULT_OUT) -> None:
    """List the runs in an output folder, with their states and sizes."""
    _print_runs(api.status(out=out))


@app.command()
def clean(
    out: Out = DEFAULT_OUT,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Remove the weights that no plan needs. It lists them first, and asks."""

    def confirm(runs: list[Any]) -> bool:
        _print_runs(runs)
        return yes or typer.confirm("Delete their models and checkpoints? Results stay.", err=True)

    removed = api.clean(confirm=confirm, out=out)
    freed = decimal(sum(run.weights for run in removed))
    print(f"Freed {freed}." if removed else "Nothing was deleted.")


@app.command()
def lab(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = Path()) -> None:
    """Copy the notebooks and plans to DIR, overwriting nothing, and open JupyterLab."""
    api.lab(folder)


@app.command()
def predict(
    texts: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]...", help="Asterisks mark the event: 'I *took* a walk'."),
    ] = None,
    file: Annotated[
        Path | None, typer.Option("--input", metavar="FILE", help="One sentence a line.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help=f"{_MODELS} The default is tagger; for --auxiliary, shipped.")
    ] = None,
    prompts: Prompts = None,
    as_json: Json = False,
    auxiliary: Annotated[
        bool, typer.Option("--auxiliary", help="Add upper bound and hierarchy.")
    ] = False,
    least_distance: Annotated[
        bool,
        typer.Option("--least-distance", help="Name the label of least expected distance."),
    ] = False,
    device: Device = "auto",
) -> None:
    """Say how long an event takes, how often it happens, and when."""
    from tcsnb.models.memory import PREDICTING_KERNELS, limit_kept_kernels
    from tcsnb.viz.terminal import event_table

    limit_kept_kernels(PREDICTING_KERNELS)  # this process will never train
    console = Console(markup=False, emoji=False)
    found = api.predict(
        texts or [],
        input=file,
        model=model,
        prompts=_parse_prompts(prompts),
        auxiliary=auxiliary,
        device=device,
    )
    for prediction in found:
        if as_json:
            print(json.dumps(prediction.as_dict()))
        else:
            shown = prediction.text, prediction.event, prediction.distributions
            console.print(event_table(*shown, "least_distance" if least_distance else "top"))
            console.print()


@app.command()
def annotate(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Plain text.")],
    model: Annotated[str, typer.Option(help=_MODELS)] = TAGGER,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line for each event.")] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv, .jsonl or .html file.")
    ] = None,
    device: Device = "auto",
) -> None:
    """Find every event of a text, and say how long it takes, how often it happens, and when."""
    from tcsnb.data.documents import read_document
    from tcsnb.models.memory import PREDICTING_KERNELS, limit_kept_kernels
    from tcsnb.predicting import annotation
    from tcsnb.viz.terminal import sentence_table

    if output:
        annotation.check_output(output)
    texts = {str(file): read_document(file) for file in files}  # before the slow imports
    limit_kept_kernels(PREDICTING_KERNELS)

    from tcsnb.predicting.annotator import Annotator

    annotator = Annotator(model, device, ProgressLines(stream=sys.stderr, interval=10))

    def events_of(file: str) -> Iterator[annotation.AnnotatedEvent]:
        event = None
        if len(texts) > 1 and not (as_json or output):
            print(f"{file}:")
        for event in annotator.events(texts[file]):
            if as_json:
                print(annotation.json_line(file, event))
            yield event
        if event is None:
            print(f"{file}: {annotation.NO_EVENTS}", file=sys.stderr)

    if output:
        annotation.save({file: (texts[file], events_of(file)) for file in texts}, output)
        print(f"The events are in {output}.", file=sys.stderr if as_json else sys.stdout)
        return
    console = Console(markup=False, emoji=False, highlight=False)
    for file in texts:
        for sentence, events in groupby(events_of(file), lambda event: event.sentence):
            if not as_json:
                console.print(" ".join(sentence.split()), style="bold")
                console.print(sentence_table([(e.event, e.distributions) for e in events]))


@app.command()
def evaluate(
    sets: Annotated[
        list[str],
        typer.Argument(
            metavar="SET...",
            help="realnews, udst, udstime, timebank, behaviour, everyday or a file.",
        ),
    ],
    models: Annotated[
        list[str] | None,
        typer.Option("--model", metavar="MODEL", help=f"{_MODELS} Or a file of predictions."),
    ] = None,
    prompts: Prompts = None,
    as_json: Annotated[bool, typer.Option("--json", help="A line for each model and set.")] = False,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A .csv file for every prediction.")
    ] = None,
    worst: Annotated[
        int, typer.Option(metavar="N", min=0, help="Predictions to print of each.")
    ] = 5,
    device: Device = "auto",
) -> None:
    """Score models on labelled events, each against the first, and show their worst predictions."""
    from tcsnb.predicting.model_comparison import check_output

    if output:
        check_output(output)
    found = api.evaluate(
        sets, models=models or TAGGER, prompts=_parse_prompts(prompts), device=device
    )
    if output:
        found.save(output)
    if as_json:
        print(*map(json.dumps, found.scores), sep="\n")
        return
    print(found.table().text(get_terminal_size((120, 24)).columns), end="")
    for (source, model), rows in found.predictions().groupby(["set", "model"], sort=False):
        if worst:
            print(f"\n{model} on {source}, the worst first:")
            shown = rows.head(worst)[["dimension", "gold", "predicted", "sentence"]]
            _print_table(("Dimension", "Gold", "Predicted", "Sentence"), shown.to_numpy().tolist())


@app.command()
def extract(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="Files, folders, globs or URLs.")
    ],
    output: Annotated[Path, typer.Option(metavar="FILE", help="A .parquet or .jsonl file.")],
    quota: Annotated[
        int | None, typer.Option(metavar="N", help="Tuples to keep of each label.")
    ] = None,
    rules: Annotated[
        list[str] | None, typer.Option("--rule", metavar="FILE.py:NAME", help="A rule of your own.")
    ] = None,
) -> None:
    """Mine (event, dimension, value) tuples from text."""
    summary = api.extract(files, output=output, quota=quota, rules=rules or ())
    rows = [(name, f"{sum(counts.values()):,}") for name, counts in summary.counts.items()]
    _print_table(("Dimension", "Tuples"), rows, numbers=True)
    print(f"{summary.tuples:,} tuples from {summary.sentences:,} sentences are in {output}.")
    if summary.duplicates:
        print(f"Duplicates dropped: {summary.duplicates:,}.")
    if summary.too_long:
        print(f"Sentences skipped as too long: {summary.too_long:,}.", file=sys.stderr)
    if summary.skipped_files:
        print(f"Files not read: {', '.join(summary.skipped_files)}.", file=sys.stderr)


@app.command()
def ask(
    sentence: Annotated[str, typer.Argument(help='Such as "Mara boiled an egg."')],
    question: Annotated[str, typer.Argument(help='Such as "How long did it take?"')],
    candidates: Annotated[
        list[str] | None, typer.Argument(metavar="[CANDIDATE]...", help="Answers to judge.")
    ] = None,
    model: AnswererName = None,
    as_json: Json = False,
    device: Device = "auto",
) -> None:
    """Judge answers to a question. With none, say how long or how often is plausible."""
    reply = api.ask(sentence, question, candidates or (), model=model, device=device)
    print(json.dumps(asdict(reply)) if as_json else reply)


@app.command()
def answer(
    file: Annotated[str, typer.Argument(help="Rows of sentence, question and candidate.")],
    model: AnswererName = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print each row with its probability, as JSON.")
    ] = False,
    device: Device = "auto",
) -> None:
    """Print yes or no for each candidate answer: a prediction file that `score` takes."""
    for judged in api.iter_answers(file, model, device=device):
        print(json.dumps(asdict(judged)) if as_json else judged.label)


@app.command()
def score(
    gold: Annotated[str, typer.Argument(help="A labelled file, or a name such as mctaco/test.")],
    predictions: Annotated[str, typer.Argument(help="One yes or no a line, or a run's folder.")],
    against: Annotated[
        str | None,
        typer.Option(
            metavar="BASELINE", help="A file, a run, or a stored one such as mctaco_best/final."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """Print MC-TACO's exact match and F1, overall and by category."""
    result = asdict(api.score(gold, predictions, against=against))
    if as_json:
        print(json.dumps(result))
        return
    rows = [
        (name, f"{row['questions']:,}", f"{100 * row['em']:.1f}", f"{100 * row['f1']:.1f}")
        for name, row in [*result["by_category"].items(), ("All", result)]
    ]
    _print_table(("Category", "Questions", "EM (%)", "F1 (%)"), rows, numbers=True)
    if against is not None:
        runs = result["against"].pop("runs")
        print(f"\nAgainst {against}{f', the mean of {runs} seeds' * (runs > 1)}:")
        rows = [
            (
                name.upper(),
                f"{100 * each['baseline']:.1f}",
                f"{100 * each['difference']:+z.1f}",
                "[{:+.1f}, {:+.1f}]".format(*(100 * end for end in each["interval"])),
            )
            for name, each in result["against"].items()
        ]
        _print_table(("", "Baseline (%)", "Difference", "95% paired interval"), rows, numbers=True)
    for caveat in result["caveats"]:
        print(caveat)


@app.command()
def data(names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None) -> None:
    """List the public data sets. Those named are downloaded if need be, and checked."""
    rows = [
        (
            found.name,
            found.about,
            f"{found.present}/{found.files}{', checked' if names else ''}",
            str(found.folder or "not downloaded"),
        )
        for found in api.data(*names or ())
    ]
    _print_table(("Name", "What", "Files", "Where"), rows)


def _assigned(assignments: list[str] | None, option: str, form: str) -> dict[str, str]:
    for assignment in assignments or ():
        if "=" not in assignment:
            raise UserError(f"{option} {assignment}: expected {form}.")
    return dict(assignment.split("=", 1) for assignment in assignments or ())


_parse_overrides = partial(_assigned, option="--set", form="STEP.PARAM=VALUE")
_parse_prompts = partial(_assigned, option="--prompt", form="DIMENSION=TEXT")


def _print_runs(runs: list[Any]) -> None:
    width = max((len(run.name) for run in runs), default=0)
    for run in runs:
        use = "needed" if run.needed else "spare"
        weights = f"  weights {decimal(run.weights)}, {use}" if run.weights else ""
        size = decimal(run.size)
        print(f"{run.folder.name}  {run.name:{width}}  {run.state:10} {size:>9}{weights}")
    spare = sum(run.weights for run in runs if not run.needed)
    total = decimal(sum(run.size for run in runs))
    print(f"Runs: {len(runs)}. On disk: {total}. Weights that no plan needs: {decimal(spare)}.")


def _print_table(header: tuple[str, ...], rows: list[Any], numbers: bool = False) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(header):
        table.add_column(heading, justify="right" if numbers and index else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    Console(markup=False, emoji=False).print(table)


def main() -> None:
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="tcsnb")
    except UserError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:  # a full disk, or a folder that cannot be written
        sys.exit(f"Error: {error.filename or 'the system'}: {error.strerror or error}.")
