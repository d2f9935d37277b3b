"""Dates as people save them, against the days that were written."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from small_tables import later, notes_of, only_column, table_of

from clustune.errors import InputError

EPOCH = datetime.datetime(1970, 1, 1)
FORMS = {
    "8/31/16": lambda t: f"{t.month}/{t.day}/{t:%y}",
    "31/08/16": lambda t: f"{t:%d/%m/%y}",
    "31.8.2016": lambda t: f"{t.day}.{t.month}.{t.year}",
    "31-Aug-16": lambda t: f"{t:%d-%b-%y}",
    "long and short months": lambda t: f"{t:%d %B %Y}" if t.day % 2 else f"{t:%d %b %Y}",
    "August 31st, 2016": lambda t: f"{t:%A, %B} {t.day}{'st' if t.day == 31 else 'th'}, {t.year}",
    "padded or not": lambda t: f"{t:%m/%d/%Y}" if t.day % 2 else f"{t.month}/{t.day}/{t:%y}",
    "2016年8月31日": lambda t: f"{t.year}年{t.month}月{t.day}日",
    "31AUG2016": lambda t: f"{t:%d%b%Y}".upper(),
}
WITH_TIMES = {
    "8/31/16 4:05 PM": lambda t: f"{t.month}/{t.day}/{t:%y} {t.hour % 12 or 12}:{t:%M %p}",
    "31 Aug 2016 - 16:05": lambda t: f"{t:%d %b %Y - %H:%M}",
    "SAS": lambda t: f"{t:%d%b%Y:%H:%M:%S}",
    "Twitter": lambda t: f"{t + datetime.timedelta(hours=2):%a %b %d %H:%M:%S +0200 %Y}",
    "ISO with a zone": lambda t: f"{t:%Y-%m-%d %H:%M} UTC",
}
PROOF = datetime.datetime(2016, 8, 31)
MOMENTS = st.lists(
    st.datetimes(datetime.datetime(1985, 1, 1), datetime.datetime(2024, 12, 31)), min_size=2
).map(lambda times: [PROOF, *(t.replace(second=0, microsecond=0) for t in times)])


def days(times):
    return [(time - EPOCH) / datetime.timedelta(days=1) for time in times]


@given(MOMENTS, st.sampled_from([*FORMS, *WITH_TIMES]))
def test_any_form_gives_the_days_that_were_written(times, name):
    times = times if name in WITH_TIMES else [t.replace(hour=0, minute=0) for t in times]
    column = only_column([*map((FORMS | WITH_TIMES)[name], times)])
    np.testing.assert_allclose(column.values[:, 0], days(times), rtol=1e-12)


def test_years_of_two_digits_stay_side_by_side():
    born = only_column(["3/14/45", "7/30/68", "1/15/69", "12/25/99", "5/20/04"])
    years = [born.kind.written(day, 0)[:4] for day in born.values[:, 0]]
    assert years == ["1945", "1968", "1969", "1999", "2004"]
    assert born.kind.written(later(born.kind, {"c": ["1/1/06"]})[0, 0], 0) == "2006-01-01"


def shown(table):
    return [column.kind.written(column.values[0, 0], 0) for column in table.columns]


def test_what_settles_day_and_month():
    doubtful = ["01/02/2024", "03/04/2024", "05/06/2024"]
    with pytest.raises(InputError, match=r"row 0: '01/02/2024'.*dates: .day-first.*month-first"):
        table_of({"a": doubtful})
    assert shown(table_of({"a": doubtful}, dates="day-first")) == ["2024-02-01"]
    assert shown(table_of({"a": doubtful}, dates="month-first")) == ["2024-01-02"]
    proven = ["01/05/2024", "01/31/2024", "01/02/2024"]
    assert shown(table_of({"a": doubtful, "b": proven})) == ["2024-01-02", "2024-01-05"]
    assert shown(table_of({"b": proven}, dates="day-first")) == ["2024-01-05"]
    assert shown(table_of({"a": [cell.replace("/", ".") for cell in doubtful]})) == ["2024-02-01"]
    monthly = ["2/1/2023", "3/1/2023", "2/1/2024"]
    assert shown(table_of({"a": monthly})) == ["2023-02-01"]


def test_a_later_table_has_the_first_ones_order_unless_it_proves_another():
    def first_of(kind, cells, **options):
        return kind.written(later(kind, {"c": cells}, **options)[0, 0], 0)

    american = only_column(["8/31/16", "9/1/16", "9/2/16"]).kind
    assert first_of(american, ["1/2/17"]) == "2017-01-02"
    assert first_of(american, ["1/2/17", "13/2/17"]) == "2017-02-01"
    assert first_of(american, ["1/2/17"], dates="day-first") == "2017-02-01"
    with pytest.raises(InputError, match="day or with the month"):
        first_of(only_column(["2016-08-31", "2016-09-01"]).kind, ["1/2/17"])


@pytest.mark.parametrize("stand_in", ["1900-01-01", "1899-12-30", "1970-01-01", "9999-12-31"])
def test_a_date_that_stands_for_none_is_missing(stand_in):
    born = pd.Timestamp("1950-01-02") + pd.to_timedelta(np.arange(100) * 151, "D")
    table = table_of({"born": [*born.strftime("%Y-%m-%d"), *[stand_in] * 70]})
    [column] = table.columns
    assert np.isnan(column.values[:, 0]).tolist() == [False] * 100 + [True] * 70
    assert f"took '{stand_in}' for missing (70 cells)" in notes_of(table)[0]
    assert np.isnan(later(column.kind, {"born": [stand_in] * 9})).all()


@pytest.mark.parametrize(("start", "step"), [("1970-01-01", "MS"), ("1900-01-01", "10YS")])
def test_a_series_may_start_on_such_a_date(start, step):
    assert not np.isnan(only_column(pd.date_range(start, periods=12, freq=step)).values).any()
