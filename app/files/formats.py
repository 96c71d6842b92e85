"""Telling a file's format from its first bytes, since an upload has no name to go by."""

import codecs
import gzip
import zlib
from pathlib import Path

from app.files.engine import Engine
from app.files.limits import check_unpacked
from app.files.options import FileOptions, Posts
from app.files.posts import posts_sheet
from app.files.records import json_sheet, parquet_sheet
from app.files.sheet import Sheet, text_sheet
from app.files.workbook import workbook_sheet
from core.errors import DataError

_GZIP = b"\x1f\x8b"
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_XML = (b"<?xml", b"<!", b"<posts", "\ufeff<?xml".encode("utf-16-le"))
_REFUSED = {
    b"7z\xbc\xaf": "a 7z archive; unpack it and send Posts.xml, plain or gzipped",
    b"\xfd7zXZ": "packed with xz; send it plain or gzipped",
    b"BZh9": "packed with bzip2; send it plain or gzipped",
    b"\x28\xb5\x2f\xfd": "packed with zstd; send it plain or gzipped",
    b"%PDF": "a PDF; export the table as CSV or xlsx",
    _GZIP: "gzipped twice; send it plain or gzipped once",
}
_CHUNK = 2**20


def open_sheet(path: Path, engine: Engine, options: FileOptions, default_posts: Posts) -> Sheet:
    """Of a file that has been `unpacked`."""
    start = _start_of(path)
    for magic, complaint in _REFUSED.items():
        if start.startswith(magic):
            raise DataError(f"the file is {complaint}")
    text = start.removeprefix(codecs.BOM_UTF8).lstrip()
    if not text:
        raise DataError("the file is empty; export it again")
    if is_dump(path):
        return posts_sheet(path, engine, options.posts or default_posts)
    if options.posts:
        raise DataError("posts applies only to a Stack Exchange Posts.xml; remove it")
    if start.startswith(_WORKBOOKS):
        return workbook_sheet(path, engine.folder, options.sheet)
    if start.startswith(b"PAR1"):
        return parquet_sheet(path, engine)
    if text.removeprefix(b"[").lstrip().startswith(b"{"):
        return json_sheet(path, engine)
    return text_sheet(path, options)


def is_dump(path: Path) -> bool:
    return _start_of(path).removeprefix(codecs.BOM_UTF8).lstrip().startswith(_XML)


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(4096)


def unpacked(path: Path, engine: Engine) -> Path:
    if not _start_of(path).startswith(_GZIP):
        return path
    target = engine.folder / "unpacked"
    try:
        with gzip.open(path) as packed, target.open("wb") as plain:
            while chunk := packed.read(_CHUNK):
                plain.write(chunk)
                check_unpacked(plain.tell(), path.stat().st_size)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise DataError("the gzip file is damaged or cut short; send it again") from None
    return target
