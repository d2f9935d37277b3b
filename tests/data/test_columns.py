"""Each kind of column: what it is read as, what it is not, and the same again in later tables."""

import datetime
import json

import numpy as np
import pandas as pd
import pytest
import sklearn
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import haversine_distances
from small_tables import kind_of, later, table_of
from small_tables import only_column as column

from clustune import TunedClustering, load, read_dataset
from clustune.data.columns.tokens import tokens
from clustune.errors import STUDY, InputError, worded

NAN = np.nan


def assert_values(found, expected):
    np.testing.assert_allclose(np.ravel(found), np.ravel(expected), rtol=1e-12)


@pytest.fixture
def study(tmp_path):
    def read(columns, **options):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index=False)
        return read_dataset(tmp_path / "data.csv", **options)

    return read


@pytest.mark.parametrize(
    "text, expected",
    [
        ("足球比赛。GPU很快", "足球 球比 比赛 gpu 很快"),
        ("猫がサーバ", "猫が がサ サー ーバ"),
        ("กินข้าว", "กิน นข้ ข้า าว"),
        ("रोटी दाल, खिलाड़ी।", "रोटी दाल खिलाड़ी"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("학교에서 밥", "학교 교에 에서 밥"),
        ("كَتَبَ الولد", "كتب الولد"),
    ],
)
def test_tokens(text, expected):
    assert tokens(text) == expected.split()


@pytest.mark.parametrize("text", ["Don't a_b 3 42 e-mail", "Ça va, señor Müller? Привет мир"])
def test_spaced_scripts_have_scikit_learns_tokens(text):
    assert tokens(text) == CountVectorizer().build_analyzer()(text)


@pytest.mark.parametrize(
    "form, kind",
    [
        ("今天的比赛非常精彩{}", "Prose"),
        ("วันนี้อากาศดีมากเลยครับผม{}", "Prose"),
        ("王小{}", "Categories"),
    ],
)
def test_prose_without_spaces(form, kind):
    table = table_of(
        {"x": np.arange(30) / 7, "c": [form.format(chr(0x4E00 + n)) for n in range(30)]}
    )
    assert type(table.columns[1].kind).__name__ == kind


VECTORS = np.random.default_rng(0).normal(size=(12, 20)).round(3)
WRITERS = {
    "list": list,
    "array": np.array,
    "tuple": tuple,
    "json": lambda v: json.dumps(v.tolist()),
    "printed": str,
    "repr": lambda v: repr(v.astype("f4")),
    "scalars": lambda v: str(list(v)),
    "printed tuple": lambda v: str(tuple(v.tolist())),
    "postgres": lambda v: "{" + ",".join(map(str, v)) + "}",
}


@pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)
def test_vectors(write):
    found = column([None, *map(write, VECTORS)])
    assert_values(found.values, np.vstack([np.full(20, NAN), VECTORS]))
    assert_values(later(found.kind, {"c": [VECTORS[0].tolist()]}), VECTORS[0])


def test_vectors_in_a_study(study):
    assert_values(study({"v": list(map(str, VECTORS))}).X, VECTORS)


def test_a_study_refuses_vectors_that_cannot_be_read(study):
    with pytest.raises(InputError, match=r"'c', row 2.*cut short"):
        study({"c": [str(np.arange(2000) / 3 + n) for n in range(5)]})
    with pytest.raises(InputError, match=r"row 4: '\[1, 2, 3\]' is not a list of 2 numbers"):
        study({"c": ["[1.5, 2]", "[3, 4]", "[1, 2, 3]"]})


ANSWERS = [["Jazz", "Rock"], ["Rock"], [], ["Jazz", "Rock", "Soul"], ["Soul"], ["Jazz"]] * 2
TICKED = [[option in answer for option in ("Jazz", "Rock", "Soul")] for answer in ANSWERS]
JOINERS = [";".join, ", ".join, "|".join, str, json.dumps, list, set, lambda a: str(np.array(a))]


@pytest.mark.parametrize("first", JOINERS)
def test_multi_select(first):
    found = column([*map(first, ANSWERS)])
    assert found.kind.headings == ["c: Jazz", "c: Rock", "c: Soul"]
    assert_values(found.values, TICKED)
    for second in JOINERS:
        assert_values(later(found.kind, {"c": [second(["Soul", "New", "Jazz"])]}), [1, 0, 1])


@pytest.mark.parametrize(
    "options", [["Cats, dogs", "Fish", "Birds"], ["1", "2", "3"], ["<1h", "1-2h", "3h+"]]
)
def test_options_of_any_form(options):
    found = column([";".join(np.array(options)[row]) for row in TICKED])
    assert found.kind.options == sorted(options)


