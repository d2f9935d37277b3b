"""Tables as surveys, spreadsheets and R save them."""

import gzip

import numpy as np
import pandas as pd
import pytest

from clustune import read_dataset
from clustune.errors import InputError

TABLE = pd.DataFrame({"x": np.arange(12) / 2 + 0.1, "y": np.arange(12) % 5, "type": ["a", "b"] * 6})
X = TABLE[["x", "y"]].to_numpy().tolist()
CSV = TABLE.to_csv(index=False)
HEADER, *LINES = CSV.splitlines(keepends=True)


@pytest.fixture
def read(tmp_path):
    def read(content, label="type", name="data.csv", **options):
        content = content.to_csv(index=False) if isinstance(content, pd.DataFrame) else content
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_dataset(tmp_path / name, label, **options)

    return read


def noted(data, words):
    return any(words in note for note in data.notes)


def with_column(values):
    return TABLE.assign(c=np.resize(values, 12))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("word", ["é", "Köln", "€", "señor"])
def test_a_short_file_with_one_accent(read, encoding, word):
    assert read(f"x,type\n1,{word}\n2,a\n4,a\n".encode(encoding)).y[0] == word


@pytest.mark.parametrize(
    ("separator", "cell"), [(",", "Jazz;Rock"), ("|", "Jazz;Rock"), ("|", "Smith, John")]
)
@pytest.mark.parametrize("title", ["", "Sales, 2023\n"])
def test_a_mark_inside_every_rows_cell_separates_no_columns(read, separator, cell, title):
    text = with_column([cell]).to_csv(sep=separator, index=False)
    assert read(title + text, drop="c").X.tolist() == X


def test_a_comma_in_the_title_and_in_every_row_separates_no_columns(read):
    text = TABLE.rename(columns={"x": "x, cm"}).to_csv(sep=";", decimal=",", index=False)
    assert read("Sales, 2023\n" + text).X.tolist() == X


def test_compression_is_told_by_content(read):
    assert read(gzip.compress(CSV.encode())).X.tolist() == X
    assert read(CSV, name="data.csv.gz").X.tolist() == X


@pytest.mark.parametrize(
    "cells", [['"open', "b"], ['"open', "b", 'shut"'], ['"A" b', '"'], ['"a"']]
)
def test_quotes_in_a_tsv_swallow_no_rows(read, cells):
    rows = [[*TABLE, "c"], *with_column(cells).astype(str).to_numpy()]
    assert read("\n".join(map("\t".join, rows)), drop="c").X.tolist() == X


@pytest.mark.parametrize("separator", ["\t", ","])
def test_a_properly_quoted_cell_may_span_lines(read, separator):
    text = with_column(['a\n"b"', "c\td,e"]).to_csv(sep=separator, index=False)
    assert read(text, drop="c").X.tolist() == X


def test_stray_quotes_in_a_csv_are_refused(read):
    with pytest.raises(InputError, match="quote opened in row 2"):
        read(CSV.replace(",a", ',"a'))


@pytest.mark.parametrize(
    "text",
    [
        CSV.replace(",", " "),
        TABLE.to_string(index=False),
        "# " + CSV.replace(",", " "),
        TABLE.to_csv(sep=" ", index_label=False, quoting=2),
        TABLE.to_csv(sep=" ", decimal=",", index=False),
    ],
)
def test_spaces_separate(read, text):
    assert read(text).X.tolist() == X


def test_spaces_in_a_single_column_do_not(read, tmp_path):
    (tmp_path / "y.txt").write_text("Class 1\nClass 2\n" * 6)
    assert read(TABLE[["x"]], None, labels=tmp_path / "y.txt").y[0] == "Class 1"
    assert read("x\n1 200\n3 400\n9 000\n", None).X.tolist() == [[1200], [3400], [9000]]
    assert read("1 2.5\n3 4\n9 1\n", None, header=False).X.shape == (3, 2)


