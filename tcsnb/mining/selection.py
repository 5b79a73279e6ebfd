"""Which mined tuples are kept: none twice, none from an evaluation set, none past the quota."""

import hashlib
import re
import sqlite3
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from tcsnb.data.tuples import TemporalTuple
from tcsnb.mining.rules import Label
from tcsnb.temporal.dimensions import DIMENSIONS

ALL_LABELS = tuple(
    Label(name, value) for name, dimension in DIMENSIONS.items() for value in dimension.labels
)

_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_EDGE = 6
_ARGUMENT_LETTERS = 40


def fingerprint(text: str) -> bytes:
    """The letters and digits of `text`, which case, accents and tokenization leave unchanged."""
    plain = unicodedata.normalize("NFKD", text).lower().encode("ascii", "ignore")
    return plain.translate(None, _NOT_ALPHANUMERIC)


class Exclusions:
    """Sentences to keep out, which may have lost a temporal argument on the way here."""

    def __init__(self, texts: Iterable[str], uncut: Iterable[str] = ()) -> None:
        """Those in `uncut` have lost nothing, so only the same letters match them."""
        self._whole = set(map(fingerprint, uncut))
        # One cut leaves the start or the end of a sentence intact, so those index it.
        self._by_edge: defaultdict[bytes, set[bytes]] = defaultdict(set)
        for text in set(texts):
            self._whole.add(fingerprint(text))
            for key in map(fingerprint, {text, *re.split(r"(?<=[.!?]) ", text)}):
                if len(key) >= 2 * _EDGE:
                    self._by_edge[key[:_EDGE]].add(key)
                    self._by_edge[key[-_EDGE:]].add(key)
        self._whole.discard(b"")

    def __contains__(self, sentence: str) -> bool:
        if not self._whole:
            return False
        key = fingerprint(sentence)
        return key in self._whole or any(
            _is_cut_from(shorter, key)
            for edge in (key[:_EDGE], key[-_EDGE:])
            for shorter in self._by_edge.get(edge, ())
        )


def _is_cut_from(shorter: bytes, key: bytes) -> bool:
    """Whether `shorter` is `key` less one stretch that could be an argument."""
    if not 0 <= len(key) - len(shorter) <= max(len(shorter), _ARGUMENT_LETTERS):
        return False
    cut = next((at for at, letter in enumerate(shorter) if letter != key[at]), len(shorter))
    return key.endswith(shorter[cut:])


def content_hash(row: TemporalTuple) -> int:
    """Tuples with the same one are duplicates, whatever their documents and neighbours."""
    parts = (row.event, row.verb, row.argument, row.dimension, row.value)
    digest = hashlib.blake2b(b" ".join(map(fingerprint, parts)), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


class Selection:
    """Takes tuples in corpus order, and counts what it keeps and why it drops the rest."""

    def __init__(self, quota: int | None, exclude: Iterable[str], keep_duplicates: bool) -> None:
        self.kept: Counter[Label] = Counter()
        self.full: frozenset[Label] = frozenset()
        self.duplicates = self.excluded = 0
        self._quota, self._keep_duplicates = quota, keep_duplicates
        self._exclusions = Exclusions(exclude)
        # An unnamed database spills to a temporary file, where a set would grow with the corpus.
        self._seen = sqlite3.connect("")
        self._seen.execute("CREATE TABLE seen (digest INTEGER PRIMARY KEY)")

    def keep(self, rows: Iterable[TemporalTuple]) -> list[TemporalTuple]:
        kept = []
        for row in rows:
            label = Label(row.dimension, row.value)
            if label in self.full:
                continue
            if row.sentence in self._exclusions or row.event in self._exclusions:
                self.excluded += 1
            elif not (self._keep_duplicates or self._is_new(row)):
                self.duplicates += 1
            else:
                kept.append(self._without_excluded_neighbours(row))
                self.kept[label] += 1
                if self.kept[label] == self._quota:
                    self.full |= {label}
        return kept

    def close(self) -> None:
        self._seen.close()

    def _is_new(self, row: TemporalTuple) -> bool:
        added = self._seen.execute("INSERT OR IGNORE INTO seen VALUES (?)", (content_hash(row),))
        return added.rowcount == 1

    def _without_excluded_neighbours(self, row: TemporalTuple) -> TemporalTuple:
        return row._replace(
            previous="" if row.previous in self._exclusions else row.previous,
            next="" if row.next in self._exclusions else row.next,
        )
