"""A report's or an export's list of its files, which tells them from a user's in that folder."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from tcsnb.store.atomic import atomic, read_json, write_json
from tcsnb.store.digest import digest_file

FORMAT_VERSION = 2


@dataclass
class Index:
    plan: str
    profile: str
    # Each file's SHA-256. While one is being replaced it has two; format 1 recorded none.
    files: dict[str, list[str]] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    source: str | None = None  # of an export: tells apart plans of one name

    def wrote(self, path: Path) -> bool:
        """Whether this is one of its files, unedited."""
        if path.name not in self.files or not path.is_file():
            return False
        return self.format_version == 1 or digest_file(path) in self.files[path.name]

    def in_the_way(self, folder: Path, contents: Mapping[str, bytes]) -> list[Path]:
        """The files that writing `contents` would replace, and that are not its own."""
        taken = (folder / name for name in contents if (folder / name).exists())
        return [
            path
            for path in taken
            if not self.wrote(path)
            and not (path.is_file() and path.read_bytes() == contents[path.name])
        ]


def read_index(path: Path) -> Index | None:
    """None unless tcsnb wrote it."""
    try:
        content = read_json(path)
        index = Index(**content)
        if content["format_version"] == 1:
            index.files = {name: [] for name in ["summary.md", "summary.csv", *index.files]}
    except (OSError, ValueError, TypeError, KeyError):
        return None
    return index if isinstance(index.files, dict) else None


def replace_files(path: Path, earlier: Index, contents: Mapping[str, bytes]) -> None:
    """Put `contents` beside the index at `path`, in place of the files that `earlier` wrote."""
    folder = path.parent
    own = {file.name: [digest_file(file)] for file in folder.glob("*") if earlier.wrote(file)}
    new = {name: [sha256(content).hexdigest()] for name, content in contents.items()}
    # Both versions are listed first, so that an interruption leaves no file unaccounted for.
    both = {name: own.get(name, []) + new.get(name, []) for name in own | new}
    write_json(path, asdict(replace(earlier, files=both, format_version=FORMAT_VERSION)))
    for name, content in contents.items():
        if own.get(name) != new[name]:
            with atomic(folder / name) as scratch:
                scratch.write_bytes(content)
    for name in own.keys() - new.keys():
        (folder / name).unlink()
    write_json(path, asdict(replace(earlier, files=new, format_version=FORMAT_VERSION)))
