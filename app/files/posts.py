"""The Posts.xml of a Stack Exchange dump, streamed into a log of times, tags and users."""

import csv
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from xml.parsers import expat

from app.files.engine import Engine, literal, literals, read_csv
from app.files.limits import MAX_ROW_BYTES, MAX_ROWS, check_limit
from app.files.options import Posts
from app.files.sheet import Sheet
from core.errors import DataError

_POST_TYPES = {"questions": ["1"], "answers": ["2"], "all": ["1", "2"]}
_FIELDS = ("Id", "PostTypeId", "ParentId", "CreationDate", "OwnerUserId", "Tags")
_COMMUNITY_BOT = "-1"
_CHUNK = 2**20


def posts_sheet(path: Path, engine: Engine, posts: Posts) -> Sheet:
    listed, target = engine.folder / "posts.csv", engine.folder / "sheet.csv"
    with listed.open("w", encoding="utf-8", newline="") as file:
        total = _PostParser(csv.writer(file).writerow).parse(path)
    rows = read_csv(listed, ",", _FIELDS)
    # An answer takes its question's tags, wherever in the dump that question is.
    (kept,) = engine.row(f"""
        COPY (
            SELECT post.CreationDate || 'Z' AS CreationDate,
                coalesce(post.Tags, question.Tags) AS Tags,
                nullif(post.OwnerUserId, '{_COMMUNITY_BOT}') AS OwnerUserId
            FROM {rows} AS post
            LEFT JOIN (SELECT Id, any_value(Tags) AS Tags FROM {rows} WHERE PostTypeId = '1'
                AND {posts != "questions"} GROUP BY Id) AS question ON post.ParentId = question.Id
            WHERE post.PostTypeId IN {literals(_POST_TYPES[posts])}
        ) TO {literal(target)} (HEADER)
    """)
    if not kept:
        raise DataError(f"none of the dump's {total:,} rows is among the posts asked for: {posts}")
    return Sheet(
        target, {"format": "posts.xml", "posts": posts, "other_posts": total - kept}, first_number=0
    )


class _PostParser:
    def __init__(self, write: Callable[[list[str | None]], object]) -> None:
        self._write = write
        self._rows = 0
        self._parser = expat.ParserCreate()
        self._parser.StartDoctypeDeclHandler = self._refuse_doctype
        self._parser.StartElementHandler = self._start_root

    def parse(self, path: Path) -> int:
        try:
            with path.open("rb") as file:
                since_row = 0
                while chunk := file.read(_CHUNK):
                    before = self._rows
                    self._parser.Parse(chunk)
                    since_row = 0 if self._rows > before else since_row + len(chunk)
                    check_limit(since_row, MAX_ROW_BYTES, "bytes in one row")
                    check_limit(self._rows, MAX_ROWS, "rows")
                self._parser.Parse(b"", True)
        except (expat.ExpatError, LookupError, ValueError) as error:
            raise DataError(f"the XML is damaged or cut short ({error}); send it again") from None
        return self._rows

    def _refuse_doctype(self, *declaration: object) -> None:
        """Entities can be declared only inside a DOCTYPE, so none is ever expanded."""
        raise DataError("XML with a DOCTYPE is not read; send Posts.xml as the dump has it")

    def _start_root(self, name: str, attributes: dict[str, str]) -> None:
        if name != "posts":
            raise DataError(f"this XML holds <{name:.40}>; of a dump's files, send Posts.xml")
        self._parser.StartElementHandler = self._start_row

    def _start_row(self, name: str, attributes: dict[str, str]) -> None:
        self._rows += 1
        try:
            datetime.fromisoformat(attributes["CreationDate"])
            int(attributes["PostTypeId"])
        except (KeyError, ValueError):
            raise DataError(
                f"line {self._parser.CurrentLineNumber}: a post needs a PostTypeId and a "
                "CreationDate such as 2014-02-03T10:15:00.000; mend or remove this one"
            ) from None
        self._write(list(map(attributes.get, _FIELDS)))
