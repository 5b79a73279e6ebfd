"""Reading a user's text file, with messages that name it."""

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
