"""Writes that leave either the whole file or the earlier one."""

import json
import os
import shutil
from collections.abc import Container, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from tcsnb.errors import UserError

# safetensors, tokenizers and pyarrow pass on the system's words, each in an error of its own.
_NO_ROOM = ("No space left on device", "Disk quota exceeded", "File too large", "not enough space")
# What saving a model writes, and so may replace.
MODEL_FILES = (
    *("config.json", "generation_config.json", "adapter_config.json", "tcsnb.json", "tagger.json"),
    *("model*.safetensors*", "adapter_model.*", "pytorch_model*.bin*"),
    *("tokenizer*.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "spm.model", "spiece.model"),
)


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path for a file or a model's folder, which becomes `path` on success."""
    scratch = path.with_name(f".{path.name}.{os.getpid()}.partial")
    with saving(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            if scratch.is_dir():
                _replace_model(path, scratch)
            else:
                with scratch.open("rb+") as written:
                    os.fsync(written.fileno())
                scratch.replace(path)
        finally:
            remove(scratch)


@contextmanager
def saving(path: Path) -> Iterator[None]:
    """Turn a full disk into a message, whichever library meets it."""
    try:
        yield
    except Exception as error:
        if message := full_disk(path, str(error)):
            raise UserError(message) from None
        raise


def full_disk(path: Path, error: str) -> str | None:
    """What to tell the user, if that is what the text of an error comes to."""
    is_full = any(words in error for words in _NO_ROOM)
    return f"{path} could not be written. Is the disk full?" if is_full else None


def _replace_model(folder: Path, new: Path) -> None:
    """Whatever else the folder holds stays in it."""
    if folder.is_dir():
        for path in list(folder.iterdir()):
            if (new / path.name).exists() or any(map(path.match, MODEL_FILES)):
                remove(path)
        if folder.is_symlink() or any(folder.iterdir()):
            for path in list(new.iterdir()):
                shutil.move(path, folder / path.name)
            return
        folder.rmdir()
    new.replace(folder)


def free_name(path: Path) -> Path:
    """NAME.EXT or, if that is taken, NAME-2.EXT and so on."""
    paths = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(path for path in paths if not path.exists())


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def empty(folder: Path, keep: Container[str]) -> None:
    for path in folder.iterdir():
        if path.name not in keep:
            remove(path)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
