"""Digests of contents, which do not change when a file or folder is moved."""

import hashlib
import json
from pathlib import Path
from typing import Any


def digest_of(content: Any) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def digest_path(path: Path) -> str:
    """A file's SHA-256, or a digest of a folder's visible files and their names."""
    if not path.is_dir():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    names = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
    visible = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    return digest_of({name.as_posix(): digest_path(path / name) for name in visible})
