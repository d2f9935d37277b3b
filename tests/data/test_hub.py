"""Fetching sentence models, from a hub of our own on this machine."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import onnx
import pytest
from customers import TOPICS, messages
from huggingface_hub import constants, hf_hub_download
from onnx import TensorProto, helper, numpy_helper
from sklearn.metrics import adjusted_rand_score as ari
from tokenizers import Tokenizer, models, pre_tokenizers

from clustune import InputError, TunedClustering, load
from clustune.data.sources import hub, meanings, model_files

WORDS = ["?", *" ".join(TOPICS).split()]
FIRST, SECOND = "1" * 40, "2" * 40
BERT = json.dumps({"model_type": "bert", "hidden_act": "gelu"}).encode()


def word_vectors(seed):
    return np.random.default_rng(seed).normal(size=(len(WORDS), 32)).astype(np.float32)


def tiny_model(folder, seed):
    """The files of a model that looks its tokens up in a table, which lies beside its graph."""
    (folder / "onnx").mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "lookup",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "tokens", 32])],
        [numpy_helper.from_array(word_vectors(seed), "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
    onnx.save(model, folder / "onnx/model.onnx", save_as_external_data=True, location="table.data")
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Replies(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.do_HEAD()
        time.sleep(self.server.pause * self.path.endswith(".data"))
        self.wfile.write(body)

    def do_HEAD(self):
        is_listing = self.path.startswith("/api/")
        rest = self.path.partition("/revision/" if is_listing else "/resolve/")[2]
        revision, _, file = rest.partition("?")[0].partition("/")
        commit = list(self.server.commits)[-1] if revision == "main" else revision
        files = self.server.commits[commit]
        listing = {"id": "a/b", "sha": commit, "siblings": [{"rfilename": one} for one in files]}
        body = json.dumps(listing).encode() if is_listing else files[file]
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return body

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def use_hub(tmp_path, monkeypatch):
    """Points the client at a port, with an empty cache."""

    def use(port, cache="cache"):
        address = f"http://127.0.0.1:{port}"
        files = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", files)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / cache))
        meanings.open_encoder.cache_clear()

    monkeypatch.setattr(meanings, "user_cache_path", lambda _: tmp_path)
    yield use
    meanings.open_encoder.cache_clear()


@pytest.fixture
def server(use_hub):
    """Its `commits` hold the files, and the last is the main branch."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Replies) as server:
        server.commits, server.pause = {}, 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        use_hub(server.server_port)
        yield server
        server.shutdown()


def test_a_hub_that_never_answers_is_given_up_and_words_do(use_hub, monkeypatch):
    monkeypatch.setattr(hub, "_ANSWER_SECONDS", 0.1)
    texts, topic = messages(60)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_hub(silent.getsockname()[1])
        model = TunedClustering().fit(texts)
        with pytest.raises(InputError, match=r"could not be fetched.*Timeout"):
            TunedClustering(encoder="all-MiniLM-L6-v2").fit(texts)
    assert ari(topic, model.labels_) > 0.95
    assert "by their words alone" in str(model.notes_)


def test_a_slow_download_goes_on_and_brings_external_weights(server, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "_ANSWER_SECONDS", 1)
    server.commits[FIRST], server.pause = tiny_model(tmp_path / "made", 0), 1.2
    mean = word_vectors(0)[[WORDS.index("card"), WORDS.index("loan")]].mean(axis=0)
    found = meanings.new_encoder("a/b", 128)(["card loan"])[0]
    assert found == pytest.approx(mean / np.linalg.norm(mean), abs=1e-3)
    server.commits.clear()
    assert hub.pinned("a/b") == ("a/b", FIRST)  # from the cache alone


def test_a_folder_says_which_weights_it_lacks(tmp_path):
    tiny_model(tmp_path, 0)
    (tmp_path / "onnx/table.data").unlink()
    with pytest.raises(InputError, match=r"lacks its weights, 'onnx/table\.data'"):
        meanings.new_encoder(str(tmp_path), 128)


def test_new_rows_get_the_commit_that_the_clusters_were_found_with(server, use_hub, tmp_path):
    server.commits[FIRST], texts = tiny_model(tmp_path / "first", 0), messages(30)[0]
    model = TunedClustering(encoder="a/b").fit(texts)
    model.save(tmp_path / "model.npz")
    server.commits[SECOND] = tiny_model(tmp_path / "second", 1)
    use_hub(server.server_port, "another machine's")
    assert hub.pinned("a/b") == ("a/b", SECOND)
    assert np.array_equal(load(tmp_path / "model.npz").predict(texts), model.labels_)


@pytest.mark.parametrize("name", [hub.ENGLISH, hub.MULTILINGUAL])
def test_a_default_model_is_pinned_and_runs_from_its_weights(server, name):
    files = {"config.json": BERT, "tokenizer.json": b"{}", "onnx/model.onnx": b"graph"}
    server.commits[pin := hub._PINS[name]] = files | {"model.safetensors": b"weights"}
    server.commits[SECOND] = files
    for file in files:  # as an earlier release left the cache
        hf_hub_download(name, file, revision=pin)
    assert hub.pinned(name) == (name, pin)
    folder = hub.model_folder(name, pin)
    assert model_files.has_bert(folder)
    assert model_files.graph(folder) is None


def test_telemetry_is_off_before_its_libraries_are_imported():
    code = """
import os, sys, clustune
assert not {"onnxruntime", "huggingface_hub"} & set(sys.modules)
from huggingface_hub import constants
print(os.environ["ORT_DISABLE_TELEMETRY"], constants.HF_HUB_DISABLE_TELEMETRY)"""
    env = {key: value for key, value in os.environ.items() if "TELEMETRY" not in key}
    assert subprocess.check_output([sys.executable, "-c", code], env=env).split() == [b"1", b"True"]
