"""YAML read as text with line numbers. The parameter's type decides what `no` or `1e-5` means."""

from contextlib import suppress
from typing import Any

import yaml

from tcsnb.errors import UserError

MAX_VALUES = 100_000  # after aliases are expanded
_MAX_DEPTH = 50
Lines = dict[tuple[str | int, ...], int]  # the line of each key or item, by its path


class Unquoted(str):
    """A scalar without quotes, which may yet be a number or a truth value."""


def parse_yaml(text: str, source: str) -> tuple[Any, Lines]:
    _check_size(text, source)
    lines: Lines = {(): 1}
    values = 0

    def convert(node: yaml.Node, path: tuple[str | int, ...]) -> Any:
        nonlocal values
        values += 1
        if values > MAX_VALUES:
            raise UserError(f"{source}: more than {MAX_VALUES:,} values once aliases are expanded.")
        if isinstance(node, yaml.ScalarNode):
            if node.tag.endswith(":null"):
                return None
            return node.value if node.style else Unquoted(node.value)
        if isinstance(node, yaml.SequenceNode):
            lines.update(
                {(*path, i): item.start_mark.line + 1 for i, item in enumerate(node.value)}
            )
            return [convert(item, (*path, i)) for i, item in enumerate(node.value)]
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, value in node.value:
            where = f"{source}, line {key.start_mark.line + 1}"
            if key.tag.endswith(":merge"):
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    if not isinstance(base, yaml.MappingNode):
                        raise UserError(f"{where}: << takes a mapping.")
                    merged = convert(base, path) | merged
            elif not isinstance(key, yaml.ScalarNode):
                raise UserError(f"{where}: a key must be a name.")
            elif key.value in own:
                raise UserError(f"{where}: {key.value!r} is given twice.")
            else:
                lines[*path, key.value] = key.start_mark.line + 1
                own[key.value] = convert(value, (*path, key.value))
        return merged | own

    try:
        root = yaml.compose(text, yaml.SafeLoader)
        return (convert(root, ()) if root else None), lines
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1
        raise UserError(f"{source}, line {line}: not valid YAML: {error.problem}.") from None
    except yaml.YAMLError as error:
        raise UserError(f"{source}: not valid YAML: {str(error).splitlines()[0]}.") from None
    except RecursionError:
        raise UserError(f"{source}: nested too deeply, or an alias holds itself.") from None


def _check_size(text: str, source: str) -> None:
    """A quick pass, as the parser with the better messages takes seconds over such a file."""
    depth = values = 0
    with suppress(yaml.YAMLError, UnicodeError):
        for event in yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            values += isinstance(event, yaml.NodeEvent)
            if depth > _MAX_DEPTH:
                raise UserError(f"{source}, line {event.start_mark.line + 1}: nested too deeply.")
            if values > MAX_VALUES:
                raise UserError(f"{source}: more than {MAX_VALUES:,} values.")
