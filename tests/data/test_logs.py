"""A log becomes a row for each item."""

import numpy as np
import pandas as pd
import pytest

from clustune.data.columns.table import to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.logs.summary import Summary, learn_summary
from clustune.data.options import Options
from clustune.data.reading import read_sheet
from clustune.errors import STUDY, InputError, worded
from clustune.storage.bundles import read_bundle, write_bundle
from clustune.storage.field_types import check_type

DAY = pd.Timedelta(days=1)


def orders(seed=0, count=300, days=365):
    rng = np.random.default_rng(seed)
    order = rng.integers(count, size=2 * count)
    who = rng.integers(40, size=count)[order]
    when = pd.Timestamp("2024-01-01") + rng.integers(days, size=count)[order] * DAY
    return pd.DataFrame(
        {
            "Row ID": np.arange(len(order)),
            "InvoiceNo": 5000 + order,
            "customer": [f"C-{one:03}" for one in who],
            "ordered": when,
            "shipped": when + rng.integers(6, size=len(order)) * DAY,
            "region": np.array(["north", "south", "west"])[who % 3],
            "age": 20 + who,
            "aisle": rng.choice(["toys", "food", "tools"], len(order)),
            "product": [f"Blue box of size {one}" for one in rng.integers(400, size=len(order))],
            "sales": rng.lognormal(3, 1, len(order)).round(2),
            "discount": rng.choice([0, 0.1, 0.2], len(order)),
        }
    )


def summarised(log, per="customer", carried=(), **options):
    return learn_summary(as_sheet(log)[0], Options(**options), per, carried)


def items_of(log, per="customer", **options):
    return summarised(log, per, **options)[1].cells.set_index(per)


def notes_of(sheet):
    return "\n".join(worded(sheet.notes, STUDY))


def kinds_of(table):
    return {name: type(c.kind).__name__ for c in table.columns for name in c.kind.names}


def test_orders_agree_with_pandas():
    log = orders()
    each = log.assign(delay=(log.shipped - log.ordered) / DAY).groupby("customer")
    shares = pd.crosstab(log.customer, log.aisle, normalize="index")
    expected = {
        "number of lines": each.size(),
        "days since last ordered": (log.ordered.max() - each.ordered.max()) / DAY,
        "days from first to last ordered": (each.ordered.max() - each.ordered.min()) / DAY,
        "number of InvoiceNos": each.InvoiceNo.nunique(),
        "mean days to shipped": each.delay.mean(),
        "region": each.region.first(),
        "age": each.age.first(),
        **{f"share of {aisle} (aisle)": shares[aisle] for aisle in shares},
        "total sales": each.sales.sum(),
        "mean sales": each.sales.mean(),
        "mean discount": each.discount.mean(),
    }
    found = items_of(log)
    assert set(found) == set(expected)
    for name, values in expected.items():
        assert found[name].tolist() == pytest.approx(values.tolist()), name
    assert "left out 'Row ID', 'product'" in notes_of(summarised(log)[1])


@pytest.mark.parametrize("seed", range(4))
def test_neither_the_order_of_lines_nor_storing_changes_the_items(seed, tmp_path):
    rng, log = np.random.default_rng(seed), orders(seed, count=100)
    log["ordered"] += rng.integers(86_400, size=len(log)) * pd.Timedelta(seconds=1)
    log["shelf"] = rng.choice(list("abcdefghijklmnop"), len(log))
    log = log.mask(rng.random(log.shape) < 0.1)
    summary, items = summarised(log)
    shuffled = log.sample(frac=1, random_state=seed)
    assert summarised(shuffled)[1].cells.equals(items.cells)

    write_bundle(tmp_path / "summary.npz", summary.stored())
    stored = read_bundle(tmp_path / "summary.npz")
    assert "C-0" not in str(stored)
    check_type(summary := Summary.from_stored(stored), Summary)
    again, warnings = summary.apply(as_sheet(shuffled)[0], Options())
    assert again.cells.equals(items.cells)
    assert warnings == [f"left out {log.customer.isna().sum()} line(s) with no 'customer'"]


