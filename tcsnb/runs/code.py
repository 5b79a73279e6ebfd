"""A digest of what a notebook's code does, whatever its comments, layout and imports' names."""

import ast
import re
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from tcsnb.store.digest import digest_of

_LIBRARY = "tcsnb"
_SPELLING = {"ctx", "kind", "type_comment"}
_Import = ast.Import | ast.ImportFrom


def digest_code(deciding: Sequence[str], others: Sequence[str]) -> str:
    """Of the `deciding` cells. The others may hold imports for them, or use theirs."""
    statements = [statement for source in deciding for statement in _parse(source)]
    everything = statements + [statement for source in others for statement in _parse(source)]
    meanings: dict[str, set[str]] = {}
    for statement in everything:
        for name, meaning in _bindings(statement):
            meanings.setdefault(name, set()).add(meaning)
    # An import says nothing more once its full name stands wherever it is used. That fails for a
    # name with two meanings, and for one in a magic, whose code is only text here.
    nodes = [node for statement in everything for node in ast.walk(statement)]
    in_magics = set(re.findall(r"\w+", " ".join(map(ast.unparse, filter(_is_magic, nodes)))))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    names = {
        name: meaning
        for name, (meaning, *more) in meanings.items()
        if not more and name not in {"*", *in_magics} and (name in used or _is_inert(meaning))
    }
    outline = []
    for statement in statements:
        if isinstance(statement, _Import):
            outline += [binding for binding in _bindings(statement) if binding[0] not in names]
        else:
            outline += _outline([statement], names)
    return digest_of(outline)


def _parse(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError):
        from IPython.core.inputtransformer2 import TransformerManager  # slow to import

        try:
            return ast.parse(TransformerManager().transform_cell(source)).body
        except (SyntaxError, ValueError):  # its run will name the mistake
            return [ast.Expr(ast.List([ast.Constant(source)]))]


def _bindings(statement: ast.stmt) -> list[tuple[str, str]]:
    """The names that an import gives, each with the full name of what it stands for."""
    if not isinstance(statement, _Import):
        return []
    found = []
    for alias in statement.names:
        if isinstance(statement, ast.ImportFrom):
            name, full = alias.asname or alias.name, f"{statement.module}.{alias.name}"
        else:
            name = alias.asname or alias.name.partition(".")[0]
            full = alias.name if alias.asname else name
        if full.startswith(f"{_LIBRARY}.") and name != "*":
            # Where our own names live may change; what they do is the stage version's to say.
            full = f"{_LIBRARY}.{full.rpartition('.')[2]}"
        found.append((name, full))
    return found


def _is_inert(meaning: str) -> bool:
    """Any other import that is never used may be there for what importing does."""
    return meaning.partition(".")[0] in {_LIBRARY, *sys.stdlib_module_names}


def _is_magic(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")))):
            return True
    return False


def _outline(node: Any, names: Mapping[str, str]) -> Any:
    """The tree as plain data. Unlike `ast.dump`, it is the same in every version of Python."""
    match node:
        case list():
            return [_outline(item, names) for item in node if not _is_docstring(item)]
        case ast.Name(name):
            return names.get(name, name)
        case ast.Attribute(value, attribute) if isinstance(owner := _outline(value, names), str):
            return f"{owner}.{attribute}"
        case ast.Constant(value):
            return [ascii(value)]
        case ast.AST():
            fields = {
                field: _outline(value, names)
                for field, value in ast.iter_fields(node)
                if field not in _SPELLING and value not in (None, [])
            }
            return {type(node).__name__: fields}
    return node


def _is_docstring(node: Any) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
