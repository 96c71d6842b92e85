import numpy as np
import pytest

from core.errors import DataError
from tests.files.samples import CLEAN, VISITS, counts, values

ROWS = CLEAN.partition("\n")[2]
SAME_TABLE = {
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2).rstrip(),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces": CLEAN.replace(",", " , "),
    "title": "Visits, by day\n\nExported,2024-02-01\n" + CLEAN,
    "comments": "# -----\n# 20240112-20240114\n# -----\n\n" + CLEAN,
    "two header rows": "When,What\n" + CLEAN,
    "units": "date,visits\nyyyy-mm-dd,per day\n" + ROWS,
    "blank rows": CLEAN.replace("845\n", "845\n\n,\n  \n") + ",\n\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "total": CLEAN + 'Total,"2,915"\n',
    "total without a word": CLEAN + ',"2,915"\n',
    "footnote": CLEAN + "\nSource: our logs, as of Monday, 9 am\n",
    "header again": CLEAN.replace("845\n", "845\ndate,visits\n"),
    "dates filled in ahead": CLEAN + "2024-01-15,\n2024-01-16,\n",
    "row numbers": ",date,visits\n" + "".join(f"{i},{r}\n" for i, r in enumerate(ROWS.split())),
    "remarks": "date,visits,remark\n" + ROWS.replace("\n", ',"seen, and\nchecked"\n'),
    "reversed": "visits,date\n990,2024-01-14\n1080,2024-01-13\n845,2024-01-12\n",
    "date in parts": "Year,Month,Day,visits\n" + ROWS.replace("-", ","),
    "thousands": CLEAN.replace("1080", '"1,080"'),
    "thousands by space": CLEAN.replace(",", ";").replace("1080", "1\u00a0080,0"),
    "thousands by point": CLEAN.replace(",", ";").replace("1080", "1.080,00 €"),
    "title and decimal commas": "Besuche\n" + CLEAN.replace(",", ";").replace("0\n", "0,0\n"),
    "a filtered data frame": ",date,visits\n" + ROWS.replace("2024-01-1", "7,2024-01-1"),
    "R's row numbers": "date,visits\n"
    + "".join(f"{i},{r}\n" for i, r in enumerate(ROWS.split(), 1)),
    "total above": "date,visits\n,2915,Grand total\n" + ROWS,
    "lined up": "date        visits\n----------  ------\n" + ROWS.replace(",", "     "),
    "one space": CLEAN.replace(",", " "),
    "psql": "    date    | visits\n------------+-------\n"
    + ROWS.replace(",", " | ")
    + "(3 rows)\n",
    "box": "┌───┬───┐\n" + "".join(f"│ {r.replace(',', ' │ ')} │\n" for r in CLEAN.split()),
    "exponent": CLEAN.replace("1080", "1.08e3"),
}


@pytest.mark.parametrize("content", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_table_saved_another_way_is_the_same_table(read, content):
    assert values(read(content)) == VISITS


def test_the_report_says_what_was_used_and_skipped(read):
    report = read("Weekly report\nId;Day;visits;remark\n7;13/01/2024;1,5;a\nTotal;;1,5;\n").report
    assert report == {
        "format": "csv",
        "encoding": "utf_8",
        "separator": ";",
        "header_row": 2,
        "rows": 1,
        "skipped_rows": ["row 1: Weekly report", "a row without a date: Total, 1,5"],
        "layout": "table",
        "time_column": "Day",
        "date_format": "%d/%m/%Y",
        "decimal": ",",
        "key_columns": [],
        "value_columns": ["visits"],
        "regressor_columns": [],
        "user_column": None,
        "unused_columns": ["Id", "remark"],
        "notes": [],
    }


def test_a_long_table_with_an_unnamed_count(read):
    rows = [("07", "c#", 3), ("08", "c++", 8), ("08", "c#", 503)]
    content = "m,TagName,\n" + "".join(f'"2008-{m}-01 00:00:00","{t}","{n}"\n' for m, t, n in rows)
    assert values(read(content)) == {
        "c#": {"2008-07-01": 3, "2008-08-01": 503},
        "c++": {"2008-08-01": 8},
    }


def test_a_table_without_a_header_keeps_its_first_row(read):
    assert values(read(ROWS)) == {"y": VISITS["visits"]}


def test_a_key_is_found_when_its_second_value_comes_late(read):
    days = np.arange("2020-01-01", "2023-01-01", dtype="datetime64[D]")
    content = "day,shop,sold\n" + "".join(f"{d},{s},1\n" for s in ("north", "south") for d in days)
    assert [(s.unique_id, len(s.y)) for s in read(content).items] == [
        ("north", 1096),
        ("south", 1096),
    ]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (["Côte-des-Neiges", "Genève", "España"], "cp1252"),
        (["Москва", "Посетители", "Казань"], "utf-16"),
        (["bbq", "비비큐", "교촌"], "utf-8"),
        (["Toë Lébö-Saçvämî", "侈澈鞠晨", "Temu 👩‍🔧"], "utf-8"),
        (["17", "18", "19"], "utf-8"),
    ],
)
def test_a_wide_table_keeps_its_names(read, names, encoding):
    content = f"when;{';'.join(names)};closed\n13/01/2024;1;2;3;\n14/01/2024;4;;6;\n"
    reading = read(content.encode(encoding))
    assert list(values(reading)) == names
    assert values(reading)[names[1]] == {"2024-01-13": 2, "2024-01-14": None}
    assert reading.report["notes"][-1] == "Skipped columns that hold no values: 'closed'."


