import gzip
import json
from pathlib import Path
from typing import NamedTuple


class Document(NamedTuple):
    id: str
    text: str


def read_corpus(sources):
    for s in sources:
        for f in sorted(Path(s).rglob("*.jsonl.gz")):
            for line in gzip.open(f, "rt", encoding="utf-8"):
                r = json.loads(line)
                yield Document(r["id"], r["text"])
