"""Finding the columns that tell a long table's series apart."""

from app.files.cells import USER_NAMES, Content
from app.files.header import Column
from app.files.timed import TimedBody

_STRAY_SHARE = 0.05  # of the rows may repeat a date by mistake
_MAX_CANDIDATES = 12


def find_keys(body: TimedBody, known: list[Column], candidates: list[Column]) -> list[Column]:
    """To the known keys, add each candidate that parts rows which would share a series and time."""
    # Plain numbers may repeat within a series, so they do not show that a number is a code.
    candidates = [c for c in candidates if body.format.dated or _is_name(c)][:_MAX_CANDIDATES]
    if not candidates:
        return known
    engine = body.engine
    cells = ", ".join(f"trim({column.sql}) AS {column.sql}" for column in [*known, *candidates])
    engine.rows(f"CREATE TEMP TABLE labels AS SELECT t, {cells} FROM {body.rows} WHERE t NOTNULL")
    rows, times = engine.row("SELECT count(*), count(DISTINCT t) FROM labels")

    def distinct(columns: list[Column], *more: str) -> int:
        names = ", ".join([*(column.sql for column in columns), *more])
        return engine.row(f"SELECT count(*) FROM (SELECT DISTINCT {names} FROM labels)")[0]

    keys, parted = known, distinct(known, "t")
    for column in candidates:
        stray = 0 if _is_name(column) and not keys else _STRAY_SHARE * rows
        if rows - parted > stray and (now := distinct([*keys, column], "t")) - parted > stray:
            series = distinct([*keys, column])
            # Row numbers and measurements part rows too, but their values do not keep coming back.
            if series < rows if _is_name(column) else series * times < 2 * now:
                keys, parted = [*keys, column], now
    engine.rows("DROP TABLE labels")
    if rows - parted > _STRAY_SHARE * rows:  # the numbers were no codes after all
        keys = [key for key in keys if key in known or _is_name(key)]
    return sorted(keys, key=lambda key: key.place)


def _is_name(column: Column) -> bool:
    return column.content is Content.TEXT or column.is_id or column.bare_name in USER_NAMES
