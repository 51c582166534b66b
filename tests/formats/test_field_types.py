from datetime import date

import pytest

from explorer.formats.field_types import type_column

JANUARY_2, FEBRUARY_1 = date(2024, 1, 2), date(2024, 2, 1)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1990", " 7 ", "NA", None], [1990, 7, None, None]),
        (["1,234.5", "−2"], [1234.5, -2]),
        (["1.234,5", "0,25"], [1234.5, 0.25]),
        (["01234", "56789"], ["01234", "56789"]),
        (["1234567890123456789"], ["1234567890123456789"]),
        (["NA", "ZA"], ["NA", "ZA"]),
        (["2024-01-02T10:00:00Z", "2 Jan 2024", JANUARY_2], [JANUARY_2] * 3),
        (["01/02/2024", "13/02/2024"], [FEBRUARY_1, date(2024, 2, 13)]),
        (["01.02.2024"], [FEBRUARY_1]),
        ([["1", "2"], None, "3"], [[1, 2], [], [3]]),
    ],
)
def test_types_are_found(cells, values):
    typed = type_column(cells)
    assert (typed.values.to_pylist(), typed.note) == (values, "")


@pytest.mark.parametrize(
    ("cells", "kind", "values", "note"),
    [
        (["01/02/2024"], "", ["01/02/2024"], "the day or the month"),
        (["1.234"], "", [1.234], "decimal point"),
        (["1", "2", "about 3"], "", ["1", "2", "about 3"], "“about 3” is not a number"),
        (["1", "NA"], "text", ["1", "NA"], ""),
        (["007", "x", "x", "n/a"], "number", [7, None, None, None], "2 values left missing"),
        (["1,5", "x"], "number", [1.5, None], "such as “x”"),
        (["x"], "date", [None], "1 value left missing"),
        (["01/02/2024"], "date", [FEBRUARY_1], "read as 2024-02-01"),
        (["01/02/2024", "45293"], "date-day-first", [FEBRUARY_1, JANUARY_2], ""),
        (["01.02.2024", "13/02/2024"], "date-month-first", [JANUARY_2, None], "“13/02/2024”"),
    ],
)
def test_forced_types_and_notes(cells, kind, values, note):
    typed = type_column(cells, kind)
    assert typed.values.to_pylist() == values
    assert note in typed.note
    assert bool(typed.note) == bool(note)


@pytest.mark.parametrize(("kind", "value"), [("", 5), ("number", 5), ("text", "5")])
def test_missing_value_codes_apply_to_every_kind(kind, value):
    typed = type_column(["5", -99.0, "Refused"], kind, ["-99", "refused"])
    assert (typed.values.to_pylist(), typed.note) == ([value, None, None], "")


@pytest.mark.parametrize(
    "pair",
    [
        ("3.1", "3.10"),
        ("3,1", "3,10"),
        ("1.234,5", "1234,50"),
        ("1E3", "10E2"),
        ("1E3", "1000"),
        ("0E1", "0E2"),
        ("1e-999", "0"),
        ("0.1", "0.10000000000000001"),
        ("1", "1.00000000000000000000000000000000001"),
        ("9,007,199,254,740,992", "9,007,199,254,740,993"),
    ],
)
def test_values_that_would_be_one_number_stay_text_until_the_type_is_set(pair):
    cells = [pair[0], "7", pair[1]]
    typed = type_column(cells)
    assert typed.values.to_pylist() == cells
    assert f"“{pair[0]}” and “{pair[1]}”" in typed.note
    assert "set its type to number" in typed.note
    assert type_column([cells]).values.to_pylist() == [cells]
    first, seven, second = type_column(cells, "number").values.to_pylist()
    assert (first, seven) == (second, 7)


@pytest.mark.parametrize(
    ("cells", "number"),
    [
        (["2", "2.0", "2.00", "+2", "２", 2, 2.0], 2),
        (["1,000", "1000", "1 000", "1'000.0"], 1000),
        (["1.000,5", "1000,5"], 1000.5),
        (["-.5", "−0.5"], -0.5),
        (["0", "-0", "0,0"], 0),
        (["1e3", "1E+03", "1.0e3"], 1000),
        (["3.10", "3.10"], 3.1),
    ],
)
def test_harmless_spellings_are_one_number(cells, number):
    typed = type_column(cells)
    assert (typed.values.to_pylist(), typed.note) == ([number] * len(cells), "")


@pytest.mark.parametrize(
    "day",
    [
        *("17-02-2015", "17.2.2015", "17. 2. 2015.", "2/17/2015", "2015-02-17", "2015. 2. 17."),
        *("2015年2月17日", "17-Feb-2015", "17/Feb/2015", "Tuesday, February 17th, 2015"),
        *("Tue, 17 Feb 2015", "17th of February 2015", "2015 Feb 17"),
    ],
)
def test_a_day_is_read_with_any_time(day):
    times = ["", " 14.51", " 9.05.03", ", 14:51", " 2.51\u202fPM", " 14h51", " at 2 p.m."]
    times += [" klo 14.51", " 14.51 Uhr", " - 14:51", "\xa014:51:03 -0800", " 14.51.03,250+01:00"]
    values, note = type_column([day + time for time in times])
    assert (values.to_pylist(), note) == ([date(2015, 2, 17)] * len(times), "")


def test_a_year_may_follow_the_time():
    cells = ["Tue Feb 17 14:51:00 +0000 2015", "Tue Feb 17 14:51:00 2015"]
    assert type_column(cells).values.to_pylist() == [date(2015, 2, 17)] * 2


@pytest.mark.parametrize(
    "cell", ["17.02.2015 18.02.2015", "17.02.2015 - 18.02.15", "17-02-2015 99.95", "1.2.10"]
)
def test_what_only_looks_like_a_date_stays_text(cell):
    values, note = type_column([cell])
    assert (values.to_pylist(), note) == ([cell], "")


@pytest.mark.parametrize("cell", ["2/17/15 14:51", "17-02-15 14.51", "17-Feb-15"])
def test_a_short_year_is_read_only_when_asked_and_says_how(cell):
    values, note = type_column([cell])
    assert values.to_pylist() == [cell]
    assert "Set its type" in note
    values, note = type_column([cell], "date")
    assert values.to_pylist() == [date(2015, 2, 17)]
    assert "read as 2015-02-17" in note
