import gzip
import hashlib
import io
import os
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT
from sklearn.datasets import load_breast_cancer

from clustune import read_dataset
from clustune.config.study import Network
from clustune.core.dataset import facts
from clustune.core.digests import digest
from clustune.data.matrices.strict import to_dataset
from clustune.data.options import Options
from clustune.data.sheet import Sheet
from clustune.data.sources import catalogue, downloads, torch_model
from clustune.data.sources.fetching import fetch_table
from clustune.data.sources.mirror import Mirror
from clustune.errors import InputError

UNKNOWN = (
    b'<oml:error xmlns:oml="http://openml.org/openml">'
    b"<oml:code>111</oml:code><oml:message>Unknown dataset</oml:message></oml:error>"
)


class Replay(BaseHTTPRequestHandler):
    """OpenML's recorded replies, with every URL in them turned to this server."""

    def do_GET(self):
        server = self.server
        server.requests += 1
        server.heard += f"{self.path} {self.headers}"
        if server.fault in (404, 500):
            if "download" in self.path:
                return self.answer(server.fault, b"<html>No such file</html>")
            if self.path.endswith(".pq") or "qualities" in self.path:
                return self.answer_recorded()
        if self.path.endswith(".pq"):
            return self.answer(*((200, b"rubbish") if server.fault == "parquet" else (404, b"")))
        if server.fault == "away" and sum(server.waits) < 60:
            return self.answer(503, b"<html>Service Unavailable</html>")
        number = re.findall(r"/(\d+)", self.path)[-1]
        description = server.data / "openml-api/datasets" / number / "description.xml"
        status, is_file = 200, "download" in self.path
        if server.fault == "silent":
            return server.stopping.wait(30)
        if is_file:
            body = gzip.decompress(
                next(server.data.glob(f"cc18/{server.described}_*")).read_bytes()
            )
            body += b"%" * (server.fault == "checksum")
        elif description.exists():
            server.described = number  # Its file may have another id.
            body = re.sub(
                rb"(url>)https?://[^/<]+", rb"\1" + server.url.encode(), description.read_bytes()
            )
        else:
            status, body = 412, UNKNOWN
        if server.arff:
            checksum = hashlib.md5(server.arff).hexdigest().encode()
            body = server.arff if is_file else re.sub(rb"(?<=checksum>)\w+", checksum, body)
        return self.answer(status, body, 500 if is_file and server.fault == "cut" else None)

    def answer_recorded(self):
        folder = self.server.data / "openml-api/datasets" / re.findall(r"\d+", self.path)[-1]
        if "qualities" in self.path:
            return self.answer(200, (folder / "qualities.xml").read_bytes())
        if not (file := next(folder.glob("*.pq"), None)):
            return self.answer(404, b"")
        return self.answer(200, self.server.parquet or file.read_bytes())

    def answer(self, status, body, cut=None):
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:cut])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def openml(shared, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    server = ThreadingHTTPServer(("127.0.0.1", 0), Replay)
    server.data, server.fault, server.requests = shared / "data", None, 0
    server.stopping, server.url = threading.Event(), f"http://127.0.0.1:{server.server_port}"
    server.network = {"openml_server": f"{server.url}/api/v1/xml", "timeout": 2, "retries": 1}
    server.network["wait"], server.waits, server.arff = 1, [], None
    server.heard, server.parquet = "", None
    monkeypatch.setattr(downloads, "sleep", server.waits.append)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield server
    server.stopping.set()
    server.shutdown()
    server.server_close()


def test_openml_gives_the_declared_target_without_ignored_columns(openml):
    table = fetch_table({"openml": 46}, openml.network)
    assert (table.shape, table.columns[-1]) == ((3190, 61), "Class")
    with pytest.raises(InputError, match="not the catalogue's"):
        fetch_table({"openml": 50, "shape": [958, 9, 3]}, openml.network)


@pytest.mark.parametrize(
    "number, fault, message, requests",
    [
        (999, None, "OpenML has no dataset 999", 1),
        (50, "cut", "IncompleteRead.*`download` target.*`mirror:`", 4),
        (50, "checksum", "Checksum", 4),
        (50, "silent", "timed out", 2),
    ],
)
def test_openml_faults_end_after_bounded_retries(openml, number, fault, message, requests):
    openml.fault = fault
    with pytest.raises(InputError, match=message):
        fetch_table({"openml": number}, openml.network)
    assert openml.requests == requests


@pytest.mark.parametrize("fault", ["parquet", None], ids=["broken", "missing"])
def test_openmls_parquet_file_is_not_needed(openml, fault):
    openml.fault = fault
    assert fetch_table({"openml": 50}, openml.network).shape == (958, 10)
    assert openml.requests == 2  # the description and the ARFF file


@pytest.mark.parametrize("number, fault", [(23, 404), (31, 404), (1068, 404), (40701, 500)])
def test_without_the_arff_file_the_parquet_file_gives_the_same_matrix(openml, number, fault):
    def matrix():
        table = fetch_table({"openml": number}, openml.network)
        sheet = Sheet(pd.read_parquet(io.BytesIO(table.to_parquet())), declared=True)
        data = to_dataset(sheet, Options(table.columns[-1], categorical="codes", ids="none"))
        return facts(data)

    from_arff, openml.fault = matrix(), fault
    assert (matrix(), openml.waits) == (from_arff, [])


@pytest.mark.parametrize("cut", [np.s_[:-1], np.s_[:, 1:]], ids=["a row", "a column"])
def test_a_parquet_file_of_another_shape_is_refused(openml, shared, cut):
    whole = pd.read_parquet(shared / "data/openml-api/datasets/23/dataset_23.pq")
    openml.fault, openml.parquet = 404, whole.iloc[cut].to_parquet()
    with pytest.raises(InputError, match="not the 1,473 and 10 that OpenML states"):
        fetch_table({"openml": 23}, openml.network)


def test_a_dataset_with_neither_file_is_refused_at_once(openml):
    openml.fault = 404
    with pytest.raises(InputError, match=r"404.*`mirror:`"):
        fetch_table({"openml": 46}, openml.network)
    assert not openml.waits


def test_an_api_key_is_neither_sent_nor_written(project, openml, tmp_path_factory):
    key, settings = "0123456789abcdef" * 2, tmp_path_factory.mktemp("settings")
    (settings / "openml").mkdir()
    (settings / "openml/config").write_text(f"apikey = {key}\n")
    env = os.environ | {"XDG_CONFIG_HOME": str(settings), "OPENML_API_KEY": key}
    openml.fault, network = "silent", openml.network | {"retries": 0, "timeout": 1}
    project.write(datasets=[{"name": "a", "openml": 50}], network=network, allow_missing=True)
    said = project.run("download", env=env)
    written = "".join(p.read_text("latin-1") for p in project.folder.rglob("*") if p.is_file())
    assert "cannot get OpenML" in said and "cannot get OpenML" in written
    assert "/data/50" in openml.heard and key not in said + written + openml.heard


def test_the_default_retries_outlast_an_absence_of_a_minute(openml, capsys):
    openml.fault = "away"
    network = Network(openml_server=openml.network["openml_server"]).model_dump()
    assert len(fetch_table({"openml": 50}, network)) == 958
    assert openml.waits == [15, 60]
    assert "trying again in 60 s" in capsys.readouterr().out

    openml.waits.clear()
    openml.fault = "cut"
    with pytest.raises(InputError, match="cannot get"):
        fetch_table({"openml": 50}, network | {"retries": 5})
    assert openml.waits == [15, 60, 240, 300, 300]


def test_any_failure_to_read_a_download_is_an_input_error(openml, monkeypatch):
    monkeypatch.setattr(downloads, "read_arff", lambda *_: 1 / 0)
    with pytest.raises(InputError, match=r"cannot be read \(ZeroDivisionError"):
        fetch_table({"openml": 50}, openml.network)


@pytest.mark.parametrize("days", [28, 40])
def test_an_openml_set_with_dates_is_read_or_left_out_like_any_unusable_one(project, openml, days):
    header = '@relation r\n@attribute day date "yyyy-MM-dd"\n@attribute x numeric\n'
    rows = "".join(f"2020-01-{n:02},{n / 7},{'ab'[n % 2]}\n" for n in range(1, days + 1))
    openml.arff = f"{header}@attribute Class {{a,b}}\n@data\n{rows}".encode()
    project.write(
        datasets=[{"name": "dated", "openml": 50}], network=openml.network, allow_missing=True
    )
    said = "dated: 28 rows, 2 features" if days == 28 else "going on without dated: "
    assert said in project.run("--until", "normalize")


@pytest.mark.parametrize("corpus", catalogue.CORPORA)
def test_a_corpus_is_pinned_unless_the_study_names_a_revision(corpus, monkeypatch):
    def hub_file(repository, file, revision, network):
        raise InputError(revision)

    monkeypatch.setattr(downloads, "hub_file", hub_file)
    pinned = {"ag_news": "eb185aad", "dbpedia_14": "9abd46cf", "yahoo_answers": "6652a1e7"}
    for revision, asked in ((None, pinned[corpus] + "[0-9a-f]{32}"), ("mine", "mine")):
        with pytest.raises(InputError, match=f"^{asked}$"):
            fetch_table({"corpus": corpus, "revision": revision}, {})


def test_a_missing_dataset_is_named_and_tried_again_while_downloads_are_kept(project, openml):
    datasets = ["iris", {"name": "noughts / crosses é", "openml": 50}]
    project.write(datasets=datasets, network=openml.network | {"retries": 0}, allow_missing=True)
    openml.fault = "cut"
    said = project.run("results/test/table2.md")
    assert "going on without noughts / crosses é: cannot get OpenML" in said
    assert set(project.table("trials").dataset) == {"iris"}
    assert "missing" in (project.results / "table2.md").read_text()

    openml.fault = None
    project.run("download")
    openml.fault, openml.requests = "silent", 0
    output = project.write(datasets=datasets, network=openml.network).tables_only()
    assert "958 rows, 27 features, 2 classes" in output
    assert (openml.requests, project.table("trials").dataset.nunique()) == (0, 2)


def test_all_48_files_have_the_manifests_shapes(shared):
    mirror, folder = Mirror(shared / "data"), shared / "data/cc18"
    manifest = pd.read_csv(folder / "MANIFEST.tsv", sep="\t", keep_default_na=False)
    assert len(manifest) == 48
    for row in manifest.itertuples():
        drop = row.drop.split(",") if row.drop else []
        data = read_dataset(folder / row.file, row.target, drop=drop, categorical="codes")
        assert (*data.X.shape, len(set(data.y))) == (row.rows, row.features, row.classes), row.name
        source = catalogue.DATASETS[row.name]
        if row.name == "wdbc":
            assert load_breast_cancer().data == pytest.approx(data.X, abs=1e-6)
        else:
            table = fetch_table({**source, "copy": mirror.table(source)}, {})
            table = pd.read_parquet(io.BytesIO(table.to_parquet()))
            fetched = to_dataset(Sheet(table), Options(row.target, categorical="codes", ids="none"))
            assert np.array_equal(fetched.X, data.X), row.name


def test_the_papers_study_builds_its_dag(project):
    output = project.call("run", ROOT / "studies/paper.yaml", "-n", "--quiet", "rules")
    counts = dict(re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE))
    small = 41  # Those of up to 5,000 rows search all eight methods in one job.
    expected = {"normalize": 65, "embed": 9, "bayes_search": small + 8 * (65 - small)}
    assert {rule: int(counts[rule]) for rule in expected} == expected


