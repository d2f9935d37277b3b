"""The cache of vectors, around a model that counts letters."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

from clustune.core.digests import digest
from clustune.data.sources.embedding import CachedEncoder
from clustune.storage.arrays import write_arrays

TEXTS = ["a" * length for length in range(1, 6)]
LENGTHS = [[1], [2], [3], [4], [5]]


class Lengths:
    def __init__(self):
        self.batches = []

    def __call__(self, texts):
        self.batches.append(texts)
        return np.array([[len(text)] for text in texts], np.float32)


def test_embedding_resumes_after_the_last_whole_batch(tmp_path):
    model = Lengths()
    with pytest.raises(ZeroDivisionError):
        CachedEncoder(model, tmp_path).embed(TEXTS, 2, lambda share: 1 / (share - 0.8))
    assert CachedEncoder(model, tmp_path).embed(TEXTS, 2, None).tolist() == LENGTHS
    assert model.batches == [TEXTS[:2], TEXTS[2:4], TEXTS[4:]]


def test_a_batch_takes_no_vectors_from_other_batches(tmp_path):
    encoder = CachedEncoder(model := Lengths(), tmp_path)
    encoder.embed(TEXTS, 5, None)
    encoder.embed(TEXTS[1:], 5, None)
    assert model.batches == [TEXTS, TEXTS[1:]]


def test_a_batch_that_an_earlier_release_kept_is_used(tmp_path):
    write_arrays(tmp_path / f"{digest(TEXTS)}.npz", {"X": np.eye(5, dtype=np.float16)}, {})
    found = CachedEncoder(None, tmp_path).embed(TEXTS, 512, None)
    assert found.tobytes() == np.eye(5, dtype=np.float16).tobytes()


def test_texts_are_found_in_any_whole_batch_and_a_damaged_one_is_replaced(tmp_path):
    encoder = CachedEncoder(Lengths(), tmp_path)
    encoder.embed(TEXTS, 2, None, threads=2)
    assert encoder.known(["aaaaa", "b", "aa"]) == {"aa": [2], "aaaaa": [5]}
    (tmp_path / f"{digest(TEXTS[:2])}.npz").write_bytes(b"damaged")
    assert list(encoder.known(["aaaaa", "aa"])) == ["aaaaa"]
    assert encoder.embed(TEXTS, 2, None).tolist() == LENGTHS
    assert len(encoder.known(TEXTS)) == 5


def job(folder):
    return CachedEncoder(Lengths(), folder).embed(TEXTS, 1, None).tolist()


def test_jobs_may_share_a_folder_or_have_none(tmp_path):
    (tmp_path / "file").touch()
    with ProcessPoolExecutor(4, get_context("fork")) as pool:
        assert list(pool.map(job, [tmp_path] * 7 + [tmp_path / "file/folder"])) == [LENGTHS] * 8
    assert CachedEncoder(None, tmp_path / "file/folder").known(TEXTS) == {}