def test_a_key_is_found_when_every_first_row_has_its_own(read):
    content = "day,shop,sold\n" + "".join(
        f"2024-01-0{d},s{n},1\n" for d in (1, 2) for n in range(1500)
    )
    assert [len(series.y) for series in read(content).items] == [2] * 1500


def test_a_wide_table_may_have_tags_named_like_roles_and_calendar_columns(read):
    rows = "".join(f"2024-01-0{day},2024,{day},{day},3\n" for day in range(1, 6))
    assert list(values(read("date,year,key,user,r\n" + rows))) == ["key", "user", "r"]


def test_columns_of_one_name_stay_apart(read):
    assert list(values(read("date,r,r\n2024-01-01,1,2\n"))) == ["r", "r (column 3)"]


@pytest.mark.parametrize(
    "header",
    [
        "date,north,,south,\n,in,out,in,out",
        ",north,,south,\ndate,in,out,in,out",
        "shop,north,north,south,south\nway,in,out,in,out\ndate,,,,",
    ],
)
def test_a_header_may_take_several_rows(read, header):
    reading = read(f"{header}\n2024-01-01,1,2,3,4\n2024-01-02,1,2,3,4\n")
    assert list(values(reading)) == ["north/in", "north/out", "south/in", "south/out"]


@pytest.mark.parametrize(
    ("header", "labels", "names"),
    [
        ("store,item", ["1,1", "1,2", "2,1"], ["1/1", "1/2", "2/1"]),
        ("tag,site", ["r,a", "r,b", "go,a"], ["r/a", "r/b", "go/a"]),
        ("weather,shop,code", ["{sky},north,N", "{sky},south,S"], ["north", "south"]),
    ],
)
def test_keys_are_the_columns_that_tell_rows_of_one_date_apart(read, header, labels, names):
    rows = (
        f"2024-01-1{day},{label.format(sky=['sun', 'rain'][day % 2])},{day}\n"
        for day in range(6)
        for label in labels
    )
    found = counts(read(f"date,{header},sold\n" + "".join(rows)))
    assert found == {name: [0, 1, 2, 3, 4, 5] for name in names}


@pytest.mark.parametrize("name", ["visits", "id"])
def test_a_measurement_or_a_row_number_is_no_key(read, name):
    rows = "".join(f"2024-01-1{n // 2},{n},5\n" for n in range(12))
    with pytest.raises(DataError, match="name the key_columns"):
        read(f"date,{name},sold\n" + rows)


@pytest.mark.parametrize(
    ("content", "name", "time"),
    [
        ("day time n\n2024-01-01 10:00 5\n2024-01-01 11:00 7\n", "n", "2024-01-01T10:00:00"),
        ("day         page views\n2024-01-01  5\n2024-01-02  7\n", "page views", "2024-01-01"),
        ("      5 2024-01-01\n      7 2024-01-02\n", "y", "2024-01-01"),
        ("2024-01-01 05\n2024-01-02 07\n", "y", "2024-01-01"),
    ],
)
def test_spaces_may_separate_cells(read, content, name, time):
    assert values(read(content))[name][time] == 5


def test_an_accountants_brackets_are_a_minus(read):
    assert counts(read('ds,y\n2024-01-01,"($1,080.50)"\n2024-01-02,$3\n')) == {"y": [-1080.5, 3]}


def test_a_bound_is_halved_with_a_note(read):
    (series,) = read("Category: All\n\nMonth,chess: (US)\n2004-01,<1\n2004-02,3\n").items
    assert series.y.tolist() == [0.5, 3]
    assert "<1 as 0.5" in series.notes[0]


def test_plain_numbers_may_stand_for_time(read):
    assert values(read("x,y\n1000000000.5,-1.3\n1000000002,−2\n")) == {
        "y": {1e9 + 0.5: -1.3, 1e9 + 2: -2}
    }


def test_options_name_the_columns(read):
    content = "a,b,shop,sold,price\n2024-01-01,2023-05-01,1,5,2.5\n2024-01-02,2023-05-02,1,,3\n"
    options = {"time_column": "1", "key_columns": "Shop", "value_columns": "sold"}
    reading = read(content, **options, regressor_columns="price")
    assert values(reading) == {"1": {"2024-01-01": 5, "2024-01-02": None}}
    assert reading.items[0].regressors["price"].tolist() == [2.5, 3]


