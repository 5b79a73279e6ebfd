"""Time and peak memory at a tenth of a job and at all of it, each in a process of its own.

Run `python -m benchmarks.scaling --corpus FOLDER` on an idle machine. The folder holds gzipped
JSON Lines. `--tuples FILE` takes mined tuples instead, and leaves mining out.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil

from tcsnb.data.marked_events import Event
from tcsnb.data.tuples import read_tuples, save_tuples

SENTENCES, RUNS, TRAINED_TUPLES = 3000, 1000, 0.02


def measure(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak gigabytes of Python with these arguments, and of all it starts."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([sys.executable, *map(str, arguments)], **quiet)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit(f"Failed: {arguments}")
    return time.perf_counter() - started, peak / 1e9


def compare(title: str, command: Callable[[int], list]) -> None:
    """`command(10)` does every tenth unit of the job, and `command(1)` all."""
    (short, small), (long, large) = (measure(*command(every)) for every in (10, 1))
    times = f"{short:.1f} s to {long:.1f} s ({long / short:.1f}x)"
    print(f"{title}: {times}, {small:.2f} GB to {large:.2f} GB", flush=True)


def thin_corpus(corpus: Path, folder: Path) -> Path:
    for number, path in enumerate(sorted(corpus.rglob("*.jsonl.gz"))):
        with gzip.open(path) as lines:
            kept = b"".join(islice(lines, 0, None, 10))
        (folder / f"{number}.jsonl.gz").write_bytes(gzip.compress(kept, 1))
    return folder


def main(folder: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--corpus", type=Path)
    source.add_argument("--tuples", type=Path)
    options = parser.parse_args()
    tcsnb, mined = ["-m", "tcsnb"], options.tuples or folder / "mined.parquet"
    if options.corpus:
        corpora = {1: options.corpus, 10: thin_corpus(options.corpus, folder)}
        compare("Mining", lambda every: [*tcsnb, "extract", corpora[every], "--output", mined])
    tuples = read_tuples(mined)
    files = {1: mined, 10: folder / "tenth.parquet"}
    save_tuples(tuples[::10], files[10])

    def plan(name: str, step: dict, *flags: str) -> list:
        (folder / f"{name}.yaml").write_text(json.dumps({"steps": {name: step}}))
        return [*tcsnb, "run", folder / f"{name}.yaml", "--out", folder / "out", *flags]

    def merging(every: int) -> list:
        merge = [str(files[every].resolve())]
        return plan("merge", {"notebook": "01_extraction", "parameters": {"merge": merge}})

    def pretraining(every: int) -> list:
        """The tiny model keeps its steps from hiding what the tuples cost."""
        share = int(TRAINED_TUPLES * len(tuples) / every / 8)
        given = {"tuples": str(files[every].resolve()), "epochs": 1, "max_per_dimension": share}
        return plan("train", {"notebook": "03_tacolm_pretraining", "parameters": given})

    def predicting(every: int) -> list:
        rows = tuples.sample(SENTENCES, random_state=0)[::every].itertuples()
        events = (Event(r.event, r.verb_start, r.verb_start + len(r.verb)) for r in rows)
        (folder / "input.txt").write_text("\n".join(event.marked for event in events), "utf-8")
        return [*tcsnb, "predict", "--model", "shipped", "--json", "--input", folder / "input.txt"]

    def planning(every: int) -> list:
        sweep = {"seed": list(range(RUNS // every))}
        return plan("sweep", {"notebook": "04_finetuning", "sweep": sweep}, "--dry-run")

    compare(f"Merging {len(tuples):,} tuples", merging)
    compare(f"Pretraining on {TRAINED_TUPLES:.0%} of them", pretraining)
    compare(f"Predicting {SENTENCES:,} sentences", predicting)
    compare(f"A dry run of {RUNS:,} runs", planning)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
