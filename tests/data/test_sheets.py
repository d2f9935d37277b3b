"""What `read_sheet` makes of ordinary files, before their columns have kinds."""

import gzip
import json
import zipfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
from openpyxl import Workbook
from openpyxl.styles import Font
from pyarrow import feather

from clustune import TunedClustering, read_dataset
from clustune.core import size
from clustune.data.formats import excel, text_files
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.data.reading import read_sheet
from clustune.errors import InputError

RNG = np.random.default_rng(0)
TABLE = pd.DataFrame(
    {
        "town": [f"Town {letter}" for letter in "ABCDEFGHIJKL"],
        "area": RNG.uniform(10, 90, 12).round(2),
        "people": RNG.integers(100, 999, 12),
        "coast": ["yes", "no"] * 6,
    }
)
CSV = TABLE.to_csv(index=False)
HEADER, *LINES = CSV.splitlines(keepends=True)
CELLS = [line.strip().split(",") for line in LINES]


@pytest.fixture
def sheet(tmp_path):
    def read(text=None, name="data.csv", **options):
        if text is not None:
            (tmp_path / name).write_text(text, "utf-8")
        return read_sheet(tmp_path / name, Options(**options))[0]

    return read


def rows(sheet):
    return sheet.cells.to_numpy().tolist()


@pytest.mark.parametrize("count", range(1, 9))
def test_a_sas_transport_file_with_padded_text_has_every_row(tmp_path, sheet, count):
    frame = pd.DataFrame({"x": np.arange(count) / 2, "name": ["n" * 24] + ["a"] * (count - 1)})
    pyreadstat.write_xport(frame, tmp_path / "x.xpt", file_format_version=5)
    (tmp_path / "x.xpt.gz").write_bytes(gzip.compress((tmp_path / "x.xpt").read_bytes()))
    for name in ("x.xpt", "x.xpt.gz"):
        assert rows(sheet(name=name)) == frame.to_numpy().tolist()


@pytest.mark.parametrize(
    "labels",
    [
        {1: "not at all", 9: "fully"},
        {9: "9 or more"},
        {1: "low", 2: "low", 3: "high", 9: "refused"},
        {1: "one", 2: "two", 3: "three", 4: "unused", 9: "nine"},
    ],
)
def test_stata_codes_are_categories_only_if_each_has_its_own_label(tmp_path, sheet, labels):
    frame = pd.DataFrame({"trust": [3, 1, 9, 2, np.nan, 1]})
    frame.to_stata(path := tmp_path / "x.dta", write_index=False, value_labels={"trust": labels})
    expected = pd.read_stata(path, convert_categoricals=4 in labels)
    pd.testing.assert_frame_equal(sheet(name="x.dta").cells.reset_index(drop=True), expected)


def test_a_repeated_heading_is_named_as_pandas_names_it(tmp_path, sheet):
    frame = TABLE.set_axis(["score", "score", "score.1", "score"], axis=1)
    from_file = sheet(frame.to_csv(index=False))
    assert from_file.names == list(pd.read_csv(tmp_path / "data.csv"))
    assert from_file.names == as_sheet(frame)[0].names
    assert rows(from_file) == CELLS
    assert sheet(features=["score.2"]).cells["score.2"].tolist() == [row[1] for row in CELLS]


def test_later_rows_are_placed_by_both_columns_of_a_repeated_heading():
    group = np.arange(60) % 2
    X = np.random.default_rng(1).normal(size=(60, 2)) + np.c_[0 * group, 30 * group]
    frame = pd.DataFrame(X, columns=["score", "score"])
    model = TunedClustering(n_clusters=2, n_jobs=1).fit(frame)
    later = pd.concat([pd.Series(0.5, frame.index, name="other"), frame], axis=1)
    assert len(set(zip(group, model.predict(later), strict=True))) == 2
    assert (model.predict(later) == model.labels_).all()


NESTED = [
    {"x": 1.5, "size": {"w": 2.5, "inner": {"h": 7, "tag": "a"}}, "tags": ["p"]},
    {"x": 0.5, "size": {"w": 4.5, "inner": {"h": 3, "tag": "b"}}, "tags": ["p", "q"]},
    {"x": 9.5, "size": {"w": 1.0, "inner": {"h": 4, "tag": "a"}}, "tags": ["q"]},
]
INNER = pa.struct({"h": pa.int64(), "tag": pa.string_view()})
VIEWED = {"x": pa.float64(), "size": pa.struct({"w": pa.float64(), "inner": INNER})}
ARROW = pa.Table.from_pylist(NESTED, pa.schema(VIEWED | {"tags": pa.list_(pa.string_view())}))
BACKED = ARROW.to_pandas(types_mapper=pd.ArrowDtype)


