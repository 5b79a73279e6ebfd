"""Draw the README's pictures again: `make pictures`. It needs Chromium."""

import tempfile
from pathlib import Path

import tcsnb
from benchmarks.jupyter import browser_page, lab_server, run_cell
from tcsnb.viz.distribution_plots import distribution_panels, probabilities

HERE = Path(__file__).parent
EVENTS = ("I *took* a walk.", "I *took* a vacation.", "I *took* a photo.")


PARAGRAPH = (
    "The bridge collapsed on Tuesday night, after storms had battered the coast for three days. "
    "Rescuers searched the river, and a driver who escaped told reporters that he had crossed it "
    "every morning since the war. Engineers will inspect the piers before they rebuild it."
)


def draw_annotation() -> None:
    with browser_page(width=860, scale=2) as page:
        style = "font: 17px sans-serif; padding: 6px 12px"
        page.set_content(f'<main style="{style}">{tcsnb.annotate(PARAGRAPH).to_html()}</main>')
        page.locator("main").screenshot(path=HERE / "annotation.png")


def draw_explorer() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_server(Path(folder)) as server,
        browser_page(width=1366, scale=1.5) as page,
    ):
        output = run_cell(page, server, 'import tcsnb\ntcsnb.explore("I *took* a {nap|vacation}")')
        output.screenshot(path=HERE / "explorer.png")


def draw_figure() -> None:
    rows = []
    for each in tcsnb.predict(EVENTS, model="shipped"):
        amounts = [each.distributions[name] for name in ("duration", "frequency")]
        rows += probabilities(each.text, "Shipped TacoLM", amounts)
    distribution_panels(rows).savefig(HERE / "figure1.png", dpi=200)


if __name__ == "__main__":
    draw_annotation()
    draw_explorer()
    draw_figure()