@pytest.mark.parametrize(
    "cells",
    [
        [f"{a}, {b}" for a in ("Smith", "Jones", "James") for b in ("John", "Mary", "James")],
        ["Austin, TX", "Dallas, TX", "Reno, NV", "Elko, NV", "TX"],
        ["Yes, often", "Yes, seldom", "No", "No, never", "Yes"],
        ["Home|Kitchen", "Home|Garden", "Home", "Toys|Dolls", "Toys"],
        ["none", "<1l", ">1l"],
        ["18-24", "25-34", "65+"],
        ["0", "1", "2", "3+"],
        ["< 1 year", "1 year", "2 years", "10+ years"],
        ["$10,000-$19,999", "$20,000 to $29,999", "Under $10,000"],
        ["(0, 10]", "(10, 20]", "(20, 30]"],
        ["2K", "4K", "8K"],
        ["2D", "3D", "4D"],
        ["12A", "12B", "3B", "14C"],
        ["1", "2", "3", "3b", "4"],
        ["1a", "1b", "2a", "2b", "3"],
        ["7F", "12H", "9S"],
        ["330 ml", "1.5 L", "500 ml"],
        ["2012PASS", "2013PASS", "2014PASS", "2012FAIL"],
        ["2012PASS", "2013PASS", "2014PASS"],
        ["500GB HDD", "256GB SSD", "128GB SSD", "512GB SSD", "1TB HDD"],
        ["16-Aug", "3-Sep", "4-Oct"],
        ["May", "June", "Mary"],
        ["[deleted]", "(none)", "[removed]"],
    ],
)
def test_categories_that_resemble_other_kinds(cells):
    assert kind_of(cells * 4) == "Categories"


def test_prose_with_commas_is_no_multi_select():
    assert (
        kind_of([f"Well, order {n} came late, sadly, and box {n} broke" for n in range(30)])
        == "Prose"
    )


@pytest.mark.parametrize(
    "cells, seconds",
    [
        (["12:03:40", "25:00:01", None], [43420, 90001, NAN]),
        (["3:45", "59:01.5", "1:00:00"], [225, 3541.5, 3600]),
        (["1h 20m", "45m", "2 hours and 5 seconds", "1.5h"], [4800, 2700, 7205, 5400]),
        (["3 days 04:00:00", "1 day, 0:00:01", "-1 days +23:00:00"], [273600, 86401, -3600]),
        (["PT1H30M", "P2DT0.5S", "P1W"], [5400, 172800.5, 604800]),
        (["90 min", "5 min", "0"], [5400, 300, 0]),
        (["00:35.5", "01:02.3", "59.8"], [35.5, 62.3, 59.8]),
        (pd.to_timedelta([90, None, 5], "s"), [90, NAN, 5]),
    ],
)
def test_durations(cells, seconds):
    found = column(cells)
    assert_values(found.values, seconds)
    assert_values(later(found.kind, {"c": pd.to_timedelta([61], "s")}), [61])
    assert_values(later(found.kind, {"c": ["0:01:01"]}), [61])
    assert found.kind.written(4805, 3) == "1 h 20 min"


def test_a_heading_tells_a_clock_from_a_duration():
    cells = ["07:30", "23:15", "00:45"]
    assert_values(column(cells, "arrival").values, [7.5, 23.25, 0.75])
    assert_values(column(cells, "lap_time").values, [450, 1395, 45])
    assert_values(column(cells, "hours_slept").values, [27000, 83700, 2700])
    for same in (["7:30 AM", "11:15 pm", "12:45 a.m."], map(datetime.time.fromisoformat, cells)):
        assert_values(column(list(same)).values, [7.5, 23.25, 0.75])


@pytest.mark.parametrize(
    "cells, values, written",
    [
        (["$20.5K", "$1.2M", "-$900", "($3k)", None], [20500, 1.2e6, -900, -3000, NAN], "$5"),
        (["1.2M", "300k", "950"], [1.2e6, 3e5, 950], "5"),
        (["€3bn", "€5m", "2 EUR"], [3e9, 5e6, 2], "€5"),
        (["USD 5", "USD 1,200.50", "$3"], [5, 1200.5, 3], "$5"),
        (["5 kg", "7.5kg", "0"], [5, 7.5, 0], "5 kg"),
        (["1,5 m", "2 m", "3,25 m"], [1.5, 2, 3.25], "5 m"),
        (["5mm", "6mm", "7mm"], [5, 6, 7], "5 mm"),
        (["-3 °C", "20 °C", "5°C"], [-3, 20, 5], "5 °C"),
        (["1 pill", "2 pills", "3 pills"], [1, 2, 3], "5 pills"),
        (["36 months", "60 months", "36 months"], [36, 60, 36], "5 months"),
        (["330 ml", "1.5 L", "500 ml", "75cl"], [330, 1500, 500, 750], "5 ml"),
        (["5 kg", "6 kg", "10 lbs"], [5, 6, 4.5359237], "5 kg"),
        (["5 MB", "6 MB", "7 GB"], [5, 6, 7000], "5 MB"),
    ],
)
def test_amounts(cells, values, written):
    found = column(cells)
    assert_values(found.values, values)
    assert found.kind.written(5, 3) == written
    assert_values(later(found.kind, {"c": [7.5]}), [7.5])
    assert_values(later(found.kind, {"c": cells[:1]}), values[:1])