def test_arff_integers_dates_and_weights(read):
    data = read(
        "@relation r\n@attribute\tn INTEGER\n@attribute 'seen on' date \"dd/MM/yyyy HH:mm\"\n"
        "@attribute iso date\n@attribute type {a,b}\n@data\n"
        "0.637,'02/01/1970 12:00',1970-01-01T00:00:00,a,{2}\n"
        "1,'03/01/1970 00:00',1970-01-02T00:00:00,b, {0.5}\n"
        "{0 2,1 '01/02/1970 00:00',2 1970-01-03T00:00:00,3 b}, {3}\n",
        name="data.arff",
    )
    assert data.X.tolist() == [[0.637, 1.5, 0], [1, 2, 1], [2, 31, 2]]
    assert noted(data, "weights of 3") and noted(data, "'seen on' as days")


QUESTIONS = "How old are you?,How many pets?,Which group are you in?\n"
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{i}""}}"' for i in range(3)) + "\n"


@pytest.mark.parametrize("extra", [QUESTIONS, QUESTIONS + IMPORT_IDS, IMPORT_IDS, "cm,kg,\n"])
def test_rows_that_describe_the_columns_are_left_out(read, extra):
    data = read(HEADER + extra + "".join(LINES))
    assert data.X.tolist() == X and noted(data, "left out row 2")
    if extra != "cm,kg,\n":
        assert len(read(HEADER + extra + "yes,often,a\nno,never,b\n" * 6).y) == 12


def test_a_first_item_with_words_for_numbers_is_no_description(read):
    with pytest.raises(InputError, match="row 2: 'ND'"):
        read(HEADER + "ND,ND,a\n" + "".join(LINES))


@pytest.mark.parametrize("label", ["type", None])
@pytest.mark.parametrize("choices", [",p,q,r,s,t,Response", ",1,2,3,4,5,"])
def test_a_header_with_gaps_over_options(read, label, choices):
    rows = "".join(f"{i + 70},{i % 2},{i % 3},{i % 4},{i % 5},1,{'ab'[i % 2]}\n" for i in range(12))
    data = read(f"Respondent ID,Rate these,,,,,type\n{choices}\n{rows}", label)
    assert data.X.shape == (12, 5 if label else 7) and noted(data, "row 2 as the options")


def test_tick_boxes(read):
    data = read("Pets,,type\nCats,Dogs,Response\n" + "Cats,,a\n,Dogs,b\nCats,Dogs,a\n" * 4)
    assert data.X[:3].tolist() == [[1, 0], [0, 1], [1, 1]]


def test_short_questions_over_categories_get_a_note(read):
    data = read("Q1,Q2,type\nGender,Colour,Group\n" + "m,red,a\nf,blue,b\n" * 6)
    assert noted(data, "row 2 shares no value")


def test_a_title_of_two_cells_is_no_header(read):
    assert read("Report,2024,\n" + CSV).X.tolist() == X


@pytest.mark.parametrize(
    "place, row",
    [
        (12, "34.2,21,Total"),
        (12, "34.2,21,"),
        (12, "34.2,21,Everyone"),
        (12, "2.85,1.75,Mean"),
        (12, "2.9,1.8,Average:"),
        (12, "2.85,1.75,"),
        (12, "Total,21,"),
        (0, "34.2,21,All"),
        (6, "8.1,10,Subtotal north"),
        (6, "8.1,10,"),
    ],
)
def test_totals(read, place, row):
    text = "".join([HEADER, *LINES[:place], row + "\n", *LINES[place:]])
    with pytest.raises(InputError, match=f"row {place + 2} is a total.*totals='drop'"):
        read(text)
    assert read(text, totals="drop").X.tolist() == X


def test_items_that_resemble_totals(read):
    assert len(read(with_column(["Average", "Total", "Max"])).X) == 12
    assert len(read(CSV + "1,1,Total\n", totals="keep").X) == 13


def test_mixed_decimal_marks(read):
    text = "x;y\n0,5;1.100\n1,5;2.125\n2,5;3.150\n"
    assert noted(read(text, None), "column 'y'")
    assert read(text, None, decimal={"y": "."}).X[0].tolist() == [0.5, 1.1]
    assert not read(text.replace("2.125", "2.125,5"), None).notes