def write_stream(path):
    with pa.ipc.new_stream(path, ARROW.schema) as stream:
        stream.write_table(ARROW, max_chunksize=2)


NESTED_SAVERS = {
    "x.parquet": lambda path: pq.write_table(ARROW, path),
    "pandas.parquet": BACKED.to_parquet,
    "x.feather": lambda path: feather.write_feather(ARROW, path),
    "stream.arrow": write_stream,
    "x.json": lambda path: path.write_text(json.dumps(NESTED)),
    "answer.json": lambda path: path.write_text(json.dumps({"count": 3, "data": NESTED})),
    "x.jsonl": lambda path: path.write_text("\n".join(map(json.dumps, NESTED))),
}


def assert_flat(sheet):
    expected = pd.json_normalize(NESTED)
    assert set(sheet.names) == set(expected)
    assert list(map(list, sheet.cells.pop("tags"))) == list(expected.pop("tags"))
    assert sheet.cells.to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize("name", NESTED_SAVERS)
def test_structs_become_columns(tmp_path, sheet, name):
    NESTED_SAVERS[name](tmp_path / name)
    assert_flat(sheet(name=name))
    assert read_dataset(tmp_path / name, drop=["size", "tags"]).X.tolist() == [[1.5], [0.5], [9.5]]


@pytest.mark.parametrize("table", [NESTED, pd.DataFrame(NESTED), ARROW, BACKED, ARROW.to_reader()])
def test_structs_in_memory_become_columns(table):
    assert_flat(as_sheet(table)[0])


def test_a_column_of_string_views_that_pandas_saved(tmp_path):
    views = pd.array(list("abab"), pd.ArrowDtype(pa.string_view()))
    pd.DataFrame({"c": views}).to_parquet(tmp_path / "x.parquet")
    assert read_dataset(tmp_path / "x.parquet").X.tolist() == [[1, 0], [0, 1]] * 2


def test_keys_that_are_really_values(sheet):
    records = [{"x": i, f"key{i}": 1} for i in range(1100)]
    with pytest.raises(InputError, match=r"first 1,000 rows have 1,001 different keys"):
        sheet("\n".join(map(json.dumps, records)), "x.jsonl")
    nested = sheet(json.dumps([{"x": 1, "counts": record} for record in records]), "x.json")
    assert nested.names == ["x"] and nested.notes[0].columns == ["counts"]


def town_book():
    book = Workbook()
    for row in [list(TABLE), *TABLE.to_numpy().tolist()]:
        book.active.append(row)
    return book


def test_formatted_empty_cells_do_not_stretch_a_worksheet(tmp_path):
    book = town_book()
    book.active["XFD1"].font = book.active["A1048576"].font = Font(bold=True)
    book.save(tmp_path / "x.xlsx")
    grid = excel.read_excel(tmp_path / "x.xlsx", Options())
    assert [cells for _, cells in grid.rows] == [list(TABLE), *CELLS]


def test_a_remark_beside_a_worksheets_table_is_left_out(tmp_path, sheet):
    book = town_book()
    book.active["G5"] = "ask Jo"
    book.save(tmp_path / "x.xlsx")
    found = sheet(name="x.xlsx")
    assert rows(found) == CELLS and "row(s) 5" in found.notes[0]


@pytest.fixture
def few_rows(monkeypatch):
    for module in (size, excel, text_files):
        monkeypatch.setattr(module, "MAX_ROWS", 100)


def test_too_many_rows_are_refused_before_they_are_parsed(tmp_path, sheet, few_rows):
    """Parsing would stop at the damage, with another message."""
    with zipfile.ZipFile(tmp_path / "x.xlsx", "w") as archive:
        archive.writestr("xl/worksheets/sheet1.xml", '<row r="1"></row>' * 2000)
    lines = {"x.csv": '1,2\n"a"b\n', "x.jsonl": "{\n{\n", "x.arff": "@\n@\n"}
    for name in ("x.xlsx", *lines):
        with pytest.raises(InputError, match="2,000 rows is past the limit of 100 rows"):
            sheet(lines[name] * 1000 if name in lines else None, name)


def test_empty_lines_and_those_within_cells_are_no_rows(sheet, few_rows):
    text = "x,text\n" + "".join(f'{i},"' + "line\n" * 30 + '"\n' for i in range(50)) + ",\n" * 2000
    assert len(sheet(text).cells) == 50


@pytest.mark.parametrize(
    "top", [HEADER, "\ufeff" + HEADER, f"Towns\n{HEADER}", f"{HEADER},km2,persons,\n"]
)
def test_joined_files_lose_their_headers(sheet, top):
    found = sheet("".join(top + "".join(LINES[i : i + 6]) for i in (0, 6)))
    assert rows(found) == CELLS and "repeated header" in found.notes[-1]


