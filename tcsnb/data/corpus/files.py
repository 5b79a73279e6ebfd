"""Finding a corpus's files, on disk or at a URL, and streaming their lines."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from glob import has_magic
from pathlib import Path, PurePosixPath
from typing import IO, Any
from urllib.parse import urlsplit

import fsspec
from fsspec.implementations.local import LocalFileSystem
from fsspec.utils import infer_compression

from tcsnb.data.cells import MAX_CELL_CHARACTERS
from tcsnb.errors import UserError
from tcsnb.store.folders import input_files, without_own_output
from tcsnb.store.text import Lines, read_fragments, whole_lines

MAX_RECORD_CHARACTERS = MAX_CELL_CHARACTERS


@dataclass(frozen=True)
class CorpusFile:
    filesystem: Any
    path: str
    name: str  # for document ids, so it says nothing of where the corpus is kept
    listed: bool = False  # found in a folder, not named by the user
    archive: str = ""

    def __str__(self) -> str:
        return f"{self.archive}/{self.path}" if self.archive else self.path

    @property
    def compression(self) -> str | None:
        # fsspec would read only the first member of a zip archive.
        kind = infer_compression(self.name.lower())
        return None if kind == "zip" else kind

    @property
    def suffix(self) -> str:
        """The extension under any compression's: ".csv" for "NEWS.CSV.GZ"."""
        name = PurePosixPath(self.name.lower())
        return (name.with_suffix("") if self.compression else name).suffix

    def error(self, line: int, cause: str) -> UserError:
        return UserError(f"{self}, line {line}: {cause}")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        # One plain download, since not every web server answers requests for a range.
        options = {"block_size": 0} if _is_web(self.path) else {}
        with (
            _reading(str(self)),
            self.filesystem.open(self.path, "rb", **options) as raw,
            fsspec.compression.compr[self.compression](raw, mode="rb") as stream,
        ):
            yield stream

    @contextmanager
    def open_seekable(self) -> Iterator[IO[bytes]]:
        """For formats that are read from their end. What cannot seek is copied to disk first."""
        with self.open() as stream:
            if self.compression or _is_web(self.path):
                with _copy_to_disk(stream) as copy:
                    yield copy
            else:
                yield stream

    def fragments(self) -> Iterator[tuple[int, str]]:
        """The numbered lines, a long one in several fragments."""
        with self.open() as stream:
            yield from read_fragments(stream, str(self))

    def whole_lines(self, fragments: Lines) -> Iterator[tuple[int, str]]:
        return whole_lines(fragments, str(self), MAX_RECORD_CHARACTERS)


def find_files(source: str) -> list[CorpusFile]:
    """The files of a path, folder, zip archive, glob or URL, in a fixed order."""
    with _reading(source):
        if _is_web(source):
            return _unpack(_web_file(source))
        filesystem, path = fsspec.core.url_to_fs(source)
        if has_magic(path) and not filesystem.exists(path):
            paths = sorted(filter(filesystem.isfile, filesystem.glob(path)))
            if isinstance(filesystem, LocalFileSystem):
                paths = without_own_output(paths, path)
        elif filesystem.info(path)["type"] == "directory":
            return _folder(filesystem, path)
        else:
            paths = [path]
        if not paths:
            raise FileNotFoundError(source)
        named = (CorpusFile(filesystem, path, PurePosixPath(path).name) for path in paths)
        return [member for file in named for member in _unpack(file)]


def _unpack(file: CorpusFile) -> list[CorpusFile]:
    """The members of a zip archive; any other file is its own."""
    if file.suffix != ".zip":
        return [file]
    if _is_web(file.path):
        with file.open() as stream:
            archive = _copy_to_disk(stream)
    else:
        archive = file.filesystem.open(file.path)
    return _folder(fsspec.filesystem("zip", fo=archive), "", file.path)


def _copy_to_disk(stream: IO[bytes]) -> IO[bytes]:
    copy = tempfile.TemporaryFile()  # noqa: SIM115 (it goes when the last reference does)
    shutil.copyfileobj(stream, copy)
    return copy


def _folder(filesystem: Any, root: str, archive: str = "") -> list[CorpusFile]:
    if isinstance(filesystem, LocalFileSystem):  # its `find` takes a linked folder for a file
        paths = [path.as_posix() for path in input_files(Path(root))]
    else:
        paths = sorted(filesystem.find(root))
    names = {path: path[len(root) :].lstrip("/") for path in paths}
    return [
        CorpusFile(filesystem, path, name, listed=True, archive=archive)
        for path, name in names.items()
        if not any(part.startswith(".") for part in name.split("/"))
    ]


def _web_file(url: str) -> CorpusFile:
    from aiohttp import ClientTimeout

    # aiohttp's default gives a whole download five minutes, and we read only as fast as we mine.
    timeout = ClientTimeout(total=None, sock_connect=30, sock_read=300)
    filesystem = fsspec.filesystem("http", client_kwargs={"timeout": timeout, "trust_env": True})
    return CorpusFile(filesystem, url, PurePosixPath(urlsplit(url).path).name)


def _is_web(source: str) -> bool:
    return source.startswith(("http://", "https://"))


@contextmanager
def _reading(source: str) -> Iterator[None]:
    """Name the source in whatever its file system or decompressor raises; they share no base."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        if isinstance(error, FileNotFoundError) and error.__cause__ is None:
            raise UserError(f"{source}: no such file or folder.") from error
        raise UserError(f"{source} cannot be read: {error.__cause__ or error}") from error
