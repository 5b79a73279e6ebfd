"""The explorer as a user meets it: in JupyterLab, in a browser. The tests share one kernel."""

import csv
import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import nbformat
import pytest
from matplotlib.colors import to_rgb
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import tcsnb
from benchmarks.jupyter import browser_page, find_chromium, lab_server, run_again, run_cell

BERT = "BERT with prompts"
CELL = """import functools, tcsnb
from tcsnb.viz.widgets import explorer
explorer.load_predictor = functools.cache(explorer.load_predictor)  # once for all the tests
tcsnb.explore("I *took* a walk")"""


class User:
    def __init__(self, page, server):
        self.page, self.server, self.folder = page, server, Path(server["root_dir"])
        self.addresses = []
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", lambda socket: self.addresses.append(socket.url))
        self.output = run_cell(page, server, CELL)
        self.events = self.output.locator(".tcsnb-event")
        self.words = self.output.locator(".widget-toggle-buttons button:visible")
        self.message = self.output.get_by_role("status")

    def enter(self, text):
        box = self.output.locator("input[type=text]").first
        box.fill(text)
        box.press("Enter")

    def press(self, name):
        self.output.get_by_role("button", name=re.compile(rf"^\W*{name}\s*$")).first.click()

    def sees(self, *words):
        """Wait until these are the events."""
        expect(self.events.locator("u")).to_have_text([*words])

    def save(self, kind, name, expected, saver=0):
        self.output.get_by_label("Save as").nth(saver).fill(name)
        self.output.get_by_role("button", name=kind, exact=True).nth(saver).click()
        expect(self.output).to_contain_text(f"Saved {expected}")
        return self.folder / expected


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    with lab_server(tmp_path_factory.mktemp("lab")) as server, browser_page(width=1024) as page:
        yield User(page, server)


@pytest.fixture
def user(session):
    """Before a new explorer."""
    run_again(session.page)
    session.sees("took")
    return session


def test_the_server_is_private_and_brings_the_notebooks(session):
    assert session.server["token"] and session.server["hostname"] in ("localhost", "127.0.0.1")
    assert (session.folder / "notebooks/08_distributions.ipynb").exists()


def test_pins_show_and_go_one_at_a_time(user):
    user.enter("She {studied|sneezed} there")
    user.sees("studied", "sneezed")
    user.press("Pin")
    user.enter("He *slept*")
    user.sees("studied", "sneezed", "slept")
    assert ["pinned" in each for each in user.events.all_inner_texts()] == [True, True, False]
    user.press(r"Unpin: She \*studied\* there")
    user.sees("sneezed", "slept")
    user.press("Clear pins")
    user.sees("slept")


def test_a_model_has_one_colour_and_marker_on_screen_and_in_the_saved_figure(user):
    user.press(BERT)
    expect(user.events).to_contain_text(f"■ {BERT}")
    saved = tcsnb.redraw(user.save("CSV", "colours", "colours.csv"))
    tagger, bert = saved.axes[0].lines
    assert (tagger.get_marker(), bert.get_marker()) == ("o", "s")
    colour = "rgb({:.0f}, {:.0f}, {:.0f})".format(*(255 * x for x in to_rgb(bert.get_color())))
    reading = user.output.locator(".tcsnb-reading", has_text=BERT).first
    expect(reading.get_by_text("■")).to_have_css("color", colour)
    expect(user.output.locator(".tcsnb-bar").nth(9)).to_have_css("border-bottom-color", colour)


def test_a_click_outlives_an_edit_but_not_its_sentence(user):
    user.enter("He fought in the war")
    user.press("war")
    user.sees("war")
    user.enter("He fought in the last war")
    expect(user.message).to_contain_text("The event is still “war”")
    user.enter("She read a book about the war")
    user.sees("read")


def test_choices_far_from_the_event_are_told_apart(user):
    user.enter("My grandmother walked slowly from her little house to the {kitchen|next town}")
    user.sees("walked", "walked")
    expect(user.output.locator(".tcsnb-panel").first).to_contain_text(re.compile("kitchen.*town"))
    subjects = user.output.locator("select").nth(1)
    expect(subjects.locator("option")).to_contain_text(["kitchen", "next town"])
    user.press("Explain")
    expect(user.output.get_by_alt_text("Saliency and attention")).to_be_visible()
    assert ",kitchen," in user.save("CSV", "first", "first.csv", saver=1).read_text("utf-8")


def test_five_events_and_bert_fit_a_small_window(user):
    user.enter("I *took* a {walk|nap|vacation|photo|course}")
    user.press(BERT)
    expect(user.output.locator(".tcsnb-reading")).to_have_count(6 * 5 * 2)
    expect(user.page.locator("#filebrowser")).to_be_visible()
    edge = user.output.evaluate("output => output.getBoundingClientRect().right")
    bars = user.output.locator(".tcsnb-bar").evaluate_all(
        "bars => bars.map(bar => bar.getBoundingClientRect().toJSON())"
    )
    assert max(bar["right"] for bar in bars) <= edge <= 1024
    assert min(bar["width"] for bar in bars) > 15
    assert len({(bar["x"], bar["y"]) for bar in bars}) == 49 * 10  # none lies over another


def test_pointing_at_a_bar_shows_its_value(user):
    bar = user.output.locator(".tcsnb-bar").nth(9 + 3)
    shown = "bar => getComputedStyle(bar, '::after').content"
    assert bar.evaluate(shown) == "none"
    bar.hover()
    share = re.fullmatch(r'"about daily: (\d+%)"', bar.evaluate(shown))[1]
    expect(user.output.locator(".tcsnb-reading").nth(1)).to_contain_text(f"about daily ({share})")


