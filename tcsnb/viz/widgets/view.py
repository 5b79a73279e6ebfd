"""What all our widgets share: controls, a message, a figure, and a static copy of the figure."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from ipywidgets import HTML, HBox, Layout, VBox, Widget

from tcsnb.errors import UserError
from tcsnb.viz import markup
from tcsnb.viz.style import SCREEN_DPI, StyledFigure


class View(VBox):
    """A subclass makes its controls once, and has `draw` call `show`.

    No `Output` widget is used: it would swallow errors, and leave nothing in an exported page.
    """

    def __init__(self, above: Sequence[Widget], below: Sequence[Widget] = ()) -> None:
        self.message, self.body = HTML(), HTML()
        self.figure: StyledFigure | None = None
        self._png = b""
        super().__init__([*above, self.message, self.body, *below])

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self, *_: Any) -> None:
        """Draw again. It can be given to `observe` and `on_click` as it is."""
        with self.reporting():
            try:
                self.draw()
            except UserError:
                self.figure, self.body.value = None, ""  # an old picture would answer new input
                raise

    def show(self, figure: StyledFigure, description: str, under: str = "", over: str = "") -> None:
        """`under` is HTML that follows the picture, and `over` HTML that is laid on top of it."""
        self.figure, self._png = figure, figure.png()
        width, height = (round(inches * SCREEN_DPI) for inches in figure.get_size_inches())
        picture = markup.image(self._png, width, height, description)
        frame = f"position:relative;max-width:{width}px"
        self.body.value = f'<div style="{frame}">{picture}{over}</div>{under}'

    def say(self, text: str) -> None:
        content = markup.paragraph(markup.as_text(text))
        style = "border-left:3px solid #E69F00;padding-left:8px"
        self.message.value = f'<div role="status" style="{style}">{content}</div>' if text else ""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A user's mistake becomes the widget's message. Any other error is shown and raised."""
        self.say("")
        try:
            yield
        except UserError as error:
            self.say(str(error))
        except Exception as error:
            self.say(f"This is a fault in tcsnb: {error!r}")
            raise

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """A reader without a kernel gets the view as it first stood."""
        live = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return {
            "application/vnd.jupyter.widget-view+json": live,
            "text/plain": type(self).__name__,
            "text/html": self.message.value + self.body.value,
        }

    _ipython_display_ = None  # in ipywidgets 7, which Colab has, it would be used instead


def row(*controls: Widget) -> HBox:
    """Controls side by side, which wrap in a narrow window."""
    return HBox(controls, layout=Layout(flex_flow="row wrap", align_items="center"))


def distinct(labels: Sequence[str]) -> list[str]:
    """Front ends tell options apart by their labels, so repeats get invisible spaces."""
    seen: dict[str, int] = {}
    numbered = []
    for label in labels:
        count = seen[label] = seen.get(label, -1) + 1
        marks = f"{count:b}".translate({ord("0"): "\u200b", ord("1"): "\u2060"}) if count else ""
        numbered.append(label + marks)
    return numbered
