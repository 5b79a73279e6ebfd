"""What a plan needs to know of a notebook, read without running it."""

import ast
import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

import pydantic

from tcsnb.errors import UserError
from tcsnb.runs.code import digest_code
from tcsnb.runs.parameter_types import CHOICES, NUMBERS
from tcsnb.runs.yaml_text import Unquoted
from tcsnb.store.digest import digest_of
from tcsnb.store.functions import as_source
from tcsnb.store.text import read_text

MAX_NOTEBOOK_BYTES = 256 * 2**20
MODEL_KINDS = {"Model", "TaggerModel"}  # such a parameter needs its upstream run's weights
ROWS_KIND = "PlanRows"  # a parameter of this type is given the plan's other steps
_PACKAGE = Path(__file__).parents[1]


def _guess(value: Any) -> Any:
    """A value for a parameter of no stated type: unquoted text is read as JSON where it can be."""
    if isinstance(value, list | tuple):
        return [_guess(item) for item in value]
    if isinstance(value, dict):
        return {key: _guess(item) for key, item in value.items()}
    if not isinstance(value, Unquoted):
        return value
    try:
        return json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return str(value)


def _as_text(value: Any) -> Any:
    return as_source(value) if callable(value) else str(value) if isinstance(value, Path) else value


_GUESSED = pydantic.BeforeValidator(_guess)
_UNTYPED = Annotated[Any, _GUESSED]
_TYPES: dict[str, Any] = {
    **{kind.__name__: kind for kind in (int, float, str, bool)},
    "list": list[_UNTYPED],
    "dict": dict[str, _UNTYPED],
    **NUMBERS,
    **{name: Annotated[kind, _GUESSED] for name, kind in CHOICES.items()},
}


@dataclass(frozen=True)
class Parameter:
    default: Any
    type: Any
    kind: str | None  # the name of the input check that its type asks for

    @property
    def takes_list(self) -> bool:
        return any(get_origin(option) is list for option in (self.type, *get_args(self.type)))

    @cached_property
    def _adapter(self) -> pydantic.TypeAdapter:
        return pydantic.TypeAdapter(self.type, config={"allow_inf_nan": False})

    def convert(self, value: Any) -> Any:
        value = [*map(_as_text, value)] if isinstance(value, list) else _as_text(value)
        if self.takes_list and isinstance(value, str):
            value = [value]
        try:
            return self._adapter.validate_python(value)
        except pydantic.ValidationError as error:
            cause = error.errors()[0]["msg"].removeprefix("Input ").partition(", unable")[0]
            raise UserError(f"{value!r} {cause.partition(', got')[0]}.") from None


@dataclass(frozen=True)
class Notebook:
    path: Path
    parameters: dict[str, Parameter]
    code: str  # a digest of what the cells that decide the result do
    text: str  # and of those cells as they are written
    stage: str | None
    content: str  # the file without its outputs: what runs, even if the file is edited meanwhile

    @property
    def gathers(self) -> bool:
        return any(parameter.kind == ROWS_KIND for parameter in self.parameters.values())


