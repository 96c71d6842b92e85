"""Telling a file's format from its first bytes, since an upload has no name to go by."""

import codecs
from pathlib import Path

from app.files.engine import Engine
from app.files.options import FileOptions, Posts
from app.files.packing import GZIP, ZIP, start_of
from app.files.posts import posts_sheet
from app.files.records import json_sheet, parquet_sheet
from app.files.sheet import Sheet
from app.files.text import text_sheet
from app.files.workbook import workbook_sheet
from core.errors import DataError

_WORKBOOKS = (ZIP, b"\xd0\xcf\x11\xe0")
_XML = (b"<?xml", b"<!", b"<posts", "\ufeff<?xml".encode("utf-16-le"))
_REFUSED = {
    b"7z\xbc\xaf": "a 7z archive; unpack it and send Posts.xml, plain or gzipped",
    b"\xfd7zXZ": "packed with xz; send it plain or gzipped",
    b"BZh9": "packed with bzip2; send it plain or gzipped",
    b"\x28\xb5\x2f\xfd": "packed with zstd; send it plain or gzipped",
    b"%PDF": "a PDF; export the table as CSV or xlsx",
    GZIP: "packed twice; send it plain or gzipped once",
}


def open_sheet(path: Path, engine: Engine, options: FileOptions, default_posts: Posts) -> Sheet:
    """Of a file that has been `unpacked`."""
    start = start_of(path)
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
    return text_sheet(path, engine.folder, options)


def is_dump(path: Path) -> bool:
    return start_of(path).removeprefix(codecs.BOM_UTF8).lstrip().startswith(_XML)
