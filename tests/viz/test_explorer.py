import csv
import gc
import html
import re
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from ipywidgets import Widget

import tcsnb
from tcsnb.data.template import Template
from tcsnb.data.tuples import read_tuples
from tcsnb.errors import UserError
from tcsnb.tacolm import TemporalModel
from tcsnb.tacolm.tuple_sources import find_tuples
from tcsnb.viz.event_labels import short_labels
from tcsnb.viz.widgets import explorer as module

pytestmark = pytest.mark.filterwarnings("error:Glyph")


@pytest.fixture
def explorer(tiny_bert, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tcsnb.explore("I *took* a walk", models=tiny_bert)


def text_of(widget):
    return html.unescape(re.sub("<[^>]*>", "", widget.value))


def shown(view):
    rows = csv.DictReader(view.figure.numbers.splitlines())
    return list(dict.fromkeys((row["event"], row["model"]) for row in rows))


def events(view):
    return [event for event, _ in shown(view)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("I *took* a {walk| nap }", ["I *took* a walk", "I *took* a nap"]),
        ("I *{ran|slept}* there", ["I *ran* there", "I *slept* there"]),
        ("{A|Ann} *picked up* {it}", ["A *picked up* {it}", "Ann *picked up* {it}"]),
        (r"I *won* 2\*3{|!}", [r"I *won* 2\*3", r"I *won* 2\*3!"]),
    ],
)
def test_choices(typed, expected):
    template = Template.parse(typed)
    assert [event.marked for event in template.events(template.marked, 6)] == expected


@given(st.text("ab {|}*\\.", max_size=25), st.integers(0, 20))
def test_any_text_gives_events_or_a_message(typed, click):
    try:
        template = Template.parse(typed)
        found = template.events(click % len(template.words), 6)
    except UserError:
        return
    assert len(template.plain) == len(template.text)
    assert 1 <= len(found) <= 6 and all(event.word for event in found)


def test_the_explorer_shows_what_predict_gives(explorer, tiny_bert):
    (predicted,) = tcsnb.predict("I *took* a walk", model=tiny_bert)
    rows = list(csv.DictReader(explorer.figure.numbers.splitlines()))
    assert len(rows) == 49
    for row in rows:
        expected = predicted[row["dimension"]][row["label"]]
        assert float(row["probability"]) == pytest.approx(expected, abs=1e-6)
    for each in predicted.distributions.values():
        assert each.reading() in text_of(explorer.body)
    bars = re.findall(r'title="lasts \w+: .*?border-bottom:(\d+)px', explorer.body.value)
    shares = predicted.distributions["duration"].probabilities
    assert [*map(int, bars)] == pytest.approx(40 * shares / max(0.5, *shares), abs=1)


def test_clicks_pins_and_edits(explorer):
    explorer.pin.click()
    explorer.sentence.text.value = "We *ran* and ran and {ate|slept}"
    assert events(explorer)[1:] == ["We *ran* and ran and ate", "We *ran* and ran and slept"]
    explorer.sentence.words.index = 3
    assert events(explorer)[:2] == ["I *took* a walk", "We ran and *ran* and ate"]
    explorer.unpin.click()
    explorer.sentence.words.index = 5
    explorer.sentence.text.value = "Then we ran and ran and {ate|slept}"
    assert events(explorer) == [f"Then we ran and ran and *{verb}*" for verb in ("ate", "slept")]
    assert "which you clicked" in explorer.message.value


@pytest.mark.parametrize(
    "typed", [r"""He said "it's <b>$5</b>" \* 2 and {ran|*hid*}""", r"In C:\temp we *ran* 🐶"]
)
def test_the_code_restores_sentence_event_pins_and_models(explorer, typed):
    explorer.pin.click()
    explorer.sentence.text.value = typed
    explorer.sentence.words.index = 2
    explorer.pin.click()
    explorer.sentence.words.index = 0
    *_, call = text_of(explorer.code).split("\n")
    restored = eval(call)
    assert "<b>" not in explorer.code.value and restored.code.value == explorer.code.value
    assert [event.word for event in restored.pins.events] == [e.word for e in explorer.pins.events]
    again, first = (
        re.split(r"(\d+)%", text_of(view.body).replace(" ", "")) for view in (restored, explorer)
    )
    assert again[::2] == first[::2]
    # In bf16 another batch can move a percentage by one.
    assert [*map(int, again[1::2])] == pytest.approx([*map(int, first[1::2])], abs=1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "takes a text"),
        (None, "takes a text"),
        ([3, "I *ran*"], "marked sentences"),
        (["I ran", "I *ran*"], "A sentence to pin"),
        ([("I *ran*", 2)], "no word number 2"),
        (["I *ran*"] * 8, "holds 6"),
    ],
)
def test_a_wrong_list_of_texts(tiny_bert, given, message):
    with pytest.raises(UserError, match=message):
        tcsnb.explore(given, models=tiny_bert)


