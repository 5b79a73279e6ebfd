"""A widget's picture as ordinary output, which a notebook saves though it saves no widget.

A view is displayed as two outputs, the widget and then the copy, and style sheets show one of them:
a live widget hides its copy, and a copy hides the error that stands in for a widget with no kernel.
"""

from typing import Any

from IPython.display import DisplayHandle, display
from ipywidgets import HTML, Widget

_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ .jp-OutputArea-child .tcsnb-copy)"
    ":not(:has(.tcsnb-view)) {display: none}</style>"
)
# A page that was loaded again has the live widget, but passes no update on to the copy.
_OUTDATED = (
    'content: "The page was reloaded, so a save keeps an earlier picture of this view, '
    'until you display it again."; '
    "display: block; border-left: 3px solid #E69F00; padding-left: 8px; "
    "animation: tcsnb-patience 3s step-end"
)
_PATIENCE = "@keyframes tcsnb-patience {from {font-size: 0; line-height: 0}}"


class StaticCopy:
    def __init__(self) -> None:
        self.mask = HTML(layout={"display": "none"})  # belongs inside the widget
        self._class = f"tcsnb-copy-{self.mask.model_id}"
        self._version = 0
        self._handle = DisplayHandle()
        self._shown: dict[str, Any] | None = None

    def display(self, widget: Widget, bundle: dict[str, Any]) -> None:
        widget.add_class("tcsnb-view")
        live = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
        # Without HTML of its own, a reader that knows no widgets would print the plain text.
        fallback = {"text/plain": "", "text/html": "<span></span>"}
        display({"application/vnd.jupyter.widget-view+json": live, **fallback}, raw=True)
        self._handle.display(self._next_version(bundle), raw=True)

    def update(self, bundle: dict[str, Any]) -> None:
        if self._shown not in (None, bundle):
            self._handle.update(self._next_version(bundle), raw=True)

    def _next_version(self, bundle: dict[str, Any]) -> dict[str, Any]:
        self._shown, self._version = bundle, self._version + 1
        version = f"tcsnb-version-{self._version}"
        self.mask.value = (
            f"<style>.{self._class} > * {{display: none}} "
            f".{self._class}:not(.{version})::before {{{_OUTDATED}}} {_PATIENCE}</style>"
        )
        content = f'<div class="tcsnb-copy {self._class} {version}"><div>{bundle["text/html"]}'
        return bundle | {"text/html": f"{content}</div></div>{_HIDE_DEAD_WIDGET}"}
