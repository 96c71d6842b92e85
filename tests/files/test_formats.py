import gzip
import json
import tempfile

import duckdb
import pytest

from app.files import limits
from app.files.engine import literal, open_engine
from core.errors import DataError
from tests.files.samples import CLEAN, POSTS, VISITS, counts, values, workbook, zipped

RECORDS = [{"date": date, "visits": y} for date, y in VISITS["visits"].items()]
LINES = "".join(json.dumps(record) + "\n" for record in RECORDS)
CELLS = {"B2": "date", "C2": "visits", "B3": [45303], "C3": 845, "B4": [45304], "C4": 1080}
CELLS |= {"B5": [45305], "C5": 990}
SAME_TABLE = {
    "gzip": gzip.compress(CLEAN.encode()),
    "json lines": "\ufeff" + LINES,
    "json array": json.dumps(RECORDS, indent=2),
    "gzipped json lines": gzip.compress(LINES.encode()),
    "json of an API": json.dumps({"total": 2915, "since": "2024-01-12", "days": RECORDS}),
    "json columns": json.dumps({"date": [*VISITS["visits"]], "visits": [845, 1080, 990]}),
    "xlsx": workbook(About={"A1": "Exported on Monday"}, Pages={"A1": "n", "A2": 5}, Data=CELLS),
    "zip": zipped({"a.csv": CLEAN, "__MACOSX/._a.csv": ""}),
    "zip of an export": zipped({"Pages.csv": "page,visits\n/,5\n", "Dates.csv": CLEAN}),
    "zipped xlsx": zipped({"a.xlsx": workbook(Data=CELLS)}),
}


@pytest.fixture
def parquet(tmp_path):
    def write(query):
        duckdb.connect().execute(f"COPY ({query}) TO {literal(tmp_path / 'made.parquet')}")
        return (tmp_path / "made.parquet").read_bytes()

    return write


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_each_format_gives_the_same_table(read, content):
    assert values(read(content)) == VISITS


def test_parquet_keeps_its_types(read, parquet):
    table = parquet("FROM (VALUES (DATE '2024-01-01', 1.125), ('2024-01-02', 845)) t(day, v)")
    assert values(read(table)) == {"v": {"2024-01-01": 1.125, "2024-01-02": 845}}
    log = parquet("SELECT TIMESTAMPTZ '2024-01-01 23:30:00-02' AS created, ['a', 'b'] AS tags")
    assert values(read(log, end="2024-01-02")) == {"a": {"2024-01-02": 1}, "b": {"2024-01-02": 1}}


def test_json_dates_are_not_guessed_either(read):
    with pytest.raises(DataError, match="row 1, column 'ds': no date shows which"):
        read('{"ds": "01-02-2024", "y": 1}\n{"ds": "02-02-2024", "y": 2}\n')


def test_json_times_keep_their_offsets(read):
    time = "2024-01-01T10:00:00+05:30"
    assert values(read(json.dumps({"ds": time, "y": 1}))) == {"y": {time: 1}}


def test_a_sheet_can_be_named(read):
    book = workbook(One=CELLS, Two=CELLS | {"C3": 1.125})
    assert counts(read(book, sheet="Two")) == {"visits": [1.125, 1080, 990]}
    assert "set sheet" in read(book).report["notes"][0]
    with pytest.raises(DataError, match=r"no sheet 'Three'; the sheets are \['One', 'Two'\]"):
        read(book, sheet="Three")


def test_a_zipped_file_can_be_named(read):
    reading = read(zipped({"x/a.csv": CLEAN, "x/b.csv": CLEAN.replace("845", "1")}), sheet="b.csv")
    assert (counts(reading), reading.report["zipped_file"]) == (
        {"visits": [1, 1080, 990]},
        "x/b.csv",
    )


def test_a_merged_name_belongs_to_each_of_its_rows(read):
    cells = {"A2": "shop", "A3": "north", "A5": "south"} | CELLS | {"B5": [45303]}
    cells = dict(sorted(cells.items(), key=lambda cell: cell[0][::-1]))
    assert counts(read(workbook(["A3:A4"], Data=cells))) == {"north": [845, 1080], "south": [990]}


def test_hours_that_were_filled_down_stay_on_the_hour(read):
    book = workbook(Data=CELLS | {"B4": [45303.24999998], "B5": [45303.50000002]})
    assert [time[11:] for time in values(read(book))["visits"]] == [
        "00:00:00",
        "06:00:00",
        "12:00:00",
    ]


REFUSED = {
    "row 4, column 'visits': '#REF!'": workbook(Data=CELLS | {"C4": "#REF!"}),
    "more than 20,000,000 cells": workbook(Data=CELLS | {"XFD1048576": 1}),
    "not an xlsx workbook": zipped({"mimetype": "", "content.xml": ""}),
    "set sheet to one of the zip archive's files": zipped({"a.csv": CLEAN, "b.csv": CLEAN}),
    "workbook or zip archive is damaged": workbook(Data=CELLS)[:-30],
    "workbook cannot be opened": zipped({"xl/workbook.xml": "<"}),
    "gzip file is damaged": gzip.compress(CLEAN.encode())[:-9],
    "cannot be read as Parquet": b"PAR1 and nothing else",
    "cannot be read as JSON Lines": LINES + "{oops}\n",
    "7z archive": b"7z\xbc\xaf\x27\x1c",
    "not text": bytes(range(256)),
    "set encoding": (CLEAN + "\n" * limits.MAX_ROW_BYTES + "é").encode("cp1252"),
    "bytes in one row": "x" * (limits.MAX_ROW_BYTES + 1),
    "more than 10,000 columns": "date" + ",v" * 10_000 + "\n2024-01-01" + ",1" * 10_000,
    "XML is damaged or cut short": POSTS[:-20],
    "send Posts.xml": POSTS.replace("posts>", "comments>"),
    "line 6: a post needs": POSTS.replace("2024-01-02T", "yesterday"),
}


@pytest.mark.parametrize("words", REFUSED)
def test_a_file_that_cannot_be_read_says_why(read, words):
    with pytest.raises(DataError) as refusal:
        read(REFUSED[words])
    assert words in str(refusal.value)
    assert tempfile.gettempdir() not in str(refusal.value)


def test_unpacking_stops_at_the_limit(read, parquet, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    text = b"\n" * 10_001
    for packed in (gzip.compress(text), zipped({"a": text}), parquet("SELECT repeat('x', 10001)")):
        with pytest.raises(DataError, match="more than 10,000 bytes once unpacked"):
            read(packed)


@pytest.mark.parametrize("entity", ['"&lt;c#&gt;"', 'SYSTEM "{}"'])
def test_entities_are_never_expanded(read, tmp_path, entity):
    (tmp_path / "private").write_text("secret")
    doctype = f"<!DOCTYPE posts [<!ENTITY e {entity.format(tmp_path / 'private')}>]>"
    with pytest.raises(DataError, match="DOCTYPE"):
        read(POSTS.replace("<posts>", doctype + "<posts>&e;"))


def test_the_engine_sees_only_its_own_folder_and_leaves_nothing(tmp_path):
    (tmp_path / "private").write_text("secret")
    with open_engine() as engine:
        (engine.folder / "own").write_text("mine")
        assert engine.row(f"SELECT content FROM read_text('{engine.folder}/own')") == ("mine",)
        with pytest.raises(duckdb.PermissionException):
            engine.rows(f"FROM read_text({literal(tmp_path / 'private')})")
    assert not engine.folder.exists()
