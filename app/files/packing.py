"""Taking a file out of its gzip or zip."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from app.files.cells import holds_dates
from app.files.limits import check_unpacked
from core.errors import DataError

GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"

_CHUNK = 2**20
_PEEKED_BYTES = 4096
_MAX_MEMBERS = 100


def start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_PEEKED_BYTES)


def unpacked(path: Path, folder: Path, member: str | None) -> tuple[Path, str | None]:
    """The file itself, and its name in the zip archive if it came from one."""
    target, start = folder / "unpacked", start_of(path)
    if start.startswith(GZIP):
        with _unpacking("gzip file"), gzip.open(path) as packed:
            _copy(packed, target, path)  # type: ignore[arg-type]
        return target, None
    if start.startswith(ZIP):
        with _unpacking("workbook or zip archive"), zipfile.ZipFile(path) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                name = _choose(archive, member)
                with archive.open(name) as file:
                    _copy(file, target, path)
                return target, name
    return path, None


def _choose(archive: zipfile.ZipFile, given: str | None) -> str:
    """An export such as Search Console's holds many tables, of which one has dates."""
    if {"mimetype", "[Content_Types].xml"} & set(archive.namelist()):
        raise DataError("the file is a document, but not an xlsx workbook; save it as xlsx or CSV")
    names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", name)]
    if len(names) == 1:
        return names[0]
    found = [name for name in names if (given or "Posts.xml") in (name, Path(name).name)]
    if not found and not given:
        found = [name for name in names[:_MAX_MEMBERS] if _shows_dates(archive, name)]
    if len(found) != 1:
        raise DataError(f"set sheet to one of the zip archive's files: {found or names!s:.400}")
    return found[0]


def _shows_dates(archive: zipfile.ZipFile, name: str) -> bool:
    with archive.open(name) as file:
        cells = re.findall(rb"[\w :./+-]+", file.read(_PEEKED_BYTES))
    return holds_dates(cell.decode().strip() for cell in cells)


def _copy(packed: IO[bytes], target: Path, upload: Path) -> None:
    with target.open("wb") as plain:
        while chunk := packed.read(_CHUNK):
            plain.write(chunk)
            check_unpacked(plain.tell(), upload.stat().st_size)


@contextmanager
def _unpacking(what: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        if isinstance(error, OSError) and error.errno:  # a full disk is not the file's fault
            raise
        raise DataError(f"the {what} is damaged or cut short; send it again") from None
    except RuntimeError:
        raise DataError("the zip archive has a password or a rare compression; unpack it") from None
