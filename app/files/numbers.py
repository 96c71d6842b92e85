"""Reading the columns of values under the one decimal mark that fits them all."""

from dataclasses import dataclass

import numpy as np

from app.files.body import Body
from app.files.cells import MISSING
from app.files.engine import literal, literals
from app.files.header import Column
from core.arrays import Bools, Floats
from core.errors import DataError

_THOUSANDS = {".": ",", ",": "."}  # under each decimal mark
_GROUPING = "'’ \u00a0\u202f"  # these group thousands under either
_DECORATION = "^< ?|[ \u00a0\u202f]?[%$€£¥]"
_WHOLE = "regexp_full_match(cell, '-?[0-9]{1,300}')"
_SPELT = f"NOT {_WHOLE} AND lower(cell) NOT IN {literals(MISSING)}"


@dataclass(frozen=True)
class Numbers:
    values: Floats  # (rows, columns); NaN where unknown
    bounded: Bools  # (rows, columns); cells such as `<1`, read as half their bound
    decimal: str


def read_numbers(body: Body, table: str, columns: list[Column]) -> Numbers:
    """`table` has a list of these columns' `cells` in each row."""
    cells = f"(SELECT coalesce(trim(unnest(cells)), '') AS cell FROM {table})"
    values, spelt = body.engine.arrays(
        f"SELECT if({_WHOLE}, cell::DOUBLE, 'NaN'), {_SPELT} FROM {cells}"
    )
    values, bounded = np.array(values), np.zeros(len(values), bool)
    decimal: str = body.options.decimal or "."
    if spelt.any():
        text = f"replace(regexp_replace(cell, {literal(_DECORATION)}, '', 'g'), '−', '-')"
        text = rf"regexp_replace(trim({text}), '^\((.+)\)$', '-\1')"  # an accountant's minus
        others = f"(SELECT cell, {text} AS text FROM {cells} WHERE {_SPELT})"
        point, comma, bounded[spelt] = body.engine.arrays(
            f"SELECT {_under('.')}, {_under(',')}, starts_with(cell, '<') FROM {others}"
        )
        decimal = body.options.decimal or _decimal_mark(point, comma, values, body)
        read = comma if decimal == "," else point
        faulty = ~np.isfinite(read) if decimal else point != comma
        if faulty.any():
            at = int(faulty.argmax())
            (cell,) = body.engine.row(f"SELECT cell FROM {others} LIMIT 1 OFFSET {at}")
            place = body.place_of(columns[np.flatnonzero(spelt)[at] % len(columns)], cell)
            raise DataError(f"{place}: {cell!r:.60} {_complaint(decimal, point[at], comma[at])}")
        values[spelt] = read
        values[bounded] /= 2
    return Numbers(values.reshape(-1, len(columns)), bounded.reshape(-1, len(columns)), decimal)


def _under(decimal: str) -> str:
    """SQL for the number that `text` spells, or NaN."""
    group = f"[{_THOUSANDS[decimal]}{_GROUPING}]"
    whole = f"[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+|[1-9][0-9]?(,[0-9]{{2}})+,[0-9]{{3}}|[0-9]*"
    pattern = f"[-+]?({whole})([{decimal}][0-9]*)?([eE][-+]?[0-9]+)?"
    number = (
        f"TRY_CAST(replace(regexp_replace(text, {literal(group)}, '', 'g'), ',', '.') AS DOUBLE)"
    )
    return f"coalesce(if(regexp_full_match(text, {literal(pattern)}), {number}, NULL), 'NaN')"


def _decimal_mark(point: Floats, comma: Floats, wholes: Floats, body: Body) -> str:
    """Empty if both marks fit every cell, and disagree."""
    misfits = [np.count_nonzero(~np.isfinite(reading)) for reading in (point, comma)]
    if any(misfits) or (point == comma).all():
        return "," if misfits[1] < misfits[0] else "."
    if body.sheet.separator != ",":
        return ""
    # Between commas, 1,080 is 1080, and 1.080 is a fraction unless it stands among 845 and 990.
    grouped_by_points = (abs(point) < abs(comma)).any() and (abs(wholes) > abs(point).max()).any()
    return "" if grouped_by_points and not body.sheet.converted else "."


def _complaint(decimal: str, point: float, comma: float) -> str:
    if not decimal:
        return f"may be {point:.15g} or {comma:.15g}; set decimal=. or decimal=,"
    if np.isfinite([point, comma]).any():
        return f"does not have the decimal mark {decimal!r} of the other cells; mend it"
    return "is not a number; mend the cell, or leave it empty if it is unknown"
