"""Text files: their encoding, and what separates their cells."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import charset_normalizer

from app.files.cells import Content, content_of
from app.files.limits import MAX_ROW_BYTES
from app.files.options import FileOptions
from app.files.sheet import NOT_TEXT, Sheet
from core.errors import DataError

_SNIFFED_CHARACTERS = 2**14
_SEPARATORS = "\t;,|"  # where several fit, as in 1,5;2,5, the earliest is meant
# A table has too few words to tell other code pages apart, so `encoding` must name those.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def text_sheet(path: Path, folder: Path, options: FileOptions) -> Sheet:
    encoding = options.encoding or _encoding_of(path)
    reading = "utf-8-sig" if encoding.lower() in ("utf_8", "utf-8", "utf8") else encoding
    given = "\t" if options.separator == "tab" else options.separator
    separator = given or _separator_of(Sheet(path, encoding=reading).head_text)
    report = {"format": "csv", "encoding": encoding, "separator": separator}
    guess = f"The text is not UTF-8, and was read as {encoding}; if names look wrong, set encoding."
    notes = () if options.encoding or encoding.startswith("utf") else (guess,)
    sheet = Sheet(path, report, notes, reading, separator, converted=False)
    return _split_at_blanks(sheet, folder / "split.csv") if separator == " " else sheet


def _encoding_of(path: Path) -> str:
    with path.open("rb") as file:
        head = file.read(MAX_ROW_BYTES)
    if len(head) == MAX_ROW_BYTES:
        head = head[: head.rfind(b"\n")]  # not in the middle of a character
    # With no sample to judge the language by, it takes the first encoding that fits every byte.
    # Given one, it misreads UTF-8 tables for holding a € or a − and few words.
    best = charset_normalizer.from_bytes(head, 1, chunk_size=1, cp_isolation=_ENCODINGS).best()
    if best is None:
        raise DataError(NOT_TEXT)
    return best.encoding


def _separator_of(head: str) -> str:
    lines = head[:_SNIFFED_CHARACTERS].split("\n")
    # Titles and comments say nothing of it, and the last line may be cut short.
    rows = [
        line for line in lines[:-1] or lines if set(line) & set(_SEPARATORS) and line[:2] != "# "
    ]
    if not rows and _has_blanks_between_cells(_middle(lines)):
        return " "
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    try:
        return sniffer.sniff("\n".join(rows), _SEPARATORS).delimiter
    except csv.Error:  # a file with one column has none
        return ","


def _has_blanks_between_cells(line: str) -> bool:
    """As `2024-01-31 845` has, and `31 Jan 2024` has not."""
    contents = [content_of(word) for word in line.split()]
    is_row = Content.DATE in contents or Content.TEXT not in contents
    return len(contents) > 1 and Content.NUMBER in contents and is_row


def _split_at_blanks(sheet: Sheet, target: Path) -> Sheet:
    """Where columns are lined up with several spaces, a single one is part of its cell."""
    lines = sheet.head_text.strip().split("\n")
    widths = {len(re.split(" {2,}", line.strip())) for line in (lines[0], _middle(lines))}
    blanks = re.compile(" {2,}" if len(widths) == 1 and widths != {1} else " +")
    with sheet.opened() as file, target.open("w", encoding="utf-8") as copy:
        copy.writelines(blanks.sub("\t", line.strip()) + "\n" for line in file)
    return replace(sheet, path=target, encoding="utf-8", separator="\t")


def _middle(lines: list[str]) -> str:
    return lines[len(lines) // 2]
