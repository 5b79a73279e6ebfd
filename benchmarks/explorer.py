"""Time the explorer in a real browser, from the Enter key to the painted picture.

Run `python -m benchmarks.explorer` from the checkout, on an idle machine with Chromium.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.jupyter import browser_page, find_chromium, lab_server, run_cell
from tcsnb.tasks.labelled_sets import read_labelled_events

WARM_UP = 20
_STOPWATCH = """output => { window.painted = new Promise(resolve => {
    const shown = () => output.querySelector('.tcsnb-readings')?.innerHTML;
    const before = shown();
    let pressed;
    const press = () => pressed = performance.now();
    document.addEventListener('keydown', press, {capture: true, once: true});
    new MutationObserver((_, observer) => {
        if (!shown() || shown() === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    }).observe(output, {childList: true, subtree: true});
}); }"""


def kernel_megabytes(server: dict) -> float:
    children = psutil.Process(server["pid"]).children()
    return max(child.memory_info().rss for child in children) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--updates", type=int, default=200)
    updates = parser.parse_args().updates
    if not find_chromium():
        sys.exit("The explorer's benchmark needs Chromium on the PATH, or named by CHROMIUM.")
    sentences = list(dict.fromkeys(item.event.marked for item in read_labelled_events("everyday")))
    seconds, memory = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        lab_server(Path(folder)) as server,
        browser_page(height=900) as page,
    ):
        output = run_cell(page, server, "import tcsnb\ntcsnb.explore()")
        box = output.locator("input[type=text]").first
        for update in range(WARM_UP + updates):
            box.fill(sentences[update % len(sentences)])
            output.evaluate(_STOPWATCH)
            page.keyboard.press("Enter")
            seconds.append(page.evaluate("window.painted") / 1000)
            memory.append(kernel_megabytes(server))
            page.wait_for_timeout(200)  # nobody types the next sentence sooner
    seconds, memory = seconds[WARM_UP:], memory[WARM_UP:]
    print(f"The explorer, over {updates} new sentences, from the key to six painted distributions:")
    print(f"  median {median(seconds):.3f} s, 90th percentile {quantiles(seconds, n=10)[-1]:.3f} s")
    print(f"  kernel memory from {median(memory[:20]):.0f} MB to {median(memory[-20:]):.0f} MB")


if __name__ == "__main__":
    main()
