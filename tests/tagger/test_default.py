"""The tagger that comes with tcsnb, as users meet it."""

import csv
import html
import json
import re
from functools import partial
from pathlib import Path

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

import tcsnb
from tcsnb import tagger
from tcsnb.cli import app
from tcsnb.data.documents import MAX_CHARACTERS
from tcsnb.errors import UserError
from tcsnb.models.hardware import choose_hardware
from tcsnb.store.atomic import read_json
from tcsnb.store.model_names import find_model
from tcsnb.store.rows import look_up
from tcsnb.tagger.network import Network
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS

RESULTS = Path(__file__).parents[2] / "papermill_runs/results/tagger/full"
STORY = (
    "Zoë 🙂 sneezed during the war.  She  slept for eight hours.\n\n"
    '=SUM(1) Then *she* won {a|b} <script>alert("$x$")</script>.'
)


@pytest.fixture(scope="module", autouse=True)
def loaded_once():
    network = Network.load("tagger")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Network, "load", lambda name: network)
        patch.setattr("tcsnb.mining.parsing.load_parser", None)  # it needs no spaCy model
        yield


def command(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def test_it_is_small_and_its_encoder_is_pinned():
    folder = find_model("tagger")
    assert sum(path.stat().st_size for path in folder.iterdir()) < 30e6
    assert re.fullmatch("[0-9a-f]{40}", read_json(folder / "tagger.json")["revision"])


def test_its_behaviour_is_what_the_card_reports():
    predict = partial(tagger.Tagger.load("tagger").predict, hardware=choose_hardware("cpu", "fp32"))
    outcomes = tagger.run_cases(tagger.read_cases(), predict)
    reported = read_json(RESULTS / "tagger.metrics.json")["behaviour"]
    assert {outcome.case.kind for outcome in outcomes} == {*reported}
    for kind, share in reported.items():
        passed = [outcome.passed for outcome in outcomes if outcome.case.kind == kind]
        assert sum(passed) == pytest.approx(share * len(passed), abs=1.1)  # a close call may flip


def test_every_score_on_the_card_was_measured():
    card = (find_model("tagger").parent / "README.md").read_text(encoding="utf-8")
    runs = [read_json(RESULTS / f"{name}.metrics.json") for name in ("tagger", "shipped", "bert")]
    rows = [
        line[2:-2].split(" | ")[1:] for line in card.splitlines() if re.search(r"\d\] \|", line)
    ]

    def cell(run, name, digits):
        if name not in run["intervals"]:
            return ""
        numbers = (look_up(run, name), *run["intervals"][name])
        return "{} [{}, {}]".format(*(f"{x * (1 if digits else 100):.{digits}f}" for x in numbers))

    measured = [
        [f"{count:,}", *(cell(run, name, digits) for run in runs)]
        for name, count in runs[0]["counts"].items()
        for digits in (0, 2, 3)
    ]
    assert len(rows) == 20 and [row for row in rows if row not in measured] == []


def test_the_answers_that_once_embarrassed_us(device):
    teeth, slept, died, ago = tcsnb.predict(
        "She brushed her teeth before bed",
        "She slept for eight hours",
        "He died",
        "Two years ago, I *sneezed*.",
        device=device,
    )
    assert [each.event for each in (teeth, slept, died)] == ["brushed", "slept", "died"]
    assert teeth.answer["duration"] == "minutes"
    assert teeth.answer["time_of_day"] in ("evening", "night")
    assert [teeth.answer[name] for name in MAIN_DIMENSIONS[3:]] == [None] * 3
    assert (slept.answer["duration"], slept.stated) == ("hours", {"duration": "eight hours"})
    assert died.answer["frequency"] is None and died.best("frequency") in died["frequency"]
    assert (ago.answer["duration"], ago.stated) == ("seconds", {})


def test_the_terminal_shows_no_guess():
    shown = command("predict", "He *died*").stdout
    assert "does not recur" in shown and re.search(r"month +jan +·{12} +dec +no typical", shown)


def test_unmarked_text_gives_its_main_verb_or_points_to_annotate():
    assert tcsnb.predict("After the meeting ended, Zoe slept.")[0].event == "slept"
    with pytest.raises(UserError, match=r"2 sentences.*annotate"):
        tcsnb.predict("She slept. He cooked.")
    assert tcsnb.predict("She slept. He *cooked*.")[0].event == "cooked"


def test_auxiliary_with_no_model_named_is_the_shipped_tacolm():
    (walk,) = tcsnb.predict("I *took* a walk", auxiliary=True)
    assert [*walk.distributions] == [*DIMENSIONS] and [*walk.answer] == [*MAIN_DIMENSIONS]
    assert walk.distributions["duration"].rounded


def test_annotate_gives_offsets_and_what_predict_gives(device):
    found = tcsnb.annotate(STORY, device=device)
    assert {"sneezed", "war", "slept", "won"} <= {event.event for event in found}
    assert all(STORY[e.start : e.end] == e.event and e.sentence in STORY for e in found)
    (war,) = tcsnb.predict("Zoë 🙂 sneezed during the *war*.", device=device)
    assert found[1]["duration"] == pytest.approx(war["duration"], abs=0.02)
    assert found.to_frame().duration.tolist() == [event.answer["duration"] for event in found]
    shown = found._repr_html_().partition("</div>")[0]
    assert html.unescape(re.sub("<[^>]*>", "", shown)) == STORY and "<script" not in shown


def test_the_imperatives_of_a_recipe_are_events():
    found = tcsnb.annotate("Chop the onions.\nAdd the stock and simmer for 20 minutes.")
    stated = [(event.event, event.stated.get("duration")) for event in found]
    assert stated == [("Chop", None), ("Add", None), ("simmer", "20 minutes")]


def test_a_sentence_longer_than_the_encoder_reads_is_read_to_its_end():
    text = "She waved, " + "and then the red and the green and the blue, " * 30 + "and he laughed."
    assert [event.event for event in tcsnb.annotate(text)] == ["waved", "laughed"]


def test_another_model_answers_for_the_taggers_events(tiny_bert):
    (event,) = tcsnb.annotate("She sneezed.", model=tiny_bert)
    assert event["month"] == pytest.approx(
        tcsnb.predict("She *sneezed*.", model=tiny_bert)[0]["month"]
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" \n", "empty"),
        ("Hier soir, nous avons mangé au restaurant.", "English only"),
        ("他睡了八个小时。", "English only"),
        ("a " * MAX_CHARACTERS, "longer than"),
        (Path("story.txt"), "the text itself"),
    ],
    ids=["empty", "French", "Chinese", "long", "path"],
)
def test_text_that_cannot_be_annotated(text, message):
    with pytest.raises(UserError, match=message):
        tcsnb.annotate(text)


