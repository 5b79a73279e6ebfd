"""Every notebook runs on its defaults and shows what its prose says, and its things to try work.

The things to try are read from the notebooks. One sets parameters as "`name` to `value`" or
"`name = value`", or quotes a call or a command. One that warns of a download or a long training is
left out. Capitals stand for the reader's own files.
"""

import re
import shlex
from pathlib import Path

import nbformat
import pytest
from jupyter_client.manager import start_new_kernel
from typer.testing import CliRunner

from tcsnb.cli import app
from tcsnb.data.catalog import SAMPLE_NAMES
from tcsnb.data.corpus import SAMPLE_FILE
from tcsnb.project.bundle import PROJECT
from tcsnb.project.checks import CHECKS
from tcsnb.runs.notebooks import read_notebook
from tcsnb.tacolm.tuple_sources import find_tuples, held_out_tuples, tuple_caveats

NOTEBOOKS = sorted(PROJECT.notebooks.glob("*.ipynb"))
TOO_LONG = re.compile("download|long training")
SETTING = re.compile(r"`(\w+)(?:` to `| = )([^`]+)`")
CALL = re.compile(r"`(\w+\.\w+\([^`]*\))`")
COMMAND = re.compile(r"`tcsnb (predict [^`]+)`")
SECTION = re.compile(r"run section (\d)")

# For each notebook: words of its prose, and what must then be true once it has run.
CLAIMS = {
    "00": {
        "Both get the blink right": "ask(model, 1) == ask(papers_model, 1) == 'seconds'",
        "TacoLM gives one even to dying": "ask(papers_model, 0) and not ask(model, 0)",
        "it overlooks": "ask(model, 2) == 'minutes' != ask(papers_model, 2)",
        "its distribution is flat, as here": "not ask(papers_model, 3) and not ask(model, 3)",
        "the tagger can already answer": "[*said.values()] == [False, True, True, False]",
    },
    "01": {
        "The pattern is generous": "mining.possible_labels('She paid for two hours.')",
        "cover every label": "all(summary.counts['duration'].values())",
    },
    "02": {
        "learns what answers look like": "max(p := masked_lm.guess(*gap), key=p.get) == 'minutes'",
        "throw many of them away": "len(about_time & ignored) > 30",
    },
    "03": {
        "comes out almost flat": "np.ptp(curves['paper'].probabilities) < 0.02",
        "holds out too few events": "len(held_out) < 50",
    },
    "04": {
        "Three of the four candidates are right, and EM is still 0": "len(P ^ G) == 1 and em == 0",
        "well below the share of rows": "predictions.metrics['em'] < right.mean() - 0.2",
        "already scores high": "always.metrics['f1'] > 0.6",
        "gives wide intervals": "np.ptp(predictions.metrics['intervals']['em']) > 0.2",
    },
    "06": {
        "about a quarter of the way round": "table.month.iloc[-1] == 12 / 4",
        "Does the tagger keep its lead": "normalized.top.idxmin()[1] == 'Tagger'",
        "changes the score": "(normalized.top != normalized.least_distance).any()",
    },
    "07": {
        "far better than a constant guess": "min(map(np.mean, right.values())) > 0.4 + 0.25",
        "Silhouettes near 0": "all(abs(score.silhouette) < 0.1 for score in scores.values())",
        "Two directions lose most of the variance": "kept < 0.5",
    },
    "08": {
        "lasts minutes in": "[p['duration'].best() for p in predicted[:2]] == ['minutes', 'weeks']",
        "should have a single peak": "peaks['model'] == ['days'] and len(peaks['baseline']) > 1",
        "should lower the likeliest label's probability more": "low > 0",
    },
    "11": {
        "half of a target goes to": "0.5 < targets['50 minutes'].as_dict()['minutes'] < 0.8",
        "The last two say how often an 80% range": "[*scores][8:] == "
        "['duration_range', 'frequency_range']",
    },
    "12": {"One mean hides the weakest kind": "shares.min() < outcomes.passed.mean() - 0.05"},
    "13": {
        "more accurate in their domain": "comparison.scores[1]['differences']['accuracy']"
        "['interval'][0] > 0",
        "Expect a shallow curve": "sum(log.losses[-20:]) > 0.7 * sum(log.losses[:20])",
    },
}
ASK = """
def ask(model, row):
    text, dimension = [*asked.items()][row]
    return tcsnb.predict(text, model=model)[0].distributions[dimension].answer()
"""


