"""Finding data: in TCSNB_DATA, then in the user's cache, then at its pinned source."""

import os
from dataclasses import dataclass
from pathlib import Path

import pooch

from tcsnb.data.catalog import (
    DATA_SETS,
    PUBLIC_NAMES,
    SAMPLE_NAMES,
    DataSet,
    checksums,
)
from tcsnb.errors import UserError

SOURCE_URL = "https://raw.githubusercontent.com"
SAMPLE_CAVEAT = "On the small model-written sample: not a benchmark result."


@dataclass(frozen=True)
class DataStatus:
    name: str
    about: str
    files: int
    present: int
    folder: Path | None


def status(data_set: DataSet) -> DataStatus:
    found = {file: path for file in data_set.files if (path := find(file))}
    folder = next((path.parents[file.count("/") - 1] for file, path in found.items()), None)
    return DataStatus(data_set.name, data_set.about, len(data_set.files), len(found), folder)


def locate(source: str | Path) -> Path:
    """The file behind a data name or a path. Public data is downloaded if need be, and checked."""
    if file := public_file(source):
        return fetch(file)
    if source in SAMPLE_NAMES:
        return SAMPLE_NAMES[str(source)]
    path = Path(source).expanduser()
    if not path.exists():
        names = ", ".join([*PUBLIC_NAMES, *SAMPLE_NAMES])
        raise UserError(f"{source}: no such file, and not a data name ({names}).")
    return path


def public_file(source: str | Path) -> str | None:
    """The catalog's path for a public data name. A `Path` is never taken for a name."""
    return PUBLIC_NAMES.get(source) if isinstance(source, str) else None


def find(file: str) -> Path | None:
    """Where a public file already is, if anywhere."""
    roots = [os.environ.get("TCSNB_DATA"), cache_folder()]
    paths = [Path(root).expanduser() / file for root in roots if root]
    return next((path.absolute() for path in paths if path.is_file()), None)


def fetch(file: str) -> Path:
    """A checked copy of a public file."""
    path, checksum = find(file), checksums().get(file)
    if path and checksum in (None, pooch.file_hash(str(path))):
        return path
    if path and not path.is_relative_to(cache_folder()):
        raise UserError(
            f"{path} is not the published file: its checksum differs. Restore it, or remove it "
            "to have it downloaded. To use an edited copy, give its path instead of the name."
        )
    url = f"{SOURCE_URL}/{DATA_SETS[file.partition('/')[0]].upstream_path(file)}"
    target = cache_folder() / file
    try:
        pooch.retrieve(url, checksum, fname=target.name, path=target.parent)
    except ValueError:
        raise UserError(f"{url} did not match its checksum, and was discarded.") from None
    except OSError as error:
        raise UserError(
            f"{file} is not in TCSNB_DATA or the cache, and {url} could not be downloaded "
            f"({type(error).__name__}). Without a connection, put the file under TCSNB_DATA."
        ) from None
    return target


def cache_folder() -> Path:
    return Path(pooch.os_cache("tcsnb")).absolute()


def sample_caveats(*sources: str | Path) -> list[str]:
    """What a result has to say about itself if any of its data is the sample."""
    return [SAMPLE_CAVEAT] if {"sample", *SAMPLE_NAMES} & set(map(str, sources)) else []