def test_na_among_the_labels(read):
    text = CSV + "1,1,NA\n"
    assert noted(read(text), "missing_labels")
    assert read(text, missing_labels="NA", partial_labels=True).y[-1] == ""
    assert read(text, missing_labels="NA", missing="drop").X.tolist() == X


@pytest.mark.parametrize(
    "pair", ["yes/Yes", "Y/yes", "non-smoker/non smoker", "grey/gray", "Köln/Koln", "female/femlae"]
)
def test_categories_spelt_in_two_ways(read, pair):
    assert noted(read(with_column(pair.split("/"))), "case or spelling")
    assert noted(read(with_column(pair.split("/")), "c"), "case or spelling")


@pytest.mark.parametrize(
    "names",
    [
        "male/female",
        "A+/A-",
        "type A/type B",
        "1st/2nd/3rd",
        "3G/4G/5G",
        "jan/may/dec",
        "SKU 1/SKU 2/SKU 3",
    ],
)
def test_ordinary_categories(read, names):
    assert read(with_column(names.split("/"))).notes == ("encoded 'c' as one-hot columns",)


@pytest.mark.parametrize("form", ["({}+2j)", "1.5-{}i"])
def test_complex_numbers_are_no_category(read, form):
    table = with_column([form.format(n) for n in (1, 2, 3)])
    with pytest.raises(InputError, match=r"column 'c'.*complex"):
        read(table)
    assert read(table, categories="c").X.shape == (12, 5)


@pytest.mark.parametrize(
    "form, dates",
    [
        ("1{}-Jan-2023", "2023-01-1{}"),
        ("March {}, 2023", "2023-03-0{}"),
        ("0{}JAN2023", "2023-01-0{}"),
        ("Mon, {} Feb 2023 12:00", "2023-02-0{}T12"),
        ("2023-0{}", "2023-0{}-01"),
        ("{}. März 2023", "2023-03-0{}"),
        ("Jan-2{}", "202{}-01-01"),
    ],
)
def test_a_study_reads_dates_as_days(read, form, dates):
    table = with_column([form.format(n) for n in (1, 2, 3)])
    times = np.array([dates.format(n) for n in (1, 2, 3)], "datetime64[h]")
    assert read(table).X[:3, 2].tolist() == (times.astype(int) / 24).tolist()
    assert read(table, categories="c").X.shape == (12, 5)


@pytest.mark.parametrize("form", ["{}/4/23", "04-0{}-2023"])
def test_dates_that_are_unclear_are_refused(read, form):
    with pytest.raises(InputError, match=r"column 'c', row 2.*2024-12-31"):
        read(with_column([form.format(n) for n in (1, 2, 3)]))


def test_numbers_among_words(read):
    with pytest.raises(InputError, match="'many' is not a number"):
        read(with_column(["1", "2", "many"]))
    assert noted(read(with_column(["none", "few", "7"])), "has numbers, such as '7'")


def test_a_heading_may_repeat_where_it_is_not_used(read):
    text = "Other,Other," + HEADER + "".join("u,v," + line for line in LINES)
    assert read(text, drop="other").X.tolist() == read(text, features=["x", "y"]).X.tolist() == X


def test_transpose(read, tmp_path):
    genes = TABLE.set_axis([f"s{i}" for i in range(12)]).T
    for text in (genes.to_csv(index_label="gene"), genes.to_csv(), genes.to_csv(index_label=False)):
        data = read(text, transpose=True)
        assert (data.X.tolist(), list(data.y)) == (X, list(TABLE.type))
    assert read(genes.rename({"y": "x"}).to_csv(), transpose=True).X.tolist() == X
    genes[:2].astype(float).to_parquet(tmp_path / "genes.parquet")
    np.save(tmp_path / "genes.npy", np.transpose(X))
    for name in ("genes.parquet", "genes.npy"):
        assert read_dataset(tmp_path / name, transpose=True).X.tolist() == X
