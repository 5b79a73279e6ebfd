"""A whole text as `annotate` takes it."""

from functools import cache
from pathlib import Path

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from tcsnb.errors import UserError, located
from tcsnb.store.text import read_text

MAX_CHARACTERS = 2_000_000
_SAMPLE_CHARACTERS = 20_000
# A few words can look like any language, so English must be all but ruled out.
_ODDS_AGAINST = 1000


def check_text(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise UserError(f"The text is longer than {MAX_CHARACTERS:,} characters. Split it.")
    if not text.strip():
        raise UserError("The text is empty.")
    ranked = _identifier().rank(text.strip()[:_SAMPLE_CHARACTERS])
    language, probability = ranked[0]
    if probability > _ODDS_AGAINST * dict(ranked)["en"]:
        raise UserError(f"The text seems to be in {language!r}. tcsnb reads English only.")


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def read_document(path: Path) -> str:
    text = read_text(path, 4 * MAX_CHARACTERS)
    with located(str(path)):
        check_text(text)
    return text
