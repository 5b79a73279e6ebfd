"""`nlp.add_pipe("tcsnb")`. spaCy imports this at every start, through an entry point."""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc, Span

from tcsnb.store.model_names import TAGGER


@Language.factory(
    "tcsnb",
    default_config={"model": TAGGER, "device": "auto", "spans_key": "events"},
    assigns=["doc.spans", "span._.time"],
)
def make_component(
    nlp: Language, name: str, model: str, device: str, spans_key: str
) -> Callable[[Doc], Doc]:
    """Events go in `doc.spans`, each labelled by its duration, with all else in `_.time`."""
    from tcsnb.predicting.annotator import Annotator

    annotate = Annotator(model, device)
    Span.set_extension("time", default=None, force=True)

    def component(doc: Doc) -> Doc:
        spans = []
        for event in annotate(doc.text):
            label = event.best("duration")
            span = doc.char_span(event.start, event.end, label, alignment_mode="expand")
            span._.time = event.as_dict()  # plain data, so that the Doc can be saved
            spans.append(span)
        doc.spans[spans_key] = spans
        return doc

    return component