def prose(path):
    cells = nbformat.read(path, 4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def things_to_try(path):
    _, *bullets = prose(path).partition("## Things to try")[2].split("\n- ")
    return [" ".join(bullet.split()) for bullet in bullets]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_slow_test_knows_the_notebooks_text(path):
    words = " ".join(prose(path).split())
    assert [claim for claim in CLAIMS.get(path.name[:2], ()) if claim not in words] == []
    declared = read_notebook(path, CHECKS).parameters
    for thing in things_to_try(path):
        for name, value in SETTING.findall(thing):
            assert name in declared, thing
            declared[name].convert(eval(value))
        is_run = any(each.search(thing) for each in (SETTING, CALL, COMMAND, TOO_LONG))
        assert is_run or path.name[:2] not in CLAIMS, thing


def test_the_labelled_tuples_state_no_time_and_say_what_they_are(tmp_path):
    held_out = held_out_tuples("labelled", tmp_path)
    assert find_tuples("labelled", tmp_path).exists() and 1500 < len(held_out) < 2500
    assert not held_out.event.str.contains(r"\bfor \w+ (?:minutes|hours|days)\b").any()
    assert held_out.dimension.nunique() == 6 and "model-labelled" in tuple_caveats("labelled")[0]


@pytest.fixture
def execute(tmp_path, monkeypatch):
    """Run code in a live kernel that sits among a reader's files, and give what it printed."""
    monkeypatch.chdir(tmp_path)
    Path("FOLDER").mkdir()
    Path("FOLDER/text.marked").write_bytes(SAMPLE_FILE.read_bytes())
    Path("QUESTIONS.csv").write_bytes(SAMPLE_NAMES["sample/test"].read_bytes())
    Path("EVENTS.csv").write_text("I *boiled* an egg.,duration,minutes\n")
    Path("WORDS.txt").write_text("harvest\nshift\n")
    manager, client = start_new_kernel(startup_timeout=300, kernel_name="python3")

    def run(source):
        shown = []
        client.execute_interactive(source, output_hook=shown.append, timeout=1800)
        # An error in displaying a result leaves the cell's status "ok".
        errors = [each["content"]["evalue"] for each in shown if each["msg_type"] == "error"]
        assert not errors, source
        return "".join(each["content"].get("text", "") for each in shown)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def run_notebook(execute, path, settings="", last_section=None):
    """What it printed, and its run's folder."""
    printed = execute("%reset -f")
    for cell in nbformat.read(path, 4).cells:
        if last_section and cell.source.startswith(f"## {last_section + 1}."):
            break
        if cell.cell_type == "code":
            is_parameters = "parameters" in cell.metadata.get("tags", [])
            printed += execute(f"{cell.source}\n{settings}" if is_parameters else cell.source)
    return printed, execute("print(run.folder, end='')")


@pytest.mark.slow
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_shows_what_it_says_and_its_things_to_try_work(path, execute):
    things = [thing for thing in things_to_try(path) if not TOO_LONG.search(thing)]
    if any("PRETRAINING_RUN" in thing for thing in things):
        pretraining = PROJECT.notebooks / "03_tacolm_pretraining.ipynb"
        run_notebook(execute, pretraining, "run_dir = 'PRETRAINING_RUN'")
    printed, folder = run_notebook(execute, path)
    assert folder in printed
    execute(ASK)
    for claim, check in CLAIMS.get(path.name[:2], {}).items():
        execute(f"assert {check}, {claim!r}")
    for thing in things:
        for call in CALL.findall(thing):
            execute(f"shown = {call}\nassert shown.body.value if hasattr(shown, 'body') else shown")
        for command in COMMAND.findall(thing):
            words = [word.replace("RUN_FOLDER", folder) for word in shlex.split(command)]
            assert "duration" in CliRunner().invoke(app, words).stdout, command
    for thing in things:
        if settings := SETTING.findall(thing.replace('"RUN_FOLDER"', repr(folder))):
            section = SECTION.search(thing)
            typed = "\n".join(map(" = ".join, settings))
            printed, folder = run_notebook(execute, path, typed, section and int(section[1]))
            print(thing, printed, sep="\n")


@pytest.mark.slow
def test_extraction_runs_on_its_defaults_without_spacys_model(execute):
    execute("import tcsnb.mining.parsing as parsing; parsing.MODEL = 'no_such_model'")
    printed, _ = run_notebook(execute, PROJECT.notebooks / "01_extraction.ipynb")
    assert "model is not installed" in printed and "310 tuples" in printed
