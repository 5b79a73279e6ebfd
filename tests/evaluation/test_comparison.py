"""Our runs beside a paper's rows, and the paired bootstrap."""

import numpy as np
import pytest
import scipy.stats
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, f1_score

from tcsnb.data.mctaco import read_candidates, read_predictions
from tcsnb.evaluation.comparison import compare_with_paper
from tcsnb.evaluation.em_f1 import score_predictions
from tcsnb.evaluation.paired import group_scores, paired_interval
from tcsnb.evaluation.papers import TABLES
from tcsnb.evaluation.task_predictions import TaskPredictions
from tcsnb.store.rows import look_up
from tcsnb.store.run import Run
from tcsnb.viz.comparison_plots import differences

ROWS = read_candidates("sample/test")
RIGHT, ALL_NO = [row.label for row in ROWS], [False] * len(ROWS)


def as_records(rows, says_yes):
    return TaskPredictions.of_candidates(rows, says_yes).records()


def value(counted, metric):
    numerator, denominator = counted.ratios[metric].sum(axis=1)
    return numerator / denominator


@settings(max_examples=10)
@given(st.lists(st.booleans(), min_size=len(ROWS), max_size=len(ROWS)))
def test_the_sums_over_questions_add_up_to_the_score(says_yes):
    counted, score = (
        group_scores(as_records(ROWS, says_yes)),
        vars(score_predictions(ROWS, says_yes)),
    )
    assert len(counted.ratios) == 12
    assert all(value(counted, m) == pytest.approx(look_up(score, m)) for m in counted.ratios)
    assert paired_interval([counted], [counted], "em") == [0, 0]


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 3), min_size=1, max_size=30))
def test_the_sums_over_classes_add_up_to_scikit_learns_scores(rows):
    counted = group_scores(
        [dict(zip(("group", "gold", "predicted"), row, strict=True)) for row in rows]
    )
    _, gold, said = zip(*rows, strict=True)
    assert value(counted, "accuracy") == pytest.approx(accuracy_score(gold, said))
    expected = f1_score(gold, said, labels=[gold[0]], average="macro")
    assert value(counted, f"by_class.{gold[0]}.f1") == pytest.approx(expected)


def test_the_interval_is_scipys_on_the_authors_predictions(public_data):
    rows = read_candidates(public_data("mctaco/test_9442.tsv"))
    files = (public_data(f"mctaco/predictions/{n}.output.txt") for n in ("roberta", "bert.norm"))
    roberta, bert = (group_scores(as_records(rows, read_predictions(f, len(rows)))) for f in files)
    assert (value(roberta, "em"), value(bert, "f1")) == pytest.approx(
        (0.436186, 0.699303), abs=1e-6
    )
    for metric in ("em", "f1"):
        leads = roberta.ratios[metric][0] - bert.ratios[metric][0]
        theirs = scipy.stats.bootstrap([leads], np.mean, method="percentile", rng=0)
        ours = paired_interval([roberta], [bert], metric)
        assert ours == pytest.approx([*theirs.confidence_interval], abs=0.002)


