"""Tables with a series in each row."""

import pytest

from core.errors import DataError
from tests.files.samples import counts, values

DATED = (
    "Cases\nsite,lat,1/12/24,1/13/24,1/14/24,1/15/24,Total\nn,1.5,1,2,3,4,10\ns,2.5,5,6,7,8,26\n"
)
TWELVE = list(range(5, 17))


def joined(cells):
    return ",".join(map(str, cells))


def test_dates_may_run_across_the_top(read):
    reading = read(DATED + "Total,,6,8,10,12,36\nSource\n")
    assert values(reading)["s"] == {f"2024-01-{12 + i}": 5 + i for i in range(4)}
    assert reading.report["unused_columns"] == ["lat", "Total"]
    assert reading.report["skipped_rows"] == [
        "row 1: Cases",
        "row 5: Total, 6, 8, 10, 12, 36",
        "row 6: Source",
    ]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (DATED.replace(",7,", ",x,"), "row 4, column 5: 'x' is not a number"),
        (DATED.replace("Total", "1/32/24"), "row 2, column 7: '1/32/24' is not a date"),
        (DATED.replace(",7,", ",7,000,"), "row 4 has more cells"),
    ],
)
def test_a_fault_is_placed_in_the_users_file(read, content, words):
    with pytest.raises(DataError, match=words):
        read(content)


def test_years_may_run_across_the_top(read):
    content = "Country,Code,2020,2021,2022,2023,\nChad,TCD,1,2,3,4,\nPeru,PER,5,6,7,8,\n"
    assert values(read(content))["Peru"] == {f"202{i}-01-01": 5 + i for i in range(4)}
    assert list(values(read(content, key_columns="Code"))) == ["TCD", "PER"]


@pytest.mark.parametrize(
    "months", ["Jan,Feb,Mar,Apr,May,Jun,Jul,Aug,Sep,Oct,Nov,Dec", joined(range(1, 13))]
)
def test_a_row_of_months_for_each_year_is_one_series(read, months):
    (series,) = read(f"Year,{months}\n2023,{joined(TWELVE)}\n2024,1,2{',' * 10}\n").items
    assert series.y.tolist() == [*TWELVE, 1, 2]
    assert series.stamps.labels()[11:] == ["2023-12-01", "2024-01-01", "2024-02-01"]


@pytest.mark.parametrize(
    ("header", "labels", "names"),
    [
        ("name," + joined(f"v{n}" for n in range(12)), "ab", ["a", "b"]),
        (joined(f"V{n}" for n in range(1, 14)), "ab", ["a", "b"]),
        ("," + joined(range(12)), "01", ["0", "1"]),
        ("label," + joined(range(12)), "77", ["7 (row 2)", "7 (row 3)"]),
        ("", "ab", ["a", "b"]),
    ],
)
def test_undated_rows_are_series_of_their_own_length(read, header, labels, names):
    content = f"{header}\n{labels[0]},{joined(TWELVE)}\n{labels[1]},{joined(TWELVE[:10])},,\n"
    assert counts(read(content)) == {names[0]: TWELVE, names[1]: TWELVE[:10]}


@pytest.mark.parametrize(("name", "time"), [("date", "2024-01-0"), ("", "2024-01-0"), ("x", "")])
def test_numbered_columns_beside_a_time_are_series(read, name, time):
    content = f"{name},v1,v2,v3,v4\n{time}1,5,6,7,8\n{time}2,5,6,7,8\n"
    assert list(counts(read(content))) == ["v1", "v2", "v3", "v4"]


def test_a_longer_row_may_come_late(read):
    content = "".join(f"s{n},{joined(TWELVE * (1 + n // 99))}\n" for n in range(100))
    assert counts(read(content))["s99"] == TWELVE * 2


def test_values_that_count_up_are_no_header(read):
    assert list(counts(read("x,a,b,c\n1,2,3,4\n2,7,1,8\n"))) == ["a", "b", "c"]


@pytest.mark.parametrize("header", ["", "Mon,Tue,Wed\n"])
def test_other_undated_rows_need_the_layout(read, header):
    content = header + "9,2,3\n4,7,6\n"
    with pytest.raises(DataError, match="layout=rows"):
        read(content)
    assert list(counts(read(content, layout="rows")).values()) == [[9, 2, 3], [4, 7, 6]]