@pytest.mark.parametrize(
    "cells", [["$5", "$6", "€7"], ["$5K", "$6K", "£7K"], ["5 kg", "6 kg", "7 m"]]
)
def test_a_study_refuses_units_that_cannot_be_converted(study, cells):
    with pytest.raises(InputError, match=f"row 4: '{cells[2]}' is not in the unit of the others"):
        study({"c": cells})


@pytest.mark.parametrize(
    "names",
    [
        ("lat", "lng"),
        ("Latitude", "Longitude"),
        ("pickupLat", "pickupLon"),
        ("y_lat_1", "y_long_1"),
    ],
)
def test_places_are_as_far_apart_as_on_the_globe(names):
    degrees = np.random.default_rng(0).uniform([-90, -180], [90, 180], (20, 2))
    [found] = table_of(pd.DataFrame(degrees, columns=names).iloc[:, ::-1]).columns
    points = found.kind.encode(found.values)
    chords = 2 * 6371 * np.sin(haversine_distances(np.radians(degrees)) / 2)
    np.testing.assert_allclose(np.linalg.norm(points[:, None] - points, axis=2), chords, atol=1e-6)


def test_which_columns_pair_up_as_places():
    names = ["from_lat", "to_lat", "to_lon", "from_lon", "flat", "long", "lat_m", "lon_m"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9, 8)), columns=names)
    kinds = [c.kind.names for c in table_of(frame.assign(lat_m=frame.lat_m * 1e5)).columns]
    assert kinds == [["from_lat", "from_lon"], ["to_lat", "to_lon"], names[4:]]


@pytest.mark.parametrize(
    "name, cells",
    [
        ("hour", range(24)),
        ("PickupHour", range(1, 25)),
        ("day_of_week", range(7)),
        ("birth month", range(1, 13)),
        ("c", ["Mon", "Tues", "Wed", "Thu", "friday", "SAT", "Sun"]),
        ("c", [datetime.date(2020, month, 1).strftime("%b") for month in range(1, 13)]),
    ],
)
def test_the_last_of_a_cycle_is_next_to_the_first(name, cells):
    found = column(list(cells) * 2, name)
    points = found.kind.encode(found.values)
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    np.testing.assert_allclose(steps, 2 * np.sin(np.pi / len(cells)))


@pytest.mark.parametrize(
    "name",
    ["hours_worked", "months_employed", "visits_per_month", "hour_rate", "orders_last_month"],
)
def test_amounts_of_time_are_no_cycle(name):
    assert kind_of([1, 5, 12, 3] if "month" in name else [1, 5, 23, 3], name) == "Numbers"


def test_cycles_in_later_tables():
    kind = column([1, 5, 12, 3], "month").kind
    assert_values(later(kind, {"month": ["December", "3", None]}), [12, 3, NAN])
    with pytest.raises(InputError, match="'13' is not one of the months"):
        later(kind, {"month": [13] * 5})


def test_a_study_keeps_hours_places_and_names(study):
    columns = {"hour": [23, 0, 5], "lat": [1.5, 2, 3], "lon": [4, 5, 6], "d": ["Mon", "Tue", "Wed"]}
    assert study(columns).X[0].tolist() == [23, 1.5, 4, 1, 0, 0]


@pytest.mark.parametrize("code", [-999, -9999, 9999, 99999, -999.9])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_codes_for_missing_values(code, dtype):
    X = np.random.default_rng(0).normal(50, 5, (40, 2)).astype(dtype)
    X[3, 1] = code
    given = X.copy()
    table = table_of(X)
    assert np.argwhere(np.isnan(table.columns[0].values)).tolist() == [[3, 1]]
    assert worded(table.notes, STUDY) == [
        f"in '1', took '{code}' for missing (1 cell); "
        'set missing_codes: {"1": []} if it is a real value'
    ]
    assert_values(later(table.columns[0].kind, np.array([[code, 50]], dtype)), [NAN, 50])
    assert np.array_equal(X, given)