def test_a_corpus_comes_from_the_hubs_cache_at_its_pinned_revision(project):
    revision = catalogue.CORPORA["ag_news"]["revision"]
    folder = project.folder / "hub/datasets--fancyzhx--ag_news/snapshots" / revision / "data"
    folder.mkdir(parents=True)
    corpus = pd.DataFrame(
        {"text": [f"story {i}" for i in range(7600)], "label": [0, 1, 2, 3] * 1900}
    )
    corpus.to_parquet(folder / "test-00000-of-00001.parquet")
    (project.folder / "model").mkdir()
    env = os.environ | {"HF_HUB_CACHE": str(project.folder / "hub"), "HF_HUB_OFFLINE": "1"}
    entry = {"name": "ag_news", "encoder": "./model"}
    project.write(datasets=[entry]).run("download", env=env)
    (fetched,) = project.folder.glob("results/.store/fetch/*.parquet")
    unpinned = {"name": "ag_news", "source": {"corpus": "ag_news", "revision": None}}
    assert fetched.stem == f"ag-news-{digest('fetch', {}, unpinned, None)}"  # as it was released
    assert list(pd.read_parquet(fetched).text) == list(corpus.text)

    project.write(datasets=[entry | {"revision": "b" * 40}])
    output = project.run("download", env=env, ok=False)
    assert "set `mirror:`" in output and "trying again" not in output


