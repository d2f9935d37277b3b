"""`clustune cluster` and `clustune assign`."""

import io
import json
import re
import zipfile
from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from customers import customers, messages
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from clustune import TunedClustering
from clustune.cli.names import study_name


def without_novel(text):
    return re.sub(r",\w+$", "", text, flags=re.M)


def test_a_file_gives_the_estimators_clusters_and_new_rows_join_them_however_saved(run):
    table, new = customers(250)[0], customers(40, seed=1)[0]
    table.loc[0, "customer_id"] = "=1+1"
    table.to_csv("bank.csv", index=False, sep=";", decimal=",", encoding="utf-16")
    model = TunedClustering().fit(table)
    assert "4 clusters in 250 rows" in run("cluster", "bank.csv")
    written = pd.read_csv("results/bank/clusters.csv")
    assert written.to_dict("list") == {
        "row": list(range(1, 251)),
        "customer_id": ["'=1+1", *table.customer_id[1:]],
        "cluster": list(model.labels_),
        "name": [model.names_[label] for label in model.labels_],
        "confidence": pytest.approx(model.confidence_, abs=1e-3),
    }
    assert list(pd.read_csv("results/bank/to_label.csv").row - 1) == list(model.rows_to_label(20))
    second = list(model.alternatives_.labels[2])
    assert list(pd.read_csv("results/bank/alternatives.csv").alternative_2) == second

    def assigned(*arguments):
        return pd.read_csv(io.StringIO(run("assign", "results/bank", *arguments)))

    assert assigned("bank.csv").drop(columns="novel").equals(written)
    assert list(assigned("bank.csv", "--alternative", 2).cluster) == second
    new.iloc[:, ::-1].to_csv("new.csv", index=False)
    new.to_excel("new.xlsx", index=False)
    new.to_parquet("new.parquet")
    new[:1].to_csv("one.csv", index=False)
    for file, rows in {"new.csv": 40, "new.xlsx": 40, "new.parquet": 40, "one.csv": 1}.items():
        assert list(assigned(file).cluster) == list(model.predict(new[:rows]))
        assert list(assigned(file).customer_id) == list(new.customer_id[:rows])


@pytest.mark.parametrize("unknown", ["", "NA", "-1.0"])
def test_a_mostly_blank_label_guides_and_text_goes_by_its_words(run, unknown):
    texts, topic = messages(90)
    labels = [["cards", "other", "other"][t] if row < 9 else unknown for row, t in enumerate(topic)]
    pd.DataFrame({"body": texts, "size": 1, "kind": labels}).to_csv("mail.csv", index=False)
    said = run("cluster", "mail.csv", "--text", "body", "--encoder", "words", "--label", "kind")
    assert ari(topic > 0, pd.read_csv("results/mail/clusters.csv").cluster) == 1
    assert "cards: 30 rows" in said and "9 rows have a label" in said and "left out 'size'" in said


def test_numbers_and_codes_mean_the_same_in_any_later_file(run):
    group = np.arange(45) % 3
    amounts = (1 + 3 * group + np.random.default_rng(0).random(45) / 2).round(3)
    table = pd.DataFrame({"shop_id": group, "id": range(45), "amount": amounts, "zip": group + 7})
    table.to_csv("a.csv", index=False, decimal=",", float_format="%.3f")
    run("cluster", "a.csv", "--decimal", ",", "--categories", "zip", "--drop", "id")
    expected = run("assign", "results/a", "a.csv", "--decimal", ",")
    assert without_novel(expected) == Path("results/a/clusters.csv").read_text()
    assert expected.startswith("row,id,cluster")
    table.to_excel("b.xlsx", index=False)
    table.astype({"zip": float}).to_csv("b.csv", index=False)
    assert run("assign", "results/a", "b.xlsx") == run("assign", "results/a", "b.csv") == expected
    table.to_csv("c.csv", index=False, float_format="%.3f")
    with pytest.raises(SystemExit, match="decimal mark or a thousands separator"):
        run("assign", "results/a", "c.csv")
    assert run("assign", "results/a", "c.csv", "--decimal", ".") == expected


def test_matrices_are_matched_by_array_gene_and_width(run):
    X = make_blobs(45, 3, random_state=1)[0]
    np.savez("a.npz", X=X[::-1], emb=X)
    cells = anndata.AnnData(X, pd.DataFrame(index=[f"c{n}" for n in range(45)]))
    cells.var_names = ["G1", "G1", "G2"]
    cells.write_h5ad("b.h5ad")
    for name, file, options in (("b", "b.h5ad", []), ("a", "a.npz", ["--features", "emb"])):
        run("cluster", file, *options)
        expected = run("assign", f"results/{name}", file)
        assert without_novel(expected) == Path(f"results/{name}/clusters.csv").read_text()
    np.savetxt("bare.csv", X, delimiter=",")
    assert run("assign", "results/a", "bare.csv", "--header", "false") == expected
    np.save("wide.npy", np.c_[X, X])
    with pytest.raises(SystemExit, match=r"6 features.*expecting 3"):
        run("assign", "results/a", "wide.npy")


def test_a_clustering_and_a_study_never_share_a_folder(run):
    np.save("a.npy", make_blobs(45, 3, random_state=1)[0])
    Path("results/a").mkdir(parents=True)
    for file in ("curves.parquet", "clusters.csv", "report.html"):
        Path("results/a", file).write_text("the study's")
    assert "results/a-clusters/report.html" in run("cluster", "a.npy")
    with pytest.raises(SystemExit, match=r"results/a holds the results of a study.*--name"):
        run("cluster", "a.npy", "--name", "a")
    assert [file.read_text() for file in Path("results/a").iterdir()] == ["the study's"] * 3
    assert study_name(Path("a-clusters.csv")) == "a-clusters-study"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("a,b\n1/2/20,2\n3/4/20,3\n5/6/20,5\n", "pass --dates day-first, pass --dates month-first"),
        ("a;b\n1.234;2\n2.500;3\n4;5\n", "pass --decimal ,$"),
    ],
)
def test_advice_is_in_the_commands_own_options(run, text, advice):
    Path("a.csv").write_text(text)
    with pytest.raises(SystemExit, match=advice):
        run("cluster", "a.csv")


def test_a_newer_model_and_a_damaged_one_are_refused(run):
    released = ROOT / "tests/released/model-1"
    Path("newer").mkdir()
    with zipfile.ZipFile("newer/model.npz", "w") as newer:
        newer.writestr("about.json", json.dumps({"format": 99}))
    with pytest.raises(SystemExit, match=r"format 99.*upgrade clustune"):
        run("assign", "newer", "new.csv")
    Path("newer/model.npz").write_bytes((released / "table/model.npz").read_bytes()[:999])
    with pytest.raises(SystemExit, match="damaged"):
        run("assign", "newer", "new.csv")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["cluster", "a.csv", "--clusters", "few"], "such as 5 or 3-8"),
        (["cluster", "a.csv", "--label", "agee"], "did you mean 'age'"),
        (["cluster", "a.csv", "--name", "../up"], "cannot name a folder"),
        (["cluster", "absent.csv"], "absent.csv"),
        (["assign", "results/a", "a.csv"], "no results/a/model.npz"),
    ],
)
def test_a_wrong_command_is_told_what_to_do_and_leaves_nothing(run, arguments, words):
    customers(30)[0].to_csv("a.csv", index=False)
    with pytest.raises(SystemExit, match=words):
        run(*arguments)
    assert not Path("results").exists()
