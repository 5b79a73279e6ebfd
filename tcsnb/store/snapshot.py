"""An input's files as a plan found them, so that another process can tell if they have changed."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tcsnb.errors import UserError
from tcsnb.store.atomic import read_json
from tcsnb.store.digest import digest_file, digest_of
from tcsnb.store.folders import input_files
from tcsnb.store.model_names import TAGGER_CONFIG, adapter_base, find_model

ListFiles = Callable[[Path], dict[str, Path]]  # an input's files, by names that hold no path of it

# What people keep beside a model, and no loader reads.
_NOTES = ("readme", "license", "licence", "notice", "notes", "changelog", "citation")
_NOTE_SUFFIXES = (".md", ".rst", ".html", ".pdf", ".png", ".jpg", ".svg", ".ipynb", ".log")


@dataclass
class Snapshot:
    """Plain data, as it travels to a run's process."""

    path: str
    list_files: str  # the function, as MODULE:NAME
    digests: dict[str, str]
    stamps: dict[str, str]  # a file that keeps its stamp is not read again

    @classmethod
    def take(cls, path: Path, list_files: ListFiles) -> "Snapshot":
        try:
            files = list_files(path)
            stamps = {name: _stamp(file) for name, file in files.items()}
            digests = {name: digest_file(file) for name, file in files.items()}
        except OSError as error:
            raise UserError(f"{error.filename}: {error.strerror}.") from None
        return cls(str(path), f"{list_files.__module__}:{list_files.__name__}", digests, stamps)

    @property
    def digest(self) -> str:
        """A file's SHA-256, or a digest of a folder's files and their names."""
        return self.digests.get("") or digest_of(self.digests)

    def changed_file(self) -> str | None:
        """A file that has been edited or added; or the input itself, if it has lost one."""
        try:
            files = pkgutil.resolve_name(self.list_files)(Path(self.path))
            for name, file in files.items():
                if (stamp := _stamp(file)) != self.stamps.get(name):
                    if digest_file(file) != self.digests.get(name):
                        return str(file)
                    self.stamps[name] = stamp
        except (OSError, ValueError, UserError):
            return self.path
        return None if files.keys() == self.digests.keys() else self.path


def plain_files(path: Path) -> dict[str, Path]:
    if not path.is_dir():
        return {"": path}
    return {file.relative_to(path).as_posix(): file for file in input_files(path) if file.is_file()}


def model_files(folder: Path) -> dict[str, Path]:
    """Those that decide what it predicts, with the local models under an adapter or a tagger."""
    files: dict[str, Path] = {}
    seen: list[Path] = []
    model: Path | str = folder
    while isinstance(model, Path) and model.resolve() not in seen:
        files |= {
            "../" * len(seen) + name: file
            for name, file in plain_files(model).items()
            if not file.name.lower().startswith(_NOTES) and file.suffix not in _NOTE_SUFFIXES
        }
        seen.append(model.resolve())
        model = find_model(base) if (base := model_base(model)) else ""
    return files


def model_base(folder: Path) -> str | None:
    """The model that an adapter or a tagger cannot be loaded without."""
    config = folder / TAGGER_CONFIG
    return read_json(config)["base"] if config.exists() else adapter_base(folder)


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
