"""Draw the README's two pictures again: `make pictures`. It needs Chromium."""

import tempfile
from pathlib import Path

import tcsnb
from benchmarks.jupyter import browser_page, lab_server, run_cell
from tcsnb.viz.distributions import distribution_panels, probabilities

HERE = Path(__file__).parent
EVENTS = ("I *took* a walk.", "I *took* a vacation.", "I *took* a photo.")


def draw_explorer() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_server(Path(folder)) as server,
        browser_page(width=1280, scale=1.5) as page,
    ):
        output = run_cell(page, server, 'import tcsnb\ntcsnb.explore("I *took* a {nap|vacation}")')
        output.screenshot(path=HERE / "explorer.png")


def draw_figure() -> None:
    rows = []
    for each in tcsnb.predict(EVENTS):
        amounts = [each.distributions[name] for name in ("duration", "frequency")]
        rows += probabilities(each.text, "Shipped TacoLM", amounts)
    distribution_panels(rows).savefig(HERE / "figure1.png", dpi=200)


if __name__ == "__main__":
    draw_explorer()
    draw_figure()
