"""A box for pasted text, over each of its sentences' tuples."""

from ipywidgets import Button, Layout, Textarea

from tcsnb.data.tuples import TemporalTuple
from tcsnb.errors import UserError
from tcsnb.mining.inspection import MinedSentence, mine_sentences
from tcsnb.viz.markup import as_text, paragraph
from tcsnb.viz.widgets.view import View

MAX_CHARACTERS = 20_000  # a long article


class MiningView(View):
    def __init__(self, text: str = "") -> None:
        self.text = Textarea(
            text, placeholder="Paste a paragraph or an article", rows=4, layout=Layout(width="98%")
        )
        self.button = Button(description="Find tuples")
        super().__init__([self.text, self.button])
        self.button.on_click(self.refresh)
        self.refresh()

    def draw(self) -> None:
        if len(self.text.value) > MAX_CHARACTERS:
            raise UserError(
                f"The box takes {MAX_CHARACTERS:,} characters. Save a longer text as a file, and "
                "name it in `corpus`."
            )
        if not (sentences := mine_sentences(self.text.value)):
            raise UserError("Paste some text, and press Find tuples.")
        tuples = sum(len(sentence.tuples) for sentence in sentences)
        total = paragraph(f"Sentences: {len(sentences)}. Tuples: {tuples}.")
        self.body.value = total + "".join(map(_sentence, sentences))


def _sentence(sentence: MinedSentence) -> str:
    lines = [*map(_tuple, sentence.tuples), *(f"<i>{as_text(r)}</i>" for r in sentence.reasons)]
    under = f'<div style="margin-left:24px">{"".join(map(paragraph, lines))}</div>'
    return (
        f'<div style="border-top:1px solid #8884">{paragraph(as_text(sentence.text))}{under}</div>'
    )


def _tuple(row: TemporalTuple) -> str:
    before, after = row.event[: row.verb_start], row.event[row.verb_start + len(row.verb) :]
    label = f"{row.dimension.replace('_', ' ')}: {row.value}"
    return (
        f'<b style="background:#56B4E944;padding:1px 5px;border-radius:3px">{label}</b> '
        f"from “{as_text(row.argument)}”, for the event "
        f"“{as_text(before)}<b>{as_text(row.verb)}</b>{as_text(after)}”"
    )
