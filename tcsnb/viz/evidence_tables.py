"""The mined counts and sentences behind a verb, as HTML."""

from collections.abc import Mapping

from tcsnb.data.evidence import Mentions
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS
from tcsnb.viz.distribution_plots import shortened
from tcsnb.viz.markup import as_text, paragraph, table


def evidence_table(verb: str, mentions: Mapping[str, Mentions]) -> str:
    shown = as_text(shortened(verb, 40))
    if not mentions:
        return paragraph(f"No tuple has the verb <b>{shown}</b> in this form.")
    rows = [
        (DIMENSIONS[name].title, _counts(name, mentions[name]), _sentences(mentions[name]))
        for name in MAIN_DIMENSIONS
        if name in mentions
    ]
    return table([f"Mined for “{shown}”", "Tuples", "Sentences"], rows)


def _counts(dimension: str, mentions: Mentions) -> str:
    most = max(mentions.counts.values())
    counts = ((label, mentions.counts[label]) for label in DIMENSIONS[dimension].labels)
    return ", ".join(
        (f"<b>{label}&nbsp;{n:,}</b>" if n == most else f"{label}&nbsp;{n:,}")
        for label, n in counts
        if n
    )


def _sentences(mentions: Mentions) -> str:
    return "<br>".join(as_text(shortened(sentence, 200)) for sentence in mentions.sentences)
