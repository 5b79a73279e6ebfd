"""Embedding plots in which pointing at a dot shows its sentence."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import get_args

from ipywidgets import ToggleButtons

from tcsnb.evaluation.clusters import Projection
from tcsnb.viz.distribution_plots import shortened
from tcsnb.viz.embedding_plots import Dot, embedding_panels
from tcsnb.viz.markup import as_text
from tcsnb.viz.style import StyledFigure
from tcsnb.viz.widgets.saving import Saver
from tcsnb.viz.widgets.view import View

# Style alone does the pointing, so it works in an exported page too.
_STYLE = """<style>
.tcsnb-dot > i { position: absolute; width: 12px; height: 12px; margin: -6px; border-radius: 50% }
.tcsnb-dot > i:hover { box-shadow: 0 0 0 2px #D55E00 }
.tcsnb-dot > div { position: absolute; left: 4%; right: 4%; z-index: 1;
  padding: 5px 8px; line-height: 1.35; border-radius: 4px; color: #fff; background: #222e;
  pointer-events: none }
.tcsnb-dot > i:hover + div { display: block !important }
</style>"""


class EmbeddingView(View):
    def __init__(
        self, layout: Callable[[Projection], Sequence[Dot]], projection: Projection, note: str = ""
    ) -> None:
        """`layout` gives the dots under a projection, and is asked once for each."""
        self._layout, self._note = cache(layout), note
        self.projection = ToggleButtons(options=get_args(Projection), value=projection)
        super().__init__([self.projection], [Saver(self, "embeddings")])
        self.projection.observe(self.refresh, "value")
        self.refresh()

    def draw(self) -> None:
        self.say("Laying the events out…")
        rows = self._layout(self.projection.value)
        figure = embedding_panels(rows, self._note)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # the dots must stay where they were measured
        self.show(figure, "Events as dots, by model", over=_targets(figure, rows))
        self.say("")


def _targets(figure: StyledFigure, rows: Sequence[Dot]) -> str:
    panels = dict(zip(dict.fromkeys(row.model for row in rows), figure.axes, strict=True))
    parts = [_STYLE]
    for row in rows:
        x, y = 100 * (panels[row.model].transData - figure.transFigure).transform((row.x, row.y))
        clear_of_dot = f"bottom:{y + 3:.1f}%" if y < 55 else f"top:{103 - y:.1f}%"
        parts.append(
            f'<div class="tcsnb-dot"><i style="left:{x:.2f}%;top:{100 - y:.2f}%"></i>'
            f'<div style="display:none;{clear_of_dot}"><b>{as_text(row.label)}</b> '
            f"{as_text(shortened(row.event, 300))}</div></div>"
        )
    return "".join(parts)
