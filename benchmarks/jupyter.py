"""JupyterLab, started by `tcsnb lab` and driven in headless Chromium. The tests use it too."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
from playwright.sync_api import Locator, Page, expect, sync_playwright

PATIENCE = 240  # seconds; a first run downloads BERT
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_CONFIG = {
    "ServerApp": {"open_browser": False, "port": 0},
    "LabApp": {"open_browser": False, "news_url": None, "extension_manager": "readonly"},
}


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def lab_server(
    folder: Path, theme: str = "Light", python: Path | str = sys.executable
) -> Iterator[dict]:
    """What the server says of itself: `url`, `token`, `hostname`. It has settings of its own."""
    home = folder / ".jupyter"
    settings = {
        "jupyter_server_config.json": _CONFIG,
        "settings/@jupyterlab/apputils-extension/themes.jupyterlab-settings": {
            "theme": f"JupyterLab {theme}"
        },
        "settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings": {
            "fetchNews": "false"
        },
    }
    for name, content in settings.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(json.dumps(content))
    places = {
        "JUPYTER_CONFIG_DIR": home,
        "JUPYTER_RUNTIME_DIR": home / "runtime",
        "JUPYTERLAB_SETTINGS_DIR": home / "settings",
        "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
    }
    environment = os.environ | {name: str(path) for name, path in places.items()}
    with (home / "log.txt").open("w") as log:
        command = [python, "-P", "-m", "tcsnb", "lab", str(folder)]
        server = psutil.Popen(command, env=environment, stdin=subprocess.DEVNULL, stderr=log)
    try:
        yield _wait_for(server, home)
    finally:
        with suppress(psutil.NoSuchProcess):
            for process in [*server.children(recursive=True), server]:
                process.kill()
        server.wait()


@contextmanager
def browser_page(width: int = 1366, height: int = 1500, scale: float = 1) -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=_QUIET)
        page = browser.new_page(
            viewport={"width": width, "height": height}, device_scale_factor=scale
        )
        page.set_default_timeout(PATIENCE * 1000)
        expect.set_options(timeout=PATIENCE * 1000)
        yield page
        browser.close()


def run_cell(page: Page, server: dict, source: str) -> Locator:
    """Open a notebook of this one cell, run it, and give its output once that has a picture."""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, Path(server["root_dir"], "driven.ipynb"))
    page.goto(f"{server['url']}lab/tree/driven.ipynb?token={server['token']}")
    page.get_by_text("| Idle").wait_for()
    return run_again(page)


def run_again(page: Page) -> Locator:
    """The output is the live widget if there is one, and not the static copy that follows it."""
    prompt = page.locator(".jp-InputPrompt")
    before = prompt.inner_text()
    for _ in range(20):  # while the kernel connects, the key does nothing
        page.locator(".jp-CodeCell .cm-line").first.click()
        page.keyboard.press("Control+Enter")
        with suppress(AssertionError):
            expect(prompt).not_to_have_text(before, timeout=3000)
            break
    expect(prompt).to_contain_text(re.compile(r"\d"))
    outputs = page.locator(".jp-OutputArea-output")
    if "Traceback" in outputs.last.inner_text():
        raise RuntimeError(outputs.last.inner_text())
    output = outputs.filter(has_not=page.locator(".tcsnb-copy")).last
    output.locator("img, .tcsnb-readings").first.wait_for()
    return output


def _wait_for(server: psutil.Popen, home: Path) -> dict:
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if "is running at" in (home / "log.txt").read_text():
            return json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
        time.sleep(0.2)
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log.txt').read_text()}")
