"""Users' text, on its way in from a file and out to a spreadsheet."""

import re
from pathlib import Path

from tcsnb.errors import UserError


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, with or without a byte order mark; every line ending becomes a newline."""
    try:
        if path.stat().st_size > max_bytes:
            raise UserError(f"{path}: larger than the limit of {max_bytes / 2**20:g} MB.")
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: not UTF-8 text. Save it as UTF-8.") from None


def inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    formula = isinstance(cell, str) and re.match(r"\s*[=+\-@]|[\t\r]", cell)
    return (
        f"'{cell}" if formula and not re.fullmatch(r"[+-]?[\d.]+(e[+-]?\d+)?", str(cell)) else cell
    )
