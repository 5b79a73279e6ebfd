import csv
import re

import numpy as np
import pytest

import tcsnb
from tcsnb.errors import UserError
from tcsnb.evaluation.clusters import Separation
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.candidate_plots import Judgement, candidate_dots
from tcsnb.viz.distribution_plots import distribution_panels, probabilities
from tcsnb.viz.embedding_plots import dots, embedding_panels
from tcsnb.viz.plausibility_plots import Plausibility, plausibility_panels
from tcsnb.viz.style import COLUMN, PAGE
from tcsnb.viz.temporal_plots import counted, tuple_counts
from tcsnb.viz.word_plots import MinedExample, WordWeight, mined_examples, weighted_words

NOTE = "=A note, with $5 and $6."
LONG = "A sentence that *goes* on and on, " * 8


def distributions(seed, names=MAIN_DIMENSIONS):
    random = np.random.default_rng(seed)
    return [Distribution(n, random.dirichlet(np.ones(len(DIMENSIONS[n].labels)))) for n in names]


def crowded():
    pairs = [(f"{event} {LONG}", model) for event in range(6) for model in "ABC"]
    rows = [probabilities(*pair, distributions(seed)) for seed, pair in enumerate(pairs)]
    return distribution_panels([row for each in rows for row in each], NOTE)


def narrow():
    return distribution_panels(probabilities(LONG, "A", distributions(0, ["frequency"])), NOTE)


def embeddings():
    points = np.random.default_rng(0).normal(size=(6, 2))
    events = [(f"-It *ran* {n}", ("seconds", "weeks", "centuries")[n % 3]) for n in range(6)]
    return embedding_panels(dots("BERT", events, points, "t-SNE", Separation(-0.1, 0.5)), NOTE)


def plausibility():
    rows = [
        Plausibility(
            LONG, "How often?", part, LONG, f"{unit} {LONG}", seconds, place / 36, place > 3
        )
        for part in ("candidate", "sweep", "distribution")
        for place, (unit, seconds) in enumerate(UNIT_SECONDS.items())
    ]
    return plausibility_panels(rows, NOTE)


FIGURES = {
    "plausibility": plausibility,
    "crowded": crowded,
    "narrow": narrow,
    "embeddings": embeddings,
    "words": lambda: weighted_words(
        [WordWeight("Some weight.", word, n % 5 - 2) for n, word in enumerate(LONG.split())], NOTE
    ),
    "examples": lambda: mined_examples([MinedExample("day_of_week", "wednesday", LONG, "A", "on")]),
    "counts": lambda: tuple_counts(counted({"duration": {"days": 1200, "weeks": 0}}), NOTE),
    "candidates": lambda: candidate_dots(
        [Judgement(LONG, "How long?", f"{n} {LONG}.", "yes", "A run", n / 4) for n in range(4)],
        NOTE,
    ),
}


@pytest.mark.parametrize("make", FIGURES.values(), ids=FIGURES)
def test_a_figure_fits_a_paper_and_is_drawn_again_from_its_numbers(make, tmp_path):
    figure, file = make(), tmp_path / "numbers.csv"
    file.write_text(figure.numbers, encoding="utf-8-sig", newline="\r\n")
    assert tcsnb.redraw(file).png(60) == figure.png(60)

    width, height = figure.get_size_inches()
    left, bottom, right, top = figure.get_tightbbox().extents
    assert width in (COLUMN, PAGE)
    assert min(left, bottom) > -0.02 and right < width + 0.02 and top < height + 0.02
    figure.savefig(tmp_path / "figure.pdf")
    content = (tmp_path / "figure.pdf").read_bytes()
    assert (
        b"/FontFile2" in content
        and b"/Type3" not in content
        and b"/Image" not in (content.replace(b"/ImageB /ImageC /ImageI", b""))
    )


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text.replace(",1\n", ",2\n"), "line 2: format_version '2'"),
        (lambda text: text.replace(",distributions,", ",distribution,"), "Did you mean"),
        (lambda text: text.replace("weeks,0.", "weeks,7."), "line 6: probability"),
        (lambda text: text.replace("weeks", "fortnights"), "lacks a label"),
        (lambda text: re.sub("weeks,[0-9.]+", "weeks,0.9", text), "add up to 1.[0-9]+, not 1"),
        (lambda text: text + re.sub("weeks,[0-9.]+", "weeks,0", text.splitlines()[5]), "two prob"),
        (lambda text: text.replace("label", "unit"), "no column 'label'"),
        (lambda text: text.partition("\n")[2], "not a figure's numbers"),
    ],
)
def test_damaged_numbers_are_refused(edit, message, tmp_path):
    (tmp_path / "numbers.csv").write_text(edit(narrow().numbers))
    with pytest.raises(UserError, match=f"numbers.csv.*{message}"):
        tcsnb.redraw(tmp_path / "numbers.csv")


def test_numbers_saved_with_decimal_commas(tmp_path):
    figure, file = narrow(), tmp_path / "numbers.csv"
    rows = csv.reader(figure.numbers.splitlines())
    with file.open("w", encoding="utf-16", newline="") as saved:
        commas = ([re.sub(r"^(\d)\.", r"\1,", cell) for cell in row] for row in rows)
        csv.writer(saved, delimiter=";").writerows(commas)
    assert ";0," in file.read_text(encoding="utf-16")
    (clean := tmp_path / "clean.csv").write_text(figure.numbers, encoding="utf-8")
    assert tcsnb.redraw(file).numbers == tcsnb.redraw(clean).numbers


def test_peaks():
    def peaks(*values):
        return Distribution("duration", np.array(values) / sum(values)).peaks()

    assert peaks(1, 2, 3, 5, 5, 3, 2, 1, 1) == ["days"]
    assert peaks(9, 2, 3, 5, 4, 3, 2, 1, 2) == ["seconds", "days", "centuries"]
