"""What counts as a word when masking, and the lists of time words and stop words."""

import re
from pathlib import Path

from tcsnb.data import sources
from tcsnb.data.table import Layout, open_table
from tcsnb.errors import UserError, suggest

# "5:30", "1,440", "p.m" and "o'clock" are one word each: a part would give the rest away.
WORD = re.compile(r"(?:[ap]\.m|o['’]clock)\b|\w+(?:(?<=\d)[.,:]\d\w*)*", re.IGNORECASE)
TIME_WORDS_FILE = Path(__file__).with_name("time_words.txt")
STOP_LISTS = ("sklearn", "sklearn_less_time", "nltk")
NLTK_FILE = "nltk_data/corpora/stopwords/english"  # under TCSNB_DATA or the cache
_HEADING = "(?:time)?words?"
_TERM = "terms?"  # a word of time too, so a heading only beside another
_LIST = Layout(
    {"word": (_HEADING, _TERM)},
    required=1,
    is_row=lambda cells: _is_word(cells[0]) and not _is_heading(cells),
    comment="#",
)


def find_words(text: str) -> list[str]:
    """The words of `text` as the lists spell them, one for each match of `WORD`."""
    return [word.lower().replace("’", "'") for word in WORD.findall(text)]


def is_about_time(word: str, time_words: frozenset[str]) -> bool:
    """Numbers in digits count too, as no list could hold them all."""
    return word[0].isdigit() or word in time_words


def read_time_words(source: str | Path | None = None) -> frozenset[str]:
    """One word a line; a line that starts with # is a comment. None reads our own list."""
    path = TIME_WORDS_FILE if source is None else Path(source).expanduser()
    table, words = open_table(path, _LIST), set()
    for line, cells, _ in table:
        if not (entry := cells["word"]) or entry.startswith("#"):  # in quotes, or in a workbook
            continue
        if not _is_word(entry):
            raise table.error(
                line,
                f"expected one word, found {entry[:60]!r}. "
                "Put each word on a line of its own, and # before a title.",
            )
        words.update(find_words(entry))
    if not words:
        raise UserError(f"{path}: has no words. Expected one word a line.")
    return frozenset(words)


def _is_heading(cells: list[str]) -> bool:
    headings = f"{_HEADING}|{_TERM}" if any(cells[1:]) else _HEADING
    return bool(re.fullmatch(headings, cells[0].lower()))


def _is_word(entry: str) -> bool:
    return bool(WORD.fullmatch(entry.removesuffix(".")))


def read_stop_words(name: str, time_words: frozenset[str]) -> frozenset[str]:
    if name not in STOP_LISTS:
        raise UserError(f"There is no list of stop words {name!r}.{suggest(name, STOP_LISTS)}")
    if name == "nltk":
        return frozenset(fetch_nltk_list().read_text(encoding="utf-8").split())
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    return ENGLISH_STOP_WORDS - time_words if name == "sklearn_less_time" else ENGLISH_STOP_WORDS


def fetch_nltk_list() -> Path:
    """NLTK's English stop words, downloaded if need be.

    No release is pinned: the later ones add only forms such as "we've", which match no word.
    """
    if path := sources.find(NLTK_FILE):
        return path
    import nltk

    nltk.download("stopwords", download_dir=str(sources.cache_folder() / "nltk_data"), quiet=True)
    if path := sources.find(NLTK_FILE):
        return path
    raise UserError(
        "NLTK's stop words could not be downloaded. Without a connection, put them at "
        f"TCSNB_DATA/{NLTK_FILE}, or set stop_words to sklearn."
    )
