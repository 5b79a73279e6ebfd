"""`tcsnb.plot`: predictions on pyplot's axes, or on the user's own."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from IPython.display import display
from matplotlib import pyplot
from matplotlib.transforms import offset_copy

from tcsnb.errors import UserError, suggest
from tcsnb.predicting.prediction import Prediction, as_curves
from tcsnb.viz.distribution_plots import (
    Curves,
    add_legend,
    curve_styles,
    draw_dimension,
    draw_panels,
)
from tcsnb.viz.style import COLUMN, StyledFigure, styled


class _PyplotFigure(StyledFigure):
    def _ipython_display_(self) -> None:
        pyplot.close(self)  # or a notebook would show it again when the cell ends
        picture, size = self._repr_png_()
        display({"image/png": picture}, metadata={"image/png": size}, raw=True)


def plot(predictions: Any, dimension: str | None, ax: Any) -> Any:
    curves = _curves(predictions)
    names = [
        name for name in next(iter(curves.values())) if all(name in c for c in curves.values())
    ]
    if dimension is not None and dimension not in names:
        raise UserError(f"The predictions have no {dimension!r}.{suggest(str(dimension), names)}")
    if ax is None and dimension is None:
        with styled():
            figure = pyplot.figure(layout="constrained", FigureClass=_PyplotFigure)
            draw_panels(figure, curves)
        return figure
    if ax is None and not pyplot.get_fignums():
        with styled():
            size = (COLUMN, 2.3 + 0.17 * len(curves))
            figure = pyplot.figure(figsize=size, layout="constrained", FigureClass=_PyplotFigure)
            axes = figure.gca()
            draw_dimension(axes, curves, str(dimension))
            below = offset_copy(axes.transAxes, figure, x=-0.2, y=-0.65)  # inches
            add_legend(
                axes,
                curves,
                COLUMN - 0.3,
                loc="upper left",
                bbox_to_anchor=(0, 0),
                bbox_transform=below,
            )
        return axes
    ax = pyplot.gca() if ax is None else ax
    panels = np.ravel(ax)
    if len(panels) > (1 if dimension else len(names)):
        raise UserError(f"There are {len(panels)} axes, and fewer dimensions to draw.")
    for axes, name in zip(panels, [dimension] if dimension else names, strict=False):
        draw_dimension(axes, curves, name)
    _add_inner_legend(panels[0], curves)
    return ax


def _add_inner_legend(axes: Any, curves: Curves) -> None:
    """The figure is the user's, so the legend stays inside the axes, with room above the lines."""
    inches = max(2.6, axes.bbox.width / axes.figure.dpi)
    small = {"fontsize": "x-small", "title_fontsize": "x-small", "labelspacing": 0.2}
    legend = add_legend(axes, curves, inches, loc="upper right", borderaxespad=0.2, **small)
    if axes.name != "polar":
        top, share = axes.get_ylim()[1], legend.get_window_extent().height / axes.bbox.height
        axes.set_yticks([tick for tick in axes.get_yticks() if tick <= top])
        axes.set_ylim(top=top / max(0.5, 1 - 1.5 * share))


def _curves(predictions: Any) -> Curves:
    curves: Curves = {}
    for model, own in (
        predictions if isinstance(predictions, Mapping) else {"": predictions}
    ).items():
        listed = [*own] if isinstance(own, Iterable) else [own]
        if not all(isinstance(each, Prediction) for each in listed):
            raise UserError("plot takes what `predict` or `annotate` returned.")
        curves |= as_curves(listed, str(model))
    if not curves:
        raise UserError("There is no prediction to plot.")
    curve_styles(curves)  # too many are refused before a figure is opened
    return curves
