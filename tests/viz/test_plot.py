"""`tcsnb.plot`, and predictions as pictures and tables."""

import numpy as np
import pytest
from matplotlib import pyplot

import tcsnb
from tcsnb.predicting.annotation import AnnotatedEvent
from tcsnb.predicting.prediction import Prediction, Predictions
from tcsnb.temporal.dimensions import DIMENSIONS, MAIN_DIMENSIONS, UNIT_SECONDS
from tcsnb.temporal.distributions import Distribution
from tcsnb.viz.style import COLUMN


def prediction(text, event, seed=0):
    random = np.random.default_rng(seed)
    shapes = {n: random.dirichlet([0.3] * len(DIMENSIONS[n].labels)) for n in MAIN_DIMENSIONS}
    return Prediction(text, event, {n: Distribution(n, shape) for n, shape in shapes.items()})


WALK, NAP = prediction("I *took* a walk", "took"), prediction("I took a nap", "took", 1)


@pytest.fixture(autouse=True)
def no_figures_left():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def legend_of(axes):
    legend = axes.get_legend()
    return [text.get_text() for text in (legend.get_title(), *legend.texts)]


def test_it_draws_the_probabilities_on_the_users_axes_and_no_others():
    _, (left, right) = pyplot.subplots(1, 2)
    assert tcsnb.plot([WALK, NAP], "duration", ax=right) is right and not left.lines
    assert right.lines[1].get_xdata().tolist() == [*UNIT_SECONDS.values()]
    assert right.lines[1].get_ydata() == pytest.approx([100 * p for p in NAP["duration"].values()])
    assert legend_of(right) == ["Event: took", "I took a walk", "I took a nap"]


def test_with_no_axes_it_takes_pyplots_current_ones():
    axes = tcsnb.plot(WALK, "month")
    assert axes is pyplot.gca() and axes.figure.get_figwidth() == COLUMN
    assert tcsnb.plot(NAP, "month") is axes and len(axes.lines) == 2


def test_all_six_get_a_panel_each():
    titles = [DIMENSIONS[name].title for name in MAIN_DIMENSIONS]
    assert [axes.get_title() for axes in tcsnb.plot([WALK, NAP]).axes] == titles
    _, grid = pyplot.subplots(2, 3)
    assert [axes.get_title() for axes in tcsnb.plot(WALK, ax=grid).flat] == titles


@pytest.mark.parametrize("dimension", MAIN_DIMENSIONS)
def test_it_fits_a_column_with_its_legend_clear_of_the_labels(dimension):
    long = prediction("Long ago, " * 9 + "we *went* skiing " + "and so on " * 9, "went")
    axes = tcsnb.plot([WALK, NAP, long], dimension)
    axes.figure.draw_without_rendering()
    left, bottom, right, _ = axes.figure.get_tightbbox().extents
    assert min(left, bottom) > -0.02 and right < COLUMN + 0.02
    assert axes.get_legend().get_window_extent().y1 <= axes.xaxis.get_tightbbox().y0 + 1


def test_models_are_compared_by_name_and_a_repeated_sentence_is_not_lost():
    _, (one, two) = pyplot.subplots(1, 2)
    tcsnb.plot({"Ours": WALK, "Theirs": [WALK]}, "season", ax=one)
    assert legend_of(one) == ["I took a walk (took)", "Ours", "Theirs"]
    assert len(tcsnb.plot([WALK, WALK], "season", ax=two).lines) == 2


def test_a_users_text_stays_text():
    text = r"_a $\bad{$ *b* ran"
    figure, axes = pyplot.subplots()
    tcsnb.plot(AnnotatedEvent(text, "ran", WALK.distributions, 15, 18), "duration", ax=axes)
    assert legend_of(axes) == ["Event: ran", r" _a \$\bad{\$ *b* ran"]
    axes.legend()  # from the lines' own labels
    figure.draw_without_rendering()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([WALK], "durations"), "Did you mean 'duration'"),
        (("I took a walk",), "what `predict`"),
        (([],), "no prediction"),
        (([WALK] * 7,), "at most 6 events"),
    ],
)
def test_what_cannot_be_plotted(arguments, message):
    with pytest.raises(tcsnb.UserError, match=message):
        tcsnb.plot(*arguments)
    assert not pyplot.get_fignums()


def test_a_list_is_a_picture_and_a_tidy_table():
    both = Predictions([WALK, NAP])
    assert WALK._repr_png_()[0].startswith(b"\x89PNG") and both._repr_png_() != WALK._repr_png_()
    assert Predictions([WALK] * 7)._repr_png_() is None
    frame = both[1:].to_frame()
    assert (
        frame[frame.dimension == "month"].set_index("label").probability.to_dict() == NAP["month"]
    )
    shown = frame[frame.answer].set_index("dimension").label.to_dict()
    assert shown == {name: label for name, label in NAP.answer.items() if label}