def read_notebook(path: Path, kinds: Collection[str]) -> Notebook:
    try:
        content = json.loads(read_text(path, MAX_NOTEBOOK_BYTES))
        cells = [
            ("".join(cell["source"]), set(cell["metadata"].get("tags", [])))
            for cell in content["cells"]
            if cell["cell_type"] == "code"
        ]
        stage = content["metadata"].get("tcsnb", {}).get("stage")
        for cell in content["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
                _stop_at_stale_import(cell, path)
        content["metadata"].pop("widgets", None)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise UserError(f"{path} is not a Jupyter notebook.") from None
    declared = [source for source, tags in cells if "parameters" in tags]
    if len(declared) > 1:
        raise UserError(f"{path} has {len(declared)} cells tagged `parameters`; keep one.")
    # The parameters count by their values, so the cell that declares them does not.
    left_out = {"view", "parameters", "injected-parameters"}
    deciding = [source for source, tags in cells if source.strip() and not tags & left_out]
    code = digest_code(deciding, [source for source, tags in cells if tags & left_out])
    parameters = _read_parameters("".join(declared), path, {*kinds, ROWS_KIND})
    return Notebook(path, parameters, code, digest_of(deciding), stage, json.dumps(content))


def _stop_at_stale_import(cell: dict[str, Any], path: Path) -> None:
    """Have the cell say what to do. To refuse the notebook here would refuse its reports too."""
    source = "".join(cell["source"])
    if missing := next(_missing_imports(source), None):
        message = (
            f"{path} imports {missing}, which this version of tcsnb does not have. If `tcsnb lab` "
            "copied it, move it to another folder and run `tcsnb lab` again for a new copy."
        )
        cell["source"] = f"from tcsnb.errors import UserError\nraise UserError({message!r})"


def _missing_imports(source: str) -> Iterator[str]:
    """Found in our files' text, as importing them may import torch."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError):  # a magic, or a mistake that its run will name
        return
    for statement in statements:
        match statement:
            case ast.Import(names):
                modules = [(alias.name, "") for alias in names]
            case ast.ImportFrom(str(module), names, 0):
                modules = [(module, alias.name.strip("*")) for alias in names]
            case _:
                continue
        for module, name in modules:
            if module.partition(".")[0] != _PACKAGE.name:
                continue
            if not (file := _module_file(module)):
                yield module
            elif name not in file.read_text("utf-8") and not _module_file(f"{module}.{name}"):
                yield f"{module}.{name}"


def _module_file(module: str) -> Path | None:
    path = _PACKAGE.parent.joinpath(*module.split("."))
    return next(filter(Path.is_file, [path / "__init__.py", path.with_suffix(".py")]), None)


def _read_parameters(source: str, path: Path, kinds: Collection[str]) -> dict[str, Parameter]:
    parameters = {}
    line = 0
    try:
        for statement in ast.parse(source).body:
            line = statement.lineno
            match statement:
                case ast.AnnAssign(ast.Name(name), annotation, ast.expr() as value):
                    names = [node.id for node in ast.walk(annotation) if isinstance(node, ast.Name)]
                    kind = next((name for name in names if name in kinds), None)
                    default, declared = ast.literal_eval(value), _read_type(annotation, kinds)
                case ast.Assign([ast.Name(name)], value):
                    default, kind = ast.literal_eval(value), None
                    declared = _TYPES.get(type(default).__name__, _UNTYPED)
                case _:
                    raise ValueError
            # What a notebook is given, and what a manifest keeps, must be plain data.
            parameters[name] = Parameter(json.loads(json.dumps(default)), declared, kind)
    except (SyntaxError, ValueError, TypeError) as error:
        raise UserError(
            f"{path}, line {getattr(error, 'lineno', line)} of the parameters cell: "
            "expected `name: type = literal`. Move other code to a later cell."
        ) from None
    return parameters


def _read_type(node: ast.expr, kinds: Collection[str]) -> Any:
    match node:
        case ast.Constant(None):
            return type(None)
        case ast.Name(name):
            return str if name in kinds else _TYPES.get(name, _UNTYPED)
        case ast.BinOp(left, ast.BitOr(), right):
            return _read_type(left, kinds) | _read_type(right, kinds)
        case ast.Subscript(ast.Name("Optional"), item):
            return _read_type(item, kinds) | None
        case ast.Subscript(ast.Name("list"), item):
            return list[_read_type(item, kinds)]  # type: ignore[misc]
        case ast.Subscript(ast.Name("dict"), ast.Tuple([_, item])):
            return dict[str, _read_type(item, kinds)]  # type: ignore[misc]
        case ast.Subscript(ast.Name("Literal"), options):
            return Annotated[Literal[ast.literal_eval(options)], _GUESSED]
    return _UNTYPED
