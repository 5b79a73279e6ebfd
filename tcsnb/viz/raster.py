"""A figure as PNG, fast enough to follow a user's typing."""

import io
from typing import Any

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

# The label of a text that recurs from one figure to the next, and that nothing overlaps.
FIXED = "_fixed"

# One canvas serves all pictures. Each figure's own would hold megabytes until a full collection.
_CANVAS = FigureCanvasAgg(Figure())
_last_backdrop: dict[tuple, Any] = {}


def as_png(figure: Figure, dpi: float) -> bytes:
    usual_dpi, picture = figure.dpi, io.BytesIO()
    _CANVAS.figure = figure
    figure.set_canvas(_CANVAS)
    figure.set_dpi(dpi)
    try:
        if fixed := [t for axes in figure.axes for t in axes.texts if t.get_label() == FIXED]:
            _paint_over_backdrop(figure, fixed)
        else:
            _CANVAS.draw()
    finally:
        figure.set_dpi(usual_dpi)
        FigureCanvasBase(figure)
    pixels = Image.fromarray(np.asarray(_CANVAS.buffer_rgba())).convert("RGB")
    if fixed:
        pixels = _in_few_colours(pixels)
    pixels.save(picture, "png", compress_level=1)
    return picture.getvalue()


def _paint_over_backdrop(figure: Figure, fixed: list[Text]) -> None:
    """Lettering is most of the work, so the pixels of the last figure's are used again."""
    backdrop, renderer = [figure.patch, *fixed], _CANVAS.get_renderer()
    key = (figure.dpi, *figure.bbox.size, *((t.get_text(), t.get_position()) for t in fixed))
    if key in _last_backdrop:
        _CANVAS.restore_region(_last_backdrop[key])
    else:
        renderer.clear()
        for artist in backdrop:
            artist.draw(renderer)
        _last_backdrop.clear()
        _last_backdrop[key] = _CANVAS.copy_from_bbox(figure.bbox)
    for artist in backdrop:
        artist.set_visible(False)
    try:
        figure.draw(renderer)
    finally:
        for artist in backdrop:
            artist.set_visible(True)


def _in_few_colours(pixels: Image.Image) -> Image.Image:
    """A third of the bytes for the browser, which line art can bear."""
    reduced = pixels.quantize(method=Image.Quantize.FASTOCTREE)
    palette = np.reshape(reduced.getpalette() or [], (-1, 3))
    palette[palette.min(1) >= 253] = 255  # averaging greys the page
    reduced.putpalette(palette.astype(np.uint8).tobytes())
    return reduced