def test_text_with_no_event_says_so(tmp_path):
    (tmp_path / "things.txt").write_text("The red door. A blue chair.")
    done = command("annotate", tmp_path / "things.txt", "--json")
    assert not done.stdout and "No event was found" in done.stderr
    nothing = tcsnb.annotate("The red door.")
    assert "No event was found" in nothing._repr_html_() and nothing.to_frame().empty


def test_the_command_and_its_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(STORY, encoding="utf-8")
    Path("b.txt").write_text(STORY, encoding="utf-8-sig", newline="\r\n")
    printed = command("annotate", "a.txt", "b.txt", "--json").stdout
    lines = [json.loads(line) for line in printed.splitlines()]
    first, second = (
        [e | {"file": ""} for e in lines if e["file"] == f] for f in ("a.txt", "b.txt")
    )
    assert first == second and {"start", "sentence", "answer", *MAIN_DIMENSIONS} <= {*first[0]}
    assert re.search("slept +“eight hours”", command("annotate", "a.txt").stdout)

    for name in 2 * ("out.jsonl", "out.CSV", "out.html"):  # its own output may be replaced
        command("annotate", "a.txt", "b.txt", "--output", name)
    assert Path("out.jsonl").read_text(encoding="utf-8") == printed
    with Path("out.CSV").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["event"] for row in rows] == [line["event"] for line in lines]
    assert rows[-1]["sentence"].startswith("'=SUM")
    page = Path("out.html").read_text(encoding="utf-8")
    assert page.count("data-unit=") == len(lines) and not re.search("<script|http", page)


@pytest.mark.parametrize("name", ["mine.csv", "mine.jsonl", "mine.html", "mine.txt"])
def test_a_users_file_is_never_replaced(name, tmp_path):
    (tmp_path / name).write_text('{"file": "We ran."}')
    with pytest.raises(UserError, match=name):
        command("annotate", tmp_path / name, "--output", tmp_path / name)
    assert (tmp_path / name).read_text() == '{"file": "We ran."}'


def test_the_spacy_component():
    nlp = spacy.blank("en")
    nlp.add_pipe("tcsnb")
    saved = DocBin(docs=nlp.pipe(["She slept for eight hours.", ""]), store_user_data=True)
    doc, empty = DocBin(store_user_data=True).from_bytes(saved.to_bytes()).get_docs(nlp.vocab)
    (span,) = doc.spans["events"]
    assert (span.text, span.label_) == ("slept", "hours") and not empty.spans["events"]
    assert span._.time["stated"] == {"duration": "eight hours"}


def test_a_paragraph_in_the_explorer_and_why():
    view = tcsnb.explore("He sneezed, twice. She slept for eight hours!")
    words = view.sentence.words
    assert " ".join(words.options) == view.sentence.text.value and words.value == "sneezed,"
    assert view.sentence.colours.value.count("nth-child") == 2
    words.index = 4
    assert "She *slept* for eight hours!" in view.figure.numbers and "stated as" in view.body.value
    restored = tcsnb.explore([(view.sentence.text.value, 4)])
    assert (restored.body.value, restored.code.value) == (view.body.value, view.code.value)
    claims = {"duration": "lasts hours", "season": "no typical season", "frequency": "about"}
    for dimension, claim in claims.items():
        view.dimension.value = dimension
        view.explanation.button.click()
        assert f"Why “{claim}" in view.explanation.figure.numbers
    view.sentence.text.value = "Later she swam home"  # one pass finds the event and answers
    assert tcsnb.explore("Later she *swam* home").body.value == view.body.value
    view.sentence.text.value = "We ran. " * 600
    assert "annotate" in view.message.value and view.figure is None


@pytest.mark.slow
def test_its_plan_runs(tmp_path):
    result = tcsnb.run("tagger", profile="smoke", out=tmp_path, jobs=2)
    assert result.ok, result.runs
    assert "behaviour" in read_json(result.runs[1].folder / "metrics.json")