def test_series_and_dates_can_be_picked(read):
    content = "date,a,b,c\n2024-01-01,1,5,9\n2024-01-02,1,5,2\n2024-01-03,1,5,2\n"
    assert list(values(read(content, top=2))) == ["b", "c"]
    assert values(read(content, tags="c", since="2024-01-02", until="2024-01-03")) == {
        "c": {"2024-01-02": 2}
    }


def test_names_are_normalised_but_not_merged_by_guess(read):
    reading = read(
        "ds,tag,y\n2024-01-01,caf\u00e9,1\n2024-01-02, cafe\u0301,2\n2024-01-02,Café,3\n"
    )
    assert list(values(reading)) == ["café", "Café"]
    assert "'café' and 'Café'" in reading.report["notes"][0]


def test_text_from_the_file_and_the_options_is_never_sql(read):
    name = "x'); DROP TABLE dated; --"
    assert list(values(read(f'date,"{name}"\n2024-01-01,1\n', value_columns=name))) == [name]
    with pytest.raises(DataError, match="not a date like the others"):
        read(CLEAN, date_format="%Y" + name)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (
            CLEAN.replace("1080", "about 1080"),
            "row 3, column 'visits': 'about 1080' is not a number",
        ),
        (CLEAN.replace("845", "#DIV/0!"), "row 2, column 'visits': '#DIV/0!'"),
        (CLEAN.replace("990", "1e999"), "row 4, column 'visits': '1e999'"),
        (CLEAN.replace("01-12", "01-32"), "row 2, column 'date': '2024-01-32' is not a date"),
        (CLEAN.replace("2024-01-12", "soon"), "row 2, column 'date': 'soon' is not a date"),
        ("when,tag\n2024-01-01 late,a\n" + "2024-01-02,a\n" * 3, "row 2, column 'when'"),
        (CLEAN.replace("2024-01-13", ""), "row 3, column 'date': the date is missing"),
        (CLEAN + "2024-01", "row 5, column 'date': '2024-01' is not a date"),
        (CLEAN.replace("1080", "1,080"), "row 3 has more cells than there are columns"),
        (CLEAN.replace("1080", '"1080'), "row 3: a quote"),
        (CLEAN.replace("1080", '"10"80'), "row 3 is too long or has a misplaced quote"),
        (CLEAN.replace("1080", "1.080"), "'1.080' may be 1.08 or 1080; set decimal"),
        (CLEAN.replace(",", ";").replace("1080", "1,080"), "may be 1080 or 1.08; set decimal"),
        ("d;v\n2024-01-01;1,5\n2024-01-02;2,5\n2024-01-03;3.5\n", "row 4, column 'v': '3.5' does"),
        ("date,visits\n2024-01-01,\n2024-01-02,\n2024-01-03,\n", "dates but no values"),
        ("date,visits\n", "no row holds dates or numbers"),
        ("a,b\n1,2\n3,4\n", "no column holds dates"),
        ("a,b,n\n2024-01-01,2024-01-02,1\n", "several columns hold dates"),
        ("year,day,n\n2024,1,5\n2024,2,6\n", "split over 'year' and 'day'"),
        (CLEAN + "\n" + CLEAN.replace("visits", "sales"), "row 6 starts a second table"),
        (
            "date,wait\n" + ROWS.replace("\n", " ms\n"),
            "'845 ms' is not a number; export it without",
        ),
        ("ds,tag,y\n2024-01-01,a,1\n\n2024-01-02,,1\n", "row 4, column 'tag': the series' name"),
        ("date,shop,sold\n" + "2024-01-01,1,5\n2024-01-01,2,6\n" * 2, "name the key_columns"),
        ("  \n", "empty"),
    ],
)
def test_a_fault_is_named_with_its_place(read, content, words):
    with pytest.raises(DataError) as refusal:
        read(content)
    assert words in str(refusal.value)


@pytest.mark.parametrize(("decimal", "value"), [(".", 1080), (",", 1.08)])
def test_an_option_settles_the_decimal_mark(read, decimal, value):
    assert read("date;v\n2024-01-01;1,080\n", decimal=decimal).items[0].y.tolist() == [value]


def test_a_fault_far_down_is_found(read):
    days = np.arange("2000-01-01", "2020-01-01", dtype="datetime64[D]")
    content = "date,v\n" + "".join(f"{day},1\n" for day in days)
    with pytest.raises(DataError, match="row 7306, column 'v': '1x'"):
        read(content[:-1] + "x\n")


@pytest.mark.parametrize(("name", "encoding"), [("Посетители", "cp1251"), ("訪問者数", "cp932")])
def test_another_code_page_is_read_when_named(read, name, encoding):
    content = f"date,{name}\n2024-01-13,1\n2024-01-14,2\n".encode(encoding)
    try:
        advice = read(content).report["notes"][0]
    except DataError as refusal:
        advice = str(refusal)
    assert "set encoding" in advice
    assert list(values(read(content, encoding=encoding))) == [name]