@pytest.mark.parametrize(
    "cells",
    [[199, 499, 899, 999], [0, 999] * 5, [-999, -700, 300, 900], [0, 1, 3, 99], [9, 99, 999]],
)
def test_nines_that_are_real(cells):
    assert_values(column(cells).values, cells)


def test_a_studys_codes_follow_its_policy(study, tmp_path):
    columns = {"x": [1.5, 2.5, -999, 4.5]}
    with pytest.raises(InputError, match=r"'x', row 4: the value is missing.*-999"):
        study(columns)
    assert_values(study(columns, missing="impute").X, [1.5, 2.5, 2.5, 4.5])
    (tmp_path / "a.arff").write_text("@relation r\n@attribute x real\n@data\n1.5\n2.5\n-999\n")
    assert_values(read_dataset(tmp_path / "a.arff").X, [1.5, 2.5, -999])


@pytest.mark.parametrize(
    "name, cells, kind",
    [
        ("zip", [10001, 94110, 60601], "Codes"),
        ("Postal Code", [10001.0, NAN, 94110, 60601], "Codes"),
        ("phone", ["+1 555 010 1234", "5550105678", "555-010-9999"], "Codes"),
        ("c", ["02134", "10001", "00501"], "Codes"),
        ("c", ["01", "07", "31"], "Numbers"),
        ("mobile", [3, 0, 12], "Numbers"),
        ("income_by_zip", [10001, 94110, 60601], "Numbers"),
    ],
)
def test_codes(name, cells, kind):
    assert kind_of(cells * 3, name) == kind


def test_a_study_leaves_out_codes_that_seldom_repeat(study):
    data = study({"x": np.arange(20) / 3, "zip": np.arange(20) * 7 + 10001})
    assert data.X.shape == (20, 1)
    assert any("left out 'zip'" in note for note in data.notes)


def test_a_model_of_every_kind_is_stored_and_worded(tmp_path):
    random, group = np.random.default_rng(0), np.arange(120) % 2

    def around(one, other, spread):
        return random.normal(np.where(group, one, other), spread)

    frame = pd.DataFrame(
        {
            "pay": [f"${value:.1f}K" for value in around(20, 90, 2)],
            "took": pd.to_timedelta(around(600, 9000, 60).round(), "s"),
            "hour": around(24, 12, 1).round() % 24,
            "at": [f"{hour:.0f}:30" for hour in around(20, 6, 1)],
            "lat": around(-17, 40, 1),
            "lon": (around(180, 0, 1) + 180) % 360 - 180,
            "likes": [
                ";".join(random.choice([*"abc"] if g else [*"def"], 2, False)) for g in group
            ],
            "v": [str([value, -value]) for value in around(0, 9, 1).tolist()],
            "x": np.append(around(0, 9, 1)[1:], -999),
            "zip": np.where(group, "02134", random.choice(["10001", "94110"], 120)),
            "said": [
                f"{'足球比赛球队教练' if g else '银行股票利率投资'}{n}" for n, g in enumerate(group)
            ],
            "self": [f"link{n}" for n in range(120)],
        }
    )
    with sklearn.config_context(sparse_interface="sparray"):
        fitted = TunedClustering(n_clusters=2, random_state=0, n_jobs=1).fit(frame)
    assert adjusted_rand_score(group, fitted.labels_) == 1
    assert (fitted.predict(frame) == fitted.labels_).all()
    fitted.save(tmp_path / "model.npz")
    loaded = load(tmp_path / "model.npz")
    assert (loaded.predict(frame) == fitted.labels_).all()
    assert list(loaded.describe().traits) == list(fitted.describe().traits)


@pytest.mark.parametrize(
    "columns, trait",
    [
        ({"hour": [23, 0, 1, 8, 12, 15]}, "hour 23:00 to 01:59"),
        ({"d": ["Sat", "Sun", "Sun", "Mon", "Wed", "Fri"]}, "d Saturday to Sunday"),
        (
            {"lat": [-17, -17, -17, 5, 9, 40], "lon": [181, 181, 181, 0, 9, 70]},
            "lat + lon within 0 km of 17.000°S 179.000°W",
        ),
    ],
)
def test_traits_of_circles_and_places(columns, trait):
    [found] = table_of(columns).columns
    contrast, inside = found.kind.contrast(found.values, False), np.arange(6) < 3
    best = (contrast.scores.T @ np.where(inside, 1, -1)).argmax()
    assert contrast.word(best, inside, 1).sentence == f"100% have {trait}, against 0% of the rest"
