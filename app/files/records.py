"""Parquet and JSON Lines, whose columns come named."""

import codecs
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from app.files.engine import Engine, literal
from app.files.limits import MAX_COLUMNS, MAX_ROWS, check_limit, check_unpacked
from app.files.sheet import Sheet
from core.errors import DataError


def parquet_sheet(path: Path, engine: Engine) -> Sheet:
    with _opened(path, engine, "Parquet") as copy:
        records = f"read_parquet({copy})"
        (rows,) = engine.row(f"SELECT num_rows FROM parquet_file_metadata({copy})")
        check_limit(rows, MAX_ROWS, "rows")
        cells = _as_text(records, engine)
        sizes = engine.row(f"SELECT sum(strlen(COLUMNS(*))) + count(*) FROM {cells}")
        check_unpacked(sum(size or 0 for size in sizes), path.stat().st_size)
        return _write(cells, engine, "parquet")


def json_sheet(path: Path, engine: Engine) -> Sheet:
    with _opened(path, engine, "JSON Lines") as copy:
        # Dates stay text: formats that match nothing keep DuckDB from guessing their order.
        records = f"""read_json({copy}, records = true, sample_size = -1, maximum_depth = 5,
            map_inference_threshold = -1, field_appearance_threshold = 0,
            dateformat = '%Y never', timestampformat = '%Y never')"""
        return _write(_as_text(_unwrapped(records, engine), engine), engine, "jsonl")


def _unwrapped(records: str, engine: Engine) -> str:
    """An API's answer is one object, with the rows in a list of records or a list a column."""
    engine.rows(f"CREATE TABLE records AS FROM {records}")
    lists = {
        place: kind.startswith("STRUCT")
        for place, (_, kind, *_) in enumerate(engine.rows("DESCRIBE records"), 1)
        if kind.endswith("[]")
    }
    if engine.row("SELECT count(*) FROM records") != (1,):
        return "records"
    if len(nested := [place for place in lists if lists[place]]) == 1:
        return f"(SELECT unnest(row) FROM (SELECT unnest(#{nested[0]}) AS row FROM records))"
    return "(SELECT unnest(COLUMNS(*)) FROM records)" if len(lists) > 1 else "records"


@contextmanager
def _opened(path: Path, engine: Engine, name: str) -> Iterator[str]:
    """A copy where the engine may read it, as an SQL constant."""
    copy = engine.folder / "records"
    with path.open("rb") as source, copy.open("wb") as target:
        if source.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            source.seek(0)
        shutil.copyfileobj(source, target)
    try:
        yield literal(copy)
    except duckdb.OutOfMemoryException:
        raise
    except duckdb.Error as error:
        cause = str(error).splitlines()[0].split(": ", 1)[-1].replace(str(copy), "upload")
        raise DataError(f"the file cannot be read as {name}: {cause[:200]}") from None


def _as_text(records: str, engine: Engine) -> str:
    """Each column as text. A list, such as a post's tags, becomes `|a|b|`."""
    columns = engine.rows(f"DESCRIBE FROM {records}")
    check_limit(len(columns), MAX_COLUMNS, "columns")
    cells = []
    for place, (name, kind, *_) in enumerate(columns, 1):
        if kind.endswith("[]"):
            text = f"'|' || array_to_string(#{place}, '|') || '|'"
        else:
            text = f"#{place} ->> '$'" if kind == "JSON" else f"#{place}::VARCHAR"
        quoted = name.replace('"', '""')
        cells.append(f'({text}) AS "{quoted}"')
    return f"(SELECT {', '.join(cells)} FROM {records})"


def _write(cells: str, engine: Engine, name: str) -> Sheet:
    target = engine.folder / "sheet.csv"
    engine.rows(f"COPY {cells} TO {literal(target)} (HEADER)")
    return Sheet(target, {"format": name}, first_number=0)
