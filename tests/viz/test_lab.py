"""The explorer as a user meets it: in JupyterLab, in a browser."""

import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import tcsnb
from benchmarks.jupyter import browser_page, find_chromium, lab_server, run_cell


def test_typing_clicking_comparing_and_saving_in_jupyterlab(tmp_path):
    if not find_chromium():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on the PATH")
    addresses = []
    with lab_server(tmp_path) as server, browser_page() as page:
        assert server["token"] and server["hostname"] in ("localhost", "127.0.0.1")
        page.on("request", lambda request: addresses.append(request.url))
        page.on("websocket", lambda socket: addresses.append(socket.url))
        output = run_cell(page, server, "import tcsnb\ntcsnb.explore()")
        box, picture = output.locator("input[type=text]").first, output.locator("img").first
        readings = output.locator("table").first

        def press(name):
            output.get_by_role("button", name=name, exact=True).first.click()

        def enter(text):
            box.fill(text)
            box.press("Enter")

        enter("She *studied* law before she sneezed")
        expect(readings).to_contain_text("*studied*")
        studied = picture.get_attribute("src")
        press("Pin")
        press("sneezed")
        expect(readings).to_contain_text("*sneezed*")
        expect(readings).to_contain_text("*studied*")
        assert picture.get_attribute("src") != studied

        press("BERT with prompts")
        expect(readings.locator("tr")).to_have_count(5)
        for kind in ("pdf", "svg", "png", "csv"):
            press(kind.upper())
            expect(output).to_contain_text(f"Saved explorer.{kind}")

        press("Clear pins")
        markup = "<script>window.ran=1</script> <img src=x onerror=window.ran=1>"
        enter(f"$x^2$ *won* {markup}")
        expect(readings).to_contain_text("$x^2$ *won* <script>window.ran=1</script> <img")
        press("Explain")
        expect(output.get_by_alt_text("Saliency and attention")).to_be_visible()
        assert page.evaluate("window.ran") is None and not output.locator("mjx-container").count()

        enter("He blinked, and left. Later, she studied law in Leeds.")
        word = output.get_by_role("button", name="studied", exact=True)
        expect(word).to_have_css("color", "rgb(17, 17, 17)")
        word.click()
        expect(readings).to_contain_text("Later, she *studied* law")
        expect(readings).not_to_contain_text("blinked")

        enter("")
        expect(output).to_contain_text("The text is empty")

    assert {urlsplit(url).hostname for url in addresses} - {None} == {server["hostname"]}
    assert (tmp_path / "notebooks/08_distributions.ipynb").exists()
    assert (tmp_path / "explorer.pdf").read_bytes().startswith(b"%PDF")
    saved = tcsnb.redraw(tmp_path / "explorer.csv")
    assert saved.numbers.count("\n") == 1 + 2 * 2 * 49  # events, models, labels
