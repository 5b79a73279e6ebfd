"""Each sentence of a text with its tuples or its reason, and the box that shows them."""

from tcsnb.data.tuples import read_tuples
from tcsnb.mining import parsing
from tcsnb.mining.inspection import mine_sentences
from tcsnb.mining.pipeline import mine
from tcsnb.viz.widgets.mining_view import MAX_CHARACTERS, MiningView

TEXT = (
    "We swim on Sunday mornings. She paid for two hours. Jack sat down. "
    f"On Monday she paid for two hours. It rained{' and rained' * 60} for a week."
)


def test_a_sentence_has_the_pipelines_tuples_or_a_reason(spacy_model, tmp_path):
    swim, paid, sat, both, long = found = mine_sentences(TEXT)
    assert [row.value for row in swim.tuples] == ["sunday", "morning"] and not swim.reasons
    assert "“for two hours”" in paid.reasons[0] and "No rule" in sat.reasons[0]
    assert [row.value for row in both.tuples] == ["monday"] and both.reasons == paid.reasons
    assert "600 characters" in long.reasons[0]
    (tmp_path / "text.txt").write_text(TEXT)
    mine([str(tmp_path / "text.txt")], tmp_path / "tuples.parquet", workers=1)
    mined = read_tuples(tmp_path / "tuples.parquet")
    assert [(row.event, row.value) for each in found for row in each.tuples] == [
        *zip(mined.event, mined.value, strict=True)
    ]


def test_without_the_parser_the_reason_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(parsing, "MODEL", "no_such_model")
    monkeypatch.setattr(parsing, "load_parser", parsing.load_parser.__wrapped__)
    assert not parsing.has_parser()
    swim, _, sat, *_ = mine_sentences(TEXT)
    assert "spacy download" in swim.reasons[0] and "No rule" in sat.reasons[0]


def test_the_box_keeps_text_as_text_and_no_old_answer(spacy_model):
    view = MiningView("We swim in <b>$lakes$</b> on Sundays.")
    assert "day of week: sunday" in view.body.value and "<b>$" not in view.body.value
    for text, message in {" ": "Paste", "a" * (MAX_CHARACTERS + 1): "`corpus`"}.items():
        view.text.value = text
        view.button.click()
        assert message in view.message.value and not view.body.value