def test_braces_that_are_no_choice_get_a_hint(user):
    for typed, hint in [("{walk, nap}", "no | between"), ("{walk|nap", "has no partner")]:
        user.enter(f"I took a {typed}")
        expect(user.message).to_contain_text(hint)


def test_no_old_word_stays(user):
    user.enter("I *took* a")
    expect(user.words).to_have_text(["I", "took", "a"])
    user.enter("")
    expect(user.message).to_contain_text("The text is empty")
    expect(user.words).to_have_count(0)
    user.enter("I *took*")
    expect(user.words).to_have_text(["I", "took"])


def test_saving_into_a_folder_and_its_message(user):
    assert user.save("PDF", "figs/", "figs/explorer.pdf").read_bytes().startswith(b"%PDF")
    user.enter("He *slept*")
    user.sees("slept")
    expect(user.output).not_to_contain_text("Saved")


def test_an_explanation_is_in_plain_words_and_about_words(user):
    user.press("Explain")
    expect(user.output.get_by_alt_text("Saliency and attention")).to_be_visible()
    text = user.save("CSV", "why", "why.csv", saver=1).read_text("utf-8-sig")
    rows = list(csv.DictReader(text.splitlines()))
    assert rows[0]["view"].startswith("Why “lasts minutes”?") and "nats" not in text
    assert [row["word"] for row in rows if "attention" in row["view"]] == ["I", "took", "a", "walk"]


def test_a_paragraph(user):
    user.enter("He blinked, and left. Later, she studied law in Leeds.")
    word = user.words.get_by_text("studied")
    expect(word).to_have_css("color", "rgb(17, 17, 17)")
    expect(word).to_have_attribute("title", re.compile(r"Duration: lasts years \(\d+%\)"))
    word.click()
    expect(user.events).to_contain_text("Later, she studied law")


def test_a_question_goes_to_the_answerer_that_comes_with_tcsnb(user):
    user.enter("Mara *boiled* an egg")
    user.sees("boiled")
    user.output.get_by_placeholder("Ask about it").fill("How long did it take?")
    user.output.get_by_placeholder("Answers to judge").fill("6 minutes\n3 weeks")
    user.press("Answer")
    reading = re.compile(r"Plausible, and shaded: \d+ (seconds|minutes?) to \d+ minutes\.")
    expect(user.output).to_contain_text(reading, timeout=600_000)  # it may have to download
    user.output.get_by_label("Save as").last.fill("egg")
    user.output.get_by_role("button", name="CSV", exact=True).last.click()
    expect(user.output).to_contain_text("Saved egg.csv")
    rows = csv.DictReader((user.folder / "egg.csv").read_text("utf-8-sig").splitlines())
    judged = {row["answer"]: row["plausible"] for row in rows if row["part"] == "candidate"}
    assert judged == {"6 minutes": "True", "3 weeks": "False"}


def test_a_saved_notebook_keeps_the_last_picture_and_the_way_back(user):
    """It ends the kernel, so it comes last."""
    page, server, path = user.page, user.server, user.folder / "driven.ipynb"
    typed = "$x^2$ *won* <script>window.ran=1</script> <img src=x onerror=window.ran=1>"
    user.press("Pin")
    user.enter(typed)
    user.sees("took", "won")
    user.enter("")  # a mistake loses nothing
    expect(user.message).to_contain_text("The text is empty")
    expect(page.locator(".tcsnb-copy .tcsnb-readings")).to_be_hidden()
    with page.expect_response(
        lambda reply: reply.request.method == "PUT" and ".ipynb" in reply.url
    ):
        page.locator("[data-command='docmanager:save']").first.click()

    def shows_the_view():
        expect(page.locator(".tcsnb-event:visible u")).to_have_text(["took", "won"])
        assert page.locator(".tcsnb-bar:visible").count() == 2 * 49
        page.locator("summary:visible").click()
        call = f"tcsnb.explore(['I *took* a walk', {typed!r}], models=['tagger'])"
        expect(page.locator("details pre:visible")).to_contain_text(call)
        assert page.evaluate("window.ran") is None and not page.locator("mjx-container").count()
        expect(page.get_by_text("Error displaying widget")).to_be_hidden()

    saved = path.read_bytes()
    user.enter("He *slept*")
    user.sees("took", "slept")
    page.goto("about:blank")
    path.write_bytes(saved)  # in case of an automatic save
    page.goto(f"{server['url']}lab/tree/{path.name}")  # the kernel is ahead of the copy
    user.sees("took", "slept")
    warning = "copy => getComputedStyle(copy, '::before').content"
    assert "earlier picture" in page.locator(".tcsnb-copy").evaluate(warning)

    page.goto("about:blank")
    sessions, token = f"{server['url']}api/sessions", {"token": server["token"]}
    for each in page.request.get(sessions, params=token).json():
        page.request.delete(f"{sessions}/{each['id']}", params=token)
    page.goto(f"{server['url']}lab/tree/{path.name}")
    page.get_by_text("model not found").wait_for(state="attached")
    shows_the_view()

    notebook = nbformat.read(path, 4)
    notebook.cells[0].source = "# changed elsewhere, so no longer trusted"
    nbformat.write(notebook, path)
    page.reload()
    shows_the_view()
    assert {urlsplit(url).hostname for url in user.addresses} - {None} == {server["hostname"]}

    page.goto("about:blank")
    page.set_content(HTMLExporter(template_name="basic").from_notebook_node(notebook)[0])
    shows_the_view()
