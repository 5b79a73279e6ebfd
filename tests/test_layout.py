"""The library's layout: who may import whom, and where a reader finds a notebook's code."""

import ast
import importlib
import json
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path
from types import ModuleType

import pytest

ROOT = Path(__file__).parents[1]
# From the top. Each imports only from those after it.
LAYERS = """
__main__ cli api notebook project predicting viz explain prompting tagger finetuning tacolm tapt
training models evaluation tasks mining data temporal runs store errors
""".split()  # noqa: SIM905
PACKAGES = [name for name in LAYERS if (ROOT / "tcsnb" / name).is_dir()]
IN_EACH_METHOD = {"inputs.py", "model.py", "objective.py"}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "tcsnb").rglob("*.py")
}
del MODULES["tcsnb"]


def imports(source):
    """Wherever they stand: in a function too, or only for types."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level
            named = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in named)


IMPORTS = {name: {*imports(path.read_text(encoding="utf-8"))} for name, path in MODULES.items()}


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_from_those_below(layer):
    used = {
        name.split(".")[1]
        for module, names in IMPORTS.items()
        for name in names
        if module.split(".")[1] == layer and name in MODULES
    }
    assert used <= {*LAYERS[LAYERS.index(layer) :]}


def test_every_module_is_in_a_layer_and_in_no_circle():
    assert {name.split(".")[1] for name in MODULES} == {*LAYERS}
    TopologicalSorter(IMPORTS).prepare()


def test_evaluation_needs_no_torch():
    needed = {name for name in MODULES if name.startswith("tcsnb.evaluation")}
    while more := {name for module in needed for name in IMPORTS.get(module, ())} - needed:
        needed |= more
    assert not {name.partition(".")[0] for name in needed} & {"torch", "transformers", "spacy"}


def test_a_files_name_says_its_job():
    counts = Counter(path.name for path in MODULES.values())
    assert {name for name, count in counts.items() if count > 1} == {"__init__.py", *IN_EACH_METHOD}


@pytest.mark.parametrize("name", PACKAGES)
def test_a_package_has_the_names_that_it_lists(name):
    package = importlib.import_module(f"tcsnb.{name}")
    assert package.__all__
    for listed in package.__all__:
        assert f"tcsnb.{name}.{listed}" not in MODULES  # the file would hide it
        assert not isinstance(getattr(package, listed), ModuleType)


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_uses_only_the_names_that_packages_list(path):
    cells = json.loads(path.read_text(encoding="utf-8"))["cells"]
    source = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    ours = {name.removeprefix("tcsnb.") for name in imports(source) if name.startswith("tcsnb.")}
    assert ours <= {"notebook", *PACKAGES}
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Attribute(ast.Name(package), name) if package in ours:
                assert name in importlib.import_module(f"tcsnb.{package}").__all__


def test_importing_the_packages_imports_nothing_slow():
    program = f"import sys; from tcsnb import {', '.join(PACKAGES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"torch", "pandas", "matplotlib"} & {*loaded}
