"""Run each notebook on its defaults, and write it as a page: `make html`."""

import sys
import tempfile
from pathlib import Path

import papermill
from nbconvert import HTMLExporter

from tcsnb.project.bundle import PROJECT


def export(source: Path, folder: Path) -> Path:
    with tempfile.TemporaryDirectory() as scratch:
        # With no state kept, each widget shows its static figure.
        notebook = papermill.execute_notebook(
            source, None, cwd=scratch, progress_bar=False, store_widget_state=False
        )
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    page, _ = exporter.from_notebook_node(notebook, {"metadata": {"name": source.stem}})
    folder.mkdir(parents=True, exist_ok=True)
    (path := folder / f"{source.stem}.html").write_text(page, encoding="utf-8")
    return path


if __name__ == "__main__":
    for source in sorted(PROJECT.notebooks.glob("*.ipynb")):
        print(export(source, Path(sys.argv[1])), flush=True)
