"""What all our widgets share: controls, a message, a figure, and a static copy of the figure."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

from ipywidgets import HTML, HBox, Layout, VBox, Widget

from tcsnb.errors import UserError
from tcsnb.viz import markup
from tcsnb.viz.style import SCREEN_DPI, StyledFigure
from tcsnb.viz.widgets.static_copy import StaticCopy


class View(VBox):
    """A subclass makes its controls once, and has `draw` call `show`.

    No `Output` widget is used: it would swallow errors, and leave nothing in an exported page.
    """

    def __init__(self, above: Sequence[Widget], below: Sequence[Widget] = ()) -> None:
        self.message, self.body, self._copy = HTML(), HTML(), StaticCopy()
        self._figure: Callable[[], StyledFigure] | None = None
        self._reporting = 0  # how many such blocks are open
        # What the static copy holds: the HTML that is shown below, and that of any view there.
        self._copied = [self.body]
        self._copied += [each for each in below if isinstance(each, HTML)]
        self._copied += [each.body for each in below if isinstance(each, View)]
        super().__init__([*above, self.message, self.body, *below, self._copy.mask])
        for part in self._copied:
            part.observe(self._update_copy, "value")

    @property
    def figure(self) -> StyledFigure | None:
        """What is on screen, as matplotlib draws it."""
        return self._figure() if self._figure else None

    def draw(self) -> None:
        raise NotImplementedError

    def refresh(self, *_: Any) -> None:
        """Draw again. It can be given to `observe` and `on_click` as it is."""
        with self.reporting():
            try:
                self.draw()
            except UserError:
                self.clear()  # an old picture would answer new input
                raise

    def show(self, figure: StyledFigure, description: str, under: str = "", over: str = "") -> None:
        """`under` is HTML that follows the picture, and `over` HTML that is laid on top of it."""
        width, height = (round(inches * SCREEN_DPI) for inches in figure.get_size_inches())
        picture = markup.image(figure.png(), width, height, description)
        frame = f"position:relative;max-width:{width}px"
        self.show_html(f'<div style="{frame}">{picture}{over}</div>{under}', lambda: figure)

    def show_html(self, content: str, figure: Callable[[], StyledFigure]) -> None:
        """The figure is made only if it is asked for."""
        self._figure, self.body.value = cache(figure), content

    def clear(self) -> None:
        self._figure, self.body.value = None, ""

    def say(self, text: str) -> None:
        content = markup.paragraph(markup.as_text(text))
        style = "border-left:3px solid #E69F00;padding-left:8px"
        self.message.value = f'<div role="status" style="{style}">{content}</div>' if text else ""

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """A user's mistake becomes the widget's message. Any other error is shown and raised."""
        self.say("")
        self._reporting += 1
        try:
            yield
        except UserError as error:
            self.say(str(error))
        except Exception as error:
            self.say(f"This is a fault in tcsnb: {error!r}")
            raise
        finally:
            self._reporting -= 1
            self._update_copy()

    def _update_copy(self, *_: Any) -> None:
        """A mistake in the input leaves the last picture in the copy."""
        if self.body.value and not self._reporting:
            self._copy.update(self._repr_mimebundle_())

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        shown = [part.value for part in self._copied] if self.body.value else [self.message.value]
        return {"text/plain": type(self).__name__, "text/html": "".join(shown)}

    def _ipython_display_(self, **options: Any) -> None:
        self._copy.display(self, self._repr_mimebundle_())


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
