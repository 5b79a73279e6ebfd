"""A user's function as a parameter, which is text: `FILE.py:NAME`, or the function's own source."""

import ast
import inspect
import runpy
import textwrap
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

from tcsnb.errors import UserError, suggest
from tcsnb.store.text import read_text

_MAX_BYTES = 2**20
_ADVICE = "Put it in a file, and give FILE.py:NAME."


class FunctionSource(NamedTuple):
    name: str
    source: str
    path: Path | None


def is_function(text: str) -> bool:
    return "\n" in text or ".py:" in text


def find_function(text: str, base: Path = Path()) -> FunctionSource:
    """Without running it. Of source, the last function is meant."""
    if not is_function(text):
        raise UserError(f"{text!r} names no function. Give FILE.py:NAME.")
    file, _, name = ("", "", "") if "\n" in text else text.rpartition(":")
    path = (base / Path(file).expanduser()).resolve() if file else None
    source = read_text(path, _MAX_BYTES) if path else text
    try:
        names = [each.name for each in ast.parse(source).body if isinstance(each, ast.FunctionDef)]
    except SyntaxError as error:
        raise UserError(f"{path or 'the function'}, line {error.lineno}: {error.msg}.") from None
    if not names or (path and name not in names):
        raise UserError(f"{path or 'the text'} has no function {name!r}.{suggest(name, names)}")
    return FunctionSource(name or names[-1], source, path)


def load_function(given: str | Callable) -> Callable:
    if callable(given):
        return given
    name, source, path = find_function(given)
    names: dict[str, Any] = runpy.run_path(str(path)) if path else {"__name__": "tcsnb_function"}
    if not path:
        exec(source, names)
    return names[name]


def as_source(function: Callable) -> str:
    """With the imports, constants and functions that it uses, so that a kernel can run it."""
    if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
        raise UserError(f"{function!r} is not a function made with def. {_ADVICE}")
    return "\n".join(dict.fromkeys(_definitions(function, set())))


def _definitions(function: FunctionType, seen: set[FunctionType]) -> Iterator[str]:
    seen.add(function)
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except OSError:
        raise UserError(f"The source of {function.__name__} cannot be read. {_ADVICE}") from None
    outside = function.__globals__ | dict(inspect.getclosurevars(function).nonlocals)
    nodes = ast.walk(ast.parse(source))
    used = {node.id for node in nodes if isinstance(node, ast.Name)} - _locals(function.__code__)
    for name in sorted(used & outside.keys()):
        value = outside[name]
        if isinstance(value, ModuleType):
            yield f"import {value.__name__} as {name}"
        elif isinstance(value, FunctionType) and value.__module__ == function.__module__:
            yield from () if value in seen else _definitions(value, seen)
        elif callable(value) and getattr(value, "__module__", None) not in (None, "__main__"):
            yield f"from {value.__module__} import {value.__name__} as {name}"
        else:
            yield f"{name} = {_literal(value, name, function)}"
    yield source


def _locals(code: CodeType) -> set[str]:
    inner = (_locals(each) for each in code.co_consts if isinstance(each, CodeType))
    return {*code.co_varnames, *code.co_cellvars}.union(*inner) - {*code.co_names}


def _literal(value: Any, name: str, function: FunctionType) -> str:
    # A set's order changes from one process to the next, and the run's identity would with it.
    text = f"{{*{sorted(value, key=repr)}}}" if isinstance(value, set | frozenset) else repr(value)
    try:
        ast.literal_eval(repr([*value]) if isinstance(value, set | frozenset) else text)
    except (ValueError, SyntaxError):
        raise UserError(
            f"{function.__name__} uses {name}, which is not plain data. {_ADVICE}"
        ) from None
    return text