@given(st.lists(st.sampled_from(["the", "long", "road", "{a|b c}", "{|far}"]), max_size=30))
def test_short_labels_differ_and_keep_the_event(words):
    template = Template.parse(" ".join(["She *walked*", *words]))
    with suppress(UserError):  # too many choices
        found = {tuple(event.text.split()): event for event in template.events(1, 6)}
        labels = short_labels([*found.values()], 42).values()
        assert len({*labels}) == len(found) and {label.word for label in labels} == {"walked"}
        assert max(len(label.text) for label in labels) < 70


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("  ", "empty"),
        ("I *took a walk", "unclosed asterisk"),
        ("?!", "no words"),
        ("I *ran* " + "{a|b} " * 40, "more than 6"),
    ],
)
def test_bad_input_gets_a_message_and_no_stale_figure(explorer, typed, message):
    explorer.sentence.text.value = typed
    assert message in text_of(explorer.message) and not explorer.body.value
    explorer.saver.buttons["pdf"].click()
    assert "no figure" in explorer.saver.status.value and not [*Path().iterdir()]


def test_models_side_by_side_and_one_that_does_not_load(explorer, tiny_bert):
    Path("empty").mkdir()
    explorer.new_model.value = "empty"
    assert "could not be loaded" in explorer.message.value and len(shown(explorer)) == 1
    assert "could not be loaded" in tcsnb.explore(models="empty").message.value
    TemporalModel.load(tiny_bert).save(Path("mine"))
    explorer.new_model.value = "mine"
    assert [model for _, model in shown(explorer)] == [Path(tiny_bert).name, "mine"]


def test_mined_evidence_stands_beside_the_prediction(tiny_bert, tmp_path):
    file = find_tuples("sample", tmp_path)
    tuples = read_tuples(file).query("dimension == 'duration'")
    verb = tuples.verb.mode()[0]
    own = tuples[tuples.verb.str.lower() == verb]
    view = tcsnb.explore(f"She *{{{verb.upper()}|zigzagged}}*", models=tiny_bert, tuples=file)
    for value, count in own.value.value_counts().items():
        assert f"{value}\xa0{count}" in text_of(view.body)
    assert min(own.sentence, key=len) in text_of(view.body)
    assert "No tuple has the verb zigzagged" in text_of(view.body)


@pytest.mark.parametrize(
    "typed",
    [
        "<script>alert(1)</script> *ran* --> & <b>",
        r"$x^2$ *ran* 100% \( $\nonsense$",
        "=1+1 *ran*",
        "🐶 *ran* 日本 \x07",
        "far " * 1000 + "*ran* " + "away " * 999 + "home",
    ],
    ids=["html", "latex", "formula", "emoji", "long"],
)
def test_text_stays_text(explorer, typed):
    explorer.sentence.text.value = typed
    explorer.explanation.button.click()
    assert not explorer.message.value and explorer.explanation.figure
    assert not re.search(r"<script|\$[^<]", explorer.body.value + explorer.code.value)
    assert "<b>ran</b>" in explorer.body.value
    for kind in ("svg", "csv"):
        explorer.saver.buttons[kind].click()
    assert not ElementTree.parse("explorer.svg").findall(".//{*}script")
    with Path("explorer.csv").open(encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["event"] == "'" * typed.startswith("=") + typed
    assert tcsnb.redraw("explorer.csv").numbers == explorer.figure.numbers


def test_saving_overwrites_nothing(explorer):
    Path("explorer.png").write_text("mine")
    explorer.saver.buttons["png"].click()
    assert Path("explorer.png").read_text() == "mine"
    assert Path("explorer-2.png").read_bytes().startswith(b"\x89PNG")
    explorer.saver.name.value = "explorer.png/under a file"
    explorer.saver.buttons["csv"].click()
    assert "cannot be written" in explorer.saver.status.value


def test_an_error_in_drawing_is_raised(tiny_bert, monkeypatch):
    monkeypatch.setattr(module, "readings", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        tcsnb.explore(models=tiny_bert)


@pytest.mark.parametrize("updates", [25, pytest.param(200, marks=pytest.mark.slow)])
def test_updates_leave_no_widgets_or_memory_behind(explorer, updates):
    def after(count):
        for number in range(count):
            explorer.sentence.text.value = f"I *took* {count} " + "long " * (number % 9) + "walks"
        gc.collect()
        alive = [type(each).__name__ for each in gc.get_objects() if issubclass(type(each), kinds)]
        return sorted(alive), psutil.Process().memory_info().rss

    kinds = (Widget, type(explorer.figure))
    (objects, memory), (later_objects, later_memory) = after(10), after(updates)
    assert later_objects == objects
    assert later_memory - memory < 40e6
