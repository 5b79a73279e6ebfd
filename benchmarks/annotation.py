"""Time `annotate` on real news: against the shipped TacoLM, and at ten times the length.

Run `python -m benchmarks.annotation` from the checkout, on an idle machine. It downloads TimeBank.
"""

import argparse
import re
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.scaling import measure
from tcsnb.models.hardware import choose_hardware
from tcsnb.prompting import load_predictor
from tcsnb.tagger import tag_text, timeml_documents
from tcsnb.tagger.examples import unwrapped


def news(words: int) -> str:
    documents = timeml_documents("train")
    text = "\n\n".join(unwrapped(document.text) for document in documents)
    return "".join(islice(cycle(re.findall(r"\S+\s*", text)), words))


def race(text: str, device: str) -> None:
    """TacoLM is given the events that the tagger finds, so finding them costs it nothing."""
    hardware = choose_hardware(device)
    tagger, shipped = load_predictor("tagger"), load_predictor("shipped")

    def find() -> list:
        return [each.event for part in tag_text(tagger, text, hardware) for each in part]

    events = find()
    shipped.predict(events[:8], hardware)  # both are now warm
    rates = []
    for work in (find, lambda: shipped.predict(events, hardware)):
        started = time.perf_counter()
        rates.append(len(work()) / (time.perf_counter() - started))
    print(f"Events a second, of {len(events)} in {len(text.split()):,} words, on {hardware}:")
    print(f"  tagger {rates[0]:.0f}, shipped {rates[1]:.1f} ({rates[0] / rates[1]:.1f}x)")


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", default="auto")
    parser.add_argument("--words", type=int, default=100_000)
    options, _ = parser.parse_known_args()
    race(news(options.words // 50), options.device)
    print("The command `annotate --json`, with its start:")
    for words in (10, options.words // 10, options.words):
        (folder / "news.txt").write_text(news(words), encoding="utf-8")
        command = ["annotate", "--json", "--device", options.device, folder / "news.txt"]
        seconds, gigabytes = measure("-m", "tcsnb", *command)
        print(f"  {words:7,} words: {seconds:.1f} s, {gigabytes:.2f} GB", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
