"""The columns' names, from a header that may be short of one, or spread over several rows."""

import unicodedata

from app.files.cells import holds_data
from app.files.sheet import Row

_MAX_LEVELS = 3
_SAMPLED_ROWS = 50


def headings_of(header: Row, titles: list[Row], body: list[Row]) -> list[str]:
    """`titles` are all the rows above the `body`, the header among them."""
    names, body = header.cells, body[:_SAMPLED_ROWS]
    if all(len(r.cells) == len(names) + 1 and r.cells[0] == str(n) for n, r in enumerate(body, 1)):
        return ["", *names]  # R gives its row numbers no heading
    filled = [place for place in range(1, len(names)) if any(row.cell(place) for row in body)]
    if not _tell_apart(names, filled):
        stacked = _stacked(header, titles[-_MAX_LEVELS:])
        names = stacked if _tell_apart(stacked, filled) else names
    return _distinct(names)


def _tell_apart(names: list[str], places: list[int]) -> bool:
    return len({names[place] for place in places} - {""}) == len(places)


def _stacked(header: Row, rows: list[Row]) -> list[str]:
    """As `North/visits`. A heading that was merged over several columns stands in the first."""
    levels = [
        row.cells[1:]
        for row in rows
        if len(row.cells) == len(header.cells) and any(row.cells[1:])
        if row == header or not holds_data(row.cells[:1])
    ]
    if len(levels) < 2:
        return header.cells
    levels[:-1] = map(_filled_rightwards, levels[:-1])
    return [
        header.cells[0],
        *("/".join(filter(None, parts)) for parts in zip(*levels, strict=True)),
    ]


def _filled_rightwards(cells: list[str]) -> list[str]:
    last = ""
    return [last := cell or last for cell in cells]


def _distinct(cells: list[str]) -> list[str]:
    """A name that comes again is followed by its column's number."""
    names = [unicodedata.normalize("NFC", cell) for cell in cells]
    first = {name: place for place, name in reversed(list(enumerate(names)))}
    return [
        f"{name} (column {place + 1})" if name and first[name] < place else name
        for place, name in enumerate(names)
    ]