def test_joined_files_with_columns_in_another_order_are_refused(sheet):
    with pytest.raises(InputError, match="row 14 is another header"):
        sheet(CSV + TABLE[["town", "people", "area", "coast"]].to_csv(index=False))


def test_ticks_in_every_box_are_no_header(sheet):
    assert len(sheet("Cats,Dogs\n" + "Cats,\nCats,Dogs\n,Dogs\n" * 3).cells) == 9


@pytest.mark.parametrize(
    "under",
    [
        "Source: the census",
        "Source: the census, 2021, table 4, part 2, page 9",
        "Notes,,,\nEstimated,,,",
        ",,,\nProvisional,,,",
        "* Areas are in km2,,,",
        "All of these figures were rounded,,,",
        ",approximate,,",
        "(12 rows)",
        ",km2,persons,\nSource: the census,,,",
    ],
)
def test_footnotes_are_no_items(sheet, under):
    found = sheet(f"{CSV}{under}\n")
    assert rows(found) == CELLS and "footnotes" in found.notes[0]


def test_a_total_over_footnotes_is_found(sheet):
    text = f"{CSV}Total,{TABLE.area.sum():.2f},{TABLE.people.sum()},\n\nSource: the census\n"
    assert rows(sheet(text, totals="drop")) == CELLS


@pytest.mark.parametrize(
    "row", ["Town Z,,,", ",55,,", "Town Z,n.a.,n.a.,", "Town Z,-,-,", "Z,<5,<9,"]
)
def test_an_item_of_which_little_is_known_stays(sheet, row):
    assert rows(sheet(f"{CSV}{row}\n")) == [*CELLS, row.split(",")]
    assert rows(sheet(f"{HEADER}{row}\n{''.join(LINES)}")) == [row.split(","), *CELLS]


def test_unlabelled_texts_at_the_end_stay(sheet):
    texts = [f"the parcel came {'very ' * (i % 5)}late" for i in range(20)]
    frame = pd.DataFrame({"text": texts, "topic": ["post"] * 8 + [""] * 12})
    assert rows(sheet(frame.to_csv(index=False))) == frame.to_numpy().tolist()


def test_a_row_may_end_at_its_last_value_but_its_cells_may_not_shift(sheet):
    found = sheet(f"{HEADER}Town Y,12.5\n{''.join(LINES)}Town Z,3,400\n")
    assert rows(found) == [["Town Y", "12.5", "", ""], *CELLS, ["Town Z", "3", "400", ""]]
    with pytest.raises(InputError, match="row 14 has 3 cells"):
        sheet(f"{CSV}Town Z,400,yes\n")
    with pytest.raises(InputError, match="row 11 has 2 cells"):
        sheet("a b c\n" + "1 2 3\n" * 9 + "1   3\n")


def test_comments_that_hold_commas_are_no_header(sheet):
    assert rows(sheet(f"# towns, areas, people\n# by hand, in May, 2020\n{CSV}")) == CELLS


@pytest.mark.parametrize(
    "headings",
    [
        ["country", 2019, 2020, 2021],
        [2020, 2019],
        ["", 1, 2, 3],
        [1, 2, 3, 4, 5, 6],
        [400.5, 410.1, 422.7, 431.0, 440.2, 455.5, 460.9, 471.3, 480.8],
        ["", 88213, 10442, 55910],
    ],
)
def test_numbers_may_be_headings(sheet, headings):
    frame = pd.DataFrame(np.random.default_rng(2).random((12, len(headings))), columns=headings)
    if isinstance(headings[0], str):
        frame[headings[0]] = TABLE.town
    found = sheet(frame.to_csv(index=False))
    assert found.names[1:] == list(map(str, headings[1:])) and len(found.cells) == 12


@pytest.mark.parametrize("seed", range(5))
def test_a_file_with_no_header_keeps_its_first_row(sheet, seed):
    rng = np.random.default_rng(seed)
    for frame in (
        TABLE.sample(frac=1, random_state=seed),
        pd.DataFrame(rng.normal(size=(30, 3))),
        pd.DataFrame(rng.integers(1, 6, (30, 6))),
        pd.DataFrame(rng.choice(list("pxsn"), (30, 5))),
    ):
        found = sheet(frame.to_csv(header=False, index=False))
        assert rows(found) == frame.astype(str).to_numpy().tolist()
        assert found.names[:2] == ["1", "2"]


def test_first_items_with_many_gaps_are_no_titles(sheet):
    assert rows(sheet("Town Z,7,,\n" + "".join(LINES))) == [["Town Z", "7", "", ""], *CELLS]


def test_a_first_row_that_could_be_either_is_refused(sheet):
    with pytest.raises(InputError, match=r"row 1 looks like data.*header: true"):
        sheet("1,2,3\n" + "2,1,3\n3,3,1\n1,2,2\n" * 3)
