"""The run browser, the embedding view, and what widgets leave behind in a batch run."""

import csv
import re
from io import BytesIO

import nbformat
import numpy as np
import pytest
from matplotlib.image import imread
from nbconvert import HTMLExporter

import tcsnb
from tcsnb.data.mctaco import Candidate
from tcsnb.evaluation.clusters import Separation
from tcsnb.evaluation.members import Member
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.finetuning.answerer import Answerer
from tcsnb.store.run import Run
from tcsnb.viz.embedding_plots import dots
from tcsnb.viz.widgets.browser import RunBrowser
from tcsnb.viz.widgets.embedding_view import EmbeddingView

ROWS = [
    Candidate("Ann ran.", question, answer, label, category)
    for question, category in (("How long?", "Duration"), ("When?", "Time"), ("Why?", "Time"))
    for answer, label in (("so", True), ("<b>not so</b>", False))
]
CHANCES = np.array([0.9, 0.1, 0.8, 0.7, 0.6, 0.2])  # wrong on "When?" alone


def test_the_browser_filters_compares_and_explains(tiny_bert, tmp_path):
    run = Run(tmp_path / "run")
    run.save_predictions(TaskPredictions.of_candidates(ROWS, CHANCES).records())
    run.save_text("predictions.txt", "\n".join(np.where(CHANCES > 0.5, "yes", "no")))
    run.save_text("probabilities.txt", "\n".join(map(str, CHANCES)))
    Answerer.start(tiny_bert, 128, seed=0).save(run.model)
    browser = RunBrowser.of_run(run.folder)
    assert browser.question.options == ("When?",)
    assert "<img" in browser._repr_mimebundle_()["text/html"]
    shown = csv.DictReader(browser.figure.numbers.splitlines())
    assert [(row["gold"], row["probability"]) for row in shown] == [("yes", "0.8"), ("no", "0.7")]

    browser.outcome.value = "Right"
    assert browser.question.options == ("How long?", "Why?")
    browser.category.value = "Time"
    assert browser.question.options == ("Why?",) and browser.count.value == "1 of 3 questions"

    browser.outcome.value = "The two runs disagree"
    assert "another run" in browser.message.value
    (tmp_path / "theirs.txt").write_text("no\nno\nyes\nyes\nno\nno\n")
    browser.other.value = str(tmp_path / "theirs.txt")
    browser.category.index = 0
    assert browser.question.options == ("How long?", "Why?")
    assert "Other: theirs" in browser.figure.numbers
    browser.explanation.button.click()
    assert ",Ann," in browser.explanation.figure.numbers

    (tmp_path / "short.txt").write_text("no\n")
    browser.other.value = str(tmp_path / "short.txt")
    assert "1 predictions for 6" in browser.message.value


def test_a_perfect_run_still_opens_on_a_figure():
    assert RunBrowser(ROWS, Member("Gold", np.array([row.label for row in ROWS]))).figure


def test_each_sentence_lies_over_its_dot():
    points = np.array([[0.0, 0.0], [3.0, 1.0], [1.0, 2.0]])
    events = [("<i>*ran*</i>", "seconds"), ("*sat*", "weeks"), ("*stood*", "centuries")]
    view = EmbeddingView(lambda how: dots("A", events, points, how, Separation(0, 0)), "PCA")
    picture = imread(BytesIO(view.figure.png()))
    places = re.findall(r'<i style="left:([\d.]+)%;top:([\d.]+)%"', view.body.value)
    height, width = picture.shape[:2]
    under = [picture[int(float(y) * height / 100), int(float(x) * width / 100)] for x, y in places]
    blue, orange, black = (pixel[:3] for pixel in under)
    assert blue.argmax() == 2 and orange.argmax() == 0 and black.max() < 0.3
    assert "&lt;i&gt;*ran*" in view.body.value


@pytest.fixture(scope="module")
def figures_run(tmp_path_factory, tiny_bert):
    folder = tmp_path_factory.mktemp("figures")
    (folder / "plan.yaml").write_text(
        "format_version: 1\nextend: tacolm_figures\nsteps: {tour: {notebook: 00_tour}}\n"
    )
    result = tcsnb.run(folder / "plan.yaml", profile="smoke", out=folder)
    assert result.ok, [run.message for run in result.runs]
    return result


@pytest.mark.slow
def test_the_plan_saves_all_six_figures_with_their_numbers(figures_run):
    for number in range(1, 7):
        files = sorted(figures_run.report.parent.glob(f"*.figure{number}_*"))
        assert [file.suffix for file in files] == [".csv", ".pdf", ".svg"]
        assert tcsnb.redraw(files[0]).numbers == files[0].read_text(encoding="utf-8-sig")


@pytest.mark.slow
@pytest.mark.parametrize("step", ["tour", "distributions", "embeddings"])
def test_a_widget_leaves_a_picture_in_exported_html(figures_run, step):
    (folder,) = [run.folder for run in figures_run.runs if run.name == step]
    notebook = nbformat.read(folder / "notebook.ipynb", 4)
    notebook.cells = [
        cell for cell in notebook.cells if "jupyter.widget-view" in str(cell.get("outputs"))
    ]
    page, _ = HTMLExporter(template_name="basic").from_notebook_node(notebook)
    pictures = re.findall('src="data:image/png;base64,|class="tcsnb-readings"', page)
    assert len(notebook.cells) == len(pictures) == 1
    assert "jupyter.widget-view" not in page