def test_rows_of_one_group_are_drawn_together():
    def width(group_size):
        def counted(right):
            records = ({"group": n // group_size, "gold": "a"} for n in range(400))
            return group_scores(
                [r | {"predicted": "a" if n < right else "b"} for n, r in enumerate(records)]
            )

        low, high = paired_interval([counted(200)], [counted(0)], "accuracy")
        return high - low

    assert width(1) == pytest.approx(2 * 1.96 * 0.5 / 20, rel=0.1)
    assert width(16) == pytest.approx(4 * width(1), rel=0.15)


@pytest.fixture
def row(tmp_path):
    """A plan's row, with a finished run for each list of answers."""

    def make(step, *answers, cell=None, rows=ROWS, overrides=(), **metrics):
        folders = []
        for says_yes in answers:
            run = Run(tmp_path / str(len([*tmp_path.iterdir()])))
            run.save_predictions(as_records(rows, says_yes))
            run.save_metrics(**vars(score_predictions(rows, says_yes)) | metrics)
            run.save_text("manifest.json", "{}")
            folders.append(str(run.folder))
        described = {"label": step, "published": {}, "overrides": list(overrides)}
        return {"step": step, "cell": cell or {}, "folders": folders, **described}

    return make


def made(name, *rows):
    table = compare_with_paper(TABLES[name], rows)
    shown = table.formatted(unfinished=True)
    return shown.rows, shown.notes, table


def test_a_table_has_seeds_folds_the_papers_scores_and_what_was_not_run(row):
    nothing = 100 * score_predictions(ROWS, ALL_NO).em
    cells, notes, table = made(
        "kimura_table3",
        row("swag", RIGHT, caveats=["On a subset."], cross_validation={"em": 0.5, "f1": 0.75}),
        row("baseline", ALL_NO, RIGHT),
        row("mine", RIGHT[:9], rows=ROWS[:9], overrides=["mine.epochs=1"]),
        row("swag_first"),
    )
    baseline, timeml, *_, swag, mine = cells
    spread = (100 - nothing) / 2**0.5
    assert baseline[:3] == ["MC-TACO", f"{(nothing + 100) / 2:.1f} ± {spread:.1f}", "40.9 (42.1)"]
    assert timeml[1:] == ["", "41.3 (40.2)", "", "", "70.3 (67.1)", "", "not run"]
    assert swag[:3] == ["SWAG → MC-TACO †1", "100.0 (50.0)", "43.0 (42.0)"]
    assert swag[3].startswith(f"+{(100 - nothing) / 2:.1f} [+") and swag[3].endswith("]*")
    assert mine[:4] == ["mine †2 †3", "100.0", "", ""]
    assert notes[:2] == ["†1 On a subset.", "†2 Overridden: mine.epochs=1."]
    assert "other rows" in notes[2]
    assert {each["notes"] for each in table.records() if each["step"] == "swag"} == {"On a subset."}


def test_the_folds_choose_in_a_grid_and_the_test_never_does(row):
    def grid(*folds):
        return [
            row("baseline", answers, cell={"epochs": epochs}, cross_validation={"em": em})
            for answers, epochs, em in zip((RIGHT, ALL_NO), "34", folds, strict=True)
        ]

    _, notes, table = made("kimura_table3", *grid(0.4, 0.5))
    assert len(table.rows) == 6 and table.rows[0].results["em"].mean < 1 and "epochs=4" in notes[0]
    _, _, table = made("kimura_table3", *grid(None, None))
    assert [each.label for each in table.rows if each.runs] == [
        "baseline, epochs 3",
        "baseline, epochs 4",
    ]


def test_table_8_has_the_share_that_tapt_masked(row):
    cell = {"stop_words": "nltk", "tfidf_threshold": "0.3"}
    tapt = row("tapt", RIGHT, cell=cell, em=None, f1=None, masked_content_share=0.25)
    adapted = row("adapted", RIGHT, cell={f"tapt.{name}": text for name, text in cell.items()})
    cells, _, _ = made("kimura_table8", tapt, adapted)
    assert len(cells) == 7 and cells[2][0] == "NLTK stop words, TF-IDF over 0.3"
    assert cells[2][-3:] == ["25.0", "28.5", "1"]


def test_an_empty_column_is_left_out_and_humans_are_not_run_by_anyone():
    assert made("tacolm_table2")[0][0] == ["Accuracy", "BERT", "not run"]
    assert made("kimura_table12")[0][-1] == ["Human", "75.8", "87.1", ""]


@pytest.mark.parametrize(
    ("name", "best", "em"),
    [
        ("kimura_table3", "SWAG → MC-TACO", 43.0),
        ("kimura_table5", "Random words, 15% masked", 44.5),
        ("kimura_table6", "NLTK stop words, 45% masked", 44.4),
        ("kimura_table10", "Time words 80%, others 20%", 45.1),
        ("kimura_table11", "Pattern 4: CosmosQA, SWAG, temporal TAPT", 46.5),
    ],
)
def test_the_best_row_is_the_one_that_the_papers_text_names(name, best, em):
    found = max(TABLES[name].rows, key=lambda printed: printed.scores)
    assert (found.label, found.scores[0]) == (best, em)


def test_what_was_not_run_is_left_out_of_the_figure_and_the_text_but_not_the_csv(row):
    rows = row("baseline", RIGHT), row("matres", ALL_NO), row("swag", RIGHT)
    table = made("kimura_table3", *rows)[2]
    em_panel = differences(table).axes[0]
    leads = [mark.get_xdata()[0] for mark in em_panel.lines if mark.get_marker() == "x"]
    assert leads == pytest.approx([-1.3, 2.1])
    shown = table.formatted()
    assert (
        len(shown.rows) == 3 and shown.notes[-1] == "Left out, as not run: 3 of the paper's rows."
    )
    assert "CosmosQA" in shown.csv() and "CosmosQA" not in shown.latex()


def test_a_table_without_its_baseline_is_still_drawn(row):
    table = made("kimura_table3", row("swag", RIGHT))[2]
    differences(table).draw_without_rendering()
    assert [cells[0] for cells in table.formatted().rows] == ["SWAG → MC-TACO"]