def test_no_summary_passes_for_an_id_a_weight_or_a_code():
    log = orders().rename(columns={"InvoiceNo": "order_id", "sales": "weight"})
    log.loc[log.customer == "C-000", "weight"] = 0
    log.loc[(log.customer == "C-000").idxmax(), "weight"] = 99_999
    summary, items = summarised(log, missing_codes={"weight": []})
    table = to_table(items, summary.options(Options()))
    assert list(kinds_of(table)) == summary.features == items.names[1:]
    assert table.id_columns == ["customer"]
    assert not table.odd
    assert kinds_of(to_table(items, Options(id=["customer"], ids="certain"))) == kinds_of(table)


@pytest.mark.parametrize("written", [str, pd.Timestamp.timestamp, lambda at: at.value // 10**6])
def test_the_usual_time_of_day_is_on_a_circle(written):
    times = ["01 23:00", "03 01:00", "02 09:00", "04 10:00", "05 11:00"]
    times = [written(pd.Timestamp(f"2024-05-{time}")) for time in times]
    summary, items = summarised(pd.DataFrame({"user": [*"aabbb"], "timestamp": times}), "user")
    assert items.cells["usual time of day"].tolist() == ["00:00", "10:00"]
    assert items.cells["days since last timestamp"].tolist() == [2.41667, 0]
    assert (
        kinds_of(to_table(items, summary.options(Options())))["usual time of day"] == "TimesOfDay"
    )


def test_a_bank_statement(tmp_path):
    (path := tmp_path / "bank.csv").write_text(
        "account;date;time;amount;opened;fee\n"
        "007;13/01/2024;08:00;1.200,50 €;01/02/2020;1,500\n"
        "007;14/01/2024;10:00;-200,25 €;01/02/2020;1,500\n"
        "12;01/02/2024;20:00;-30,00 €;03/04/2021;2,250\n"
        "12;02/02/2024;22:00;-10,00 €;;2,250\n"
        ";02/02/2024;22:00;-10,00 €;;\n",
        "utf-8",
    )
    items = learn_summary(*read_sheet(path, Options()), "Account", [])[1]
    found = items.cells.set_index("account")
    assert found.loc["007", "total positive amount"] == 1200.5
    assert found["mean negative amount"].to_dict() == {"12": 20, "007": 200.25}
    assert found.loc["007", "opened"] == pd.Timestamp("2020-02-01")
    assert found.loc["12", "fee"] == 2.25
    assert found.loc["12", "usual time of day (time)"] == "21:00"
    assert "left out 1 line(s) with no 'account'" in notes_of(items)


def test_other_kinds_of_column():
    rng = np.random.default_rng(0)
    log = pd.DataFrame(
        {
            "customer": rng.integers(30, size=300),
            "date": 20240101 + rng.integers(28, size=300),
            "wait": pd.to_timedelta(rng.integers(600, size=300), unit="s"),
            "weekday": rng.choice(["Mon", "Tue", "Fri"], 300),
            "tags": rng.choice(["a;b", "b;c", "c;a", "b;a"], 300),
            "lat": rng.uniform(40, 41, 300),
            "lon": rng.uniform(3, 4, 300),
            "returned": np.where(rng.random(300) < 0.03, "yes", "no"),
            "shelf": rng.choice(list("abcdefghijklmnop"), 300),
        }
    )
    summary, items = summarised(log)
    assert kinds_of(to_table(items, summary.options(Options()))) == {
        "number of lines": "Numbers",
        "days since last date": "Numbers",
        "days from first to last date": "Numbers",
        "total wait in seconds": "Numbers",
        "mean wait in seconds": "Numbers",
        "usual weekday": "Cycle",
        **{f"share of {tag} (tags)": "Numbers" for tag in "abc"},
        "lat": "Places",
        "lon": "Places",
        "share of yes (returned)": "Numbers",
        "usual shelf": "Categories",
    }


def test_only_the_item_column():
    items = items_of(pd.DataFrame({"customer": ["10", "9", "10", "100"]}))
    assert list(items["number of lines"].items()) == [("9", 1), ("10", 2), ("100", 1)]


def test_a_column_that_names_other_items_is_only_counted():
    log = orders()[["customer"]]
    log["payee"] = log.customer[::-1].to_numpy()
    log.loc[::2, "payee"] = "C-001"
    assert "C-0" not in str(summarised(log)[0].stored())


def test_shares_that_differ_by_chance_are_not_clustered_on():
    rng = np.random.default_rng(0)
    log = pd.DataFrame({"customer": rng.integers(500, size=5000)})
    log["paid by"] = rng.choice(["card", "cash"], 5000, p=[0.7, 0.3])
    log["aisle"] = np.where(rng.random(5000) < 0.2 + 0.3 * (log.customer % 2), "toys", "food")
    summary, items = summarised(log)
    assert summary.features == ["number of lines", "share of toys (aisle)"]
    assert "left out 'paid by'" in notes_of(items) and "share of cash (paid by)" in items.names
    assert "share of cash (paid by)" in summarised(log, features=["paid by"])[0].features


def test_a_customer_who_moved_keeps_one_region():
    log = orders()
    before = items_of(log).region
    log.loc[0, "region"] = "east"
    assert items_of(log).region.equals(before)


def test_options_apply_to_the_log():
    log = orders()
    found = items_of(log, features=["sales", "discount"], categories=["discount"])
    assert len(found.filter(like="share of").columns) == 3
    assert not {"age", "days since last ordered"} & set(found)
    assert "total sales" not in items_of(log, drop=["Sales"])
    found = items_of(log, missing_codes={"discount": [0]})
    assert found["mean discount"].min() >= 0.1
    assert items_of(log, text=["product"])["product"].str.count("Blue").min() > 1


def test_carried_columns_keep_their_headings_and_may_be_absent_later():
    log, carried = orders(), ["sales", "aisle", "region"]
    summary, items = summarised(log, carried=carried)
    assert items.names[-3:] == carried
    assert not set(carried) & {*summary.features, *summary.needed}
    assert items.cells.sales.tolist() == pytest.approx(
        log.groupby("customer").sales.mean().tolist()
    )
    assert "'sales' is each item's mean over its lines" in notes_of(items)
    later = summary.apply(as_sheet(log.drop(columns=carried))[0], Options())[0]
    assert later.names == items.names[:-3]


def test_a_carried_column_may_be_a_total_or_a_share_of_yes():
    log = orders().assign(returned=lambda log: np.where(log.discount > 0, "Yes", "No"))
    summary, items = summarised(log, carried=["Total sales", "returned"])
    totals = log.assign(yes=log.returned == "Yes").groupby("customer")
    assert items.cells["total sales"].tolist() == pytest.approx(totals.sales.sum().tolist())
    assert items.cells.returned.tolist() == pytest.approx(totals.yes.mean().tolist())
    assert not [name for name in (*summary.features, *summary.needed) if "sales" in name]
    with pytest.raises(InputError, match=r"'aisle' holds .* no total"):
        summarised(log, carried=["total aisle"])


@pytest.mark.parametrize("dropped", [[], ["ordered", "shipped"]])
def test_a_shorter_log_is_warned_of(dropped):
    summary, items = summarised(orders(), drop=dropped)
    assert not summary.apply(as_sheet(orders(1))[0], Options())[1]
    for month in (orders(1, count=25, days=30), orders(1)[:1]):
        later, [warning] = summary.apply(as_sheet(month)[0], Options())
        assert later.names == items.names
        assert "'total sales' too low" in warning
        assert "mean sales" not in warning
    with pytest.raises(InputError, match="lacks 'sales'"):
        summary.apply(as_sheet(month.drop(columns="sales"))[0], Options())


@pytest.mark.parametrize(
    ("per", "said"),
    [
        ("custmer", "did you mean 'customer'"),
        ("Row ID", "nothing to summarise; name a column that repeats"),
        ("shop", "only one item"),
        ("empty", "is empty"),
    ],
)
def test_bad_items_are_refused(per, said):
    with pytest.raises(InputError, match=said):
        summarised(orders().assign(shop="A", empty=None), per)
