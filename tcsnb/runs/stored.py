"""Finding a planned run among the stored ones, where its folder has another name."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError
from tcsnb.runs.notebooks import MODEL_KINDS, read_notebook
from tcsnb.runs.planned_run import PlannedRun
from tcsnb.store.digest import digest_of
from tcsnb.store.manifest import read_manifest
from tcsnb.store.run import MANIFEST, NOTEBOOK, RUNS

OUT_OF_DATE = "Out of date: tcsnb, the notebook or a model has changed since. Run the plan again."


def run_id(identity: dict[str, Any]) -> str:
    return digest_of(identity)[:16]


class StoredRuns:
    def __init__(self, out: Path) -> None:
        self._folder = out / RUNS

    def id_of(self, run: PlannedRun) -> str:
        """The digest of its identity, unless release 0.1.0 stored it, by its cells' very text."""
        by_text = run.identity | {"code": run.step.notebook.text}
        for id in map(run_id, (run.identity, by_text)):
            if (self._folder / id).exists():
                return id
        for id, manifest in self._finished.items():
            same_but_for_code = manifest["identity"] | {"code": run.identity["code"]}
            if same_but_for_code == run.identity and self._has_its_code(id, run):
                return id
        return run_id(run.identity)

    def out_of_date(self, run: PlannedRun) -> str | None:
        """The latest run with its settings, which a report may show though no plan reuses it."""
        of_tcsnb = run.identity["recipe"] is not None
        for id, manifest in self._finished.items():
            if (
                manifest.get("notebook") == run.step.notebook.path.name
                and _has_its_settings(manifest, run)
                and (of_tcsnb or self._has_its_code(id, run))
            ):
                return id
        return None

    @cached_property
    def _finished(self) -> dict[str, dict[str, Any]]:
        """Manifests by id, the latest first."""
        found = {}
        for path in sorted(self._folder.glob(f"*/{MANIFEST}")):
            with suppress(UserError):  # a damaged run matters only to a plan that has it
                if (manifest := read_manifest(path.parent)) and "identity" in manifest:
                    found[path.parent.name] = manifest
        return dict(sorted(found.items(), key=lambda item: item[1]["finished"], reverse=True))

    def _has_its_code(self, id: str, run: PlannedRun) -> bool:
        notebook, code = run.step.notebook, self._finished[id]["identity"]["code"]
        if code in (notebook.code, notebook.text):
            return True
        with suppress(UserError):
            executed = read_notebook(self._folder / id / NOTEBOOK, ())
            return (executed.text, executed.code) == (code, notebook.code)
        return False


def _has_its_settings(manifest: dict[str, Any], run: PlannedRun) -> bool:
    stored = manifest["identity"]["parameters"]

    def agrees(name: str, value: Any) -> bool:
        parameter = run.step.notebook.parameters[name]
        if name not in stored:
            return run.step.settings[name].values == (parameter.default,)
        if parameter.kind in MODEL_KINDS:  # by name, as a bundled model changes with tcsnb
            return manifest["parameters"][name] == run.shown[name]
        return stored[name] in (value, run.arguments[name])

    return all(agrees(name, value) for name, value in run.identity["parameters"].items())