def test_raw_news_text_becomes_figures(project, shared):
    pytest.importorskip("sentence_transformers")
    news = pd.read_csv(shared / "data/text/ag_news_test.csv.gz", names=["topic", "title", "body"])
    news.groupby("topic").head(40).to_csv(project.folder / "news.csv", index=False)
    entry = {"name": "news", "path": "news.csv", "label": "topic", "text": ["title", "body"]}
    output = project.write(
        datasets=[entry | {"encoder": "all-MiniLM-L6-v2"}], methods=["hac-gold"]
    ).run("results/test/figure2.png")
    assert "160 rows, 384 features, 4 classes" in output
    assert project.table("trials").score.max() > 0.15
    assert (project.results / "figure2.png").exists()


def test_a_static_encoder_gives_the_mean_of_a_models_word_vectors(tmp_path):
    transformers = pytest.importorskip("transformers")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "cat", "##s", "dog"]
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes))
    model.save_pretrained(tmp_path)
    transformers.BertTokenizer({word: n for n, word in enumerate(words)}).save_pretrained(tmp_path)
    table = model.embeddings.word_embeddings.weight.detach().numpy()

    downloads.save_encoder(f"{tmp_path}:static", tmp_path / "saved", Network().model_dump())
    found = torch_model.load_encoder(str(tmp_path / "saved")).encode(
        ["The cat, dog", "dog zebra", ""]
    )
    np.testing.assert_allclose(found, [(table[6] + table[8]) / 2, table[8], np.zeros(8)], atol=1e-7)
