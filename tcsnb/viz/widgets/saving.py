"""Buttons that save a view as a picture, or its numbers as CSV."""

import re
from functools import partial
from pathlib import Path
from typing import Any

from ipywidgets import HTML, Button, HBox, Layout, Text

from tcsnb.errors import UserError
from tcsnb.store.atomic import atomic, free_name
from tcsnb.viz.markup import as_text
from tcsnb.viz.style import StyledFigure
from tcsnb.viz.widgets.view import View

KINDS = ("pdf", "svg", "png", "csv")
_FOLDER = re.compile(r"[/\\]\.{0,2}$|^(\.\.?|~)$")


class Saver(HBox):
    def __init__(self, view: View, name: str) -> None:
        self._view, self._usual_name = view, name
        self.name = Text(name, description="Save as", style={"description_width": "initial"})
        self.name.layout.width = "220px"
        self.buttons = {k: Button(description=k.upper(), layout={"width": "64px"}) for k in KINDS}
        for kind, button in self.buttons.items():
            button.on_click(partial(self._save, kind))
        self.status = HTML()
        controls = [self.name, *self.buttons.values(), self.status]
        super().__init__(controls, layout=Layout(flex_flow="row wrap"))

    def _save(self, kind: str, _: Button) -> None:
        self._view.body.observe(self._forget, "value")
        try:
            if self._view.figure is None:
                raise UserError("There is no figure to save yet.")
            name = self.name.value.strip().removesuffix(f".{kind}")
            if _FOLDER.search(name):
                name = str(Path(name, self._usual_name))
            self.status.value = as_text(f"Saved {save_new(self._view.figure, name, kind)}")
        except UserError as error:
            self.status.value = as_text(str(error))

    def _forget(self, _: Any) -> None:
        self.status.value = ""


def save_new(figure: StyledFigure, stem: str, kind: str) -> Path:
    """Write STEM.KIND or, rather than overwrite a file, STEM-2.KIND and so on."""
    if not stem:
        raise UserError("Type a name for the file.")
    try:
        path = free_name(Path(f"{stem}.{kind}").expanduser())
        with atomic(path) as scratch:
            if kind == "csv":
                scratch.write_text(figure.numbers, encoding="utf-8-sig")  # the mark is for Excel
            else:
                figure.savefig(scratch, format=kind, dpi=300)
    except OSError as error:
        raise UserError(f"{stem}.{kind} cannot be written: {error.strerror}.") from None
    return path
