"""Texts by their meaning: the encoder, its cache, and what happens without it."""

import shutil

import numpy as np
import pandas as pd
import pytest
from customers import messages
from sklearn.metrics import adjusted_rand_score as ari

from clustune import InputError, TunedClustering
from clustune.data.sources import meanings, onnx_model

# Within a topic, no two share a telling word.
SYNONYMS = [
    "puppy dog hound terrier poodle beagle spaniel retriever collie bulldog",
    "violin piano guitar cello trumpet flute harp saxophone clarinet trombone",
    "apple pear mango banana peach cherry plum apricot melon pineapple",
]


@pytest.fixture(scope="module")
def english():
    try:
        return onnx_model.model_folder(meanings.ENGLISH)
    except InputError:
        pytest.skip("needs the hub")


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.setattr("clustune.data.sources.vector_cache.user_cache_path", lambda _: tmp_path)
    meanings.open_encoder.cache_clear()
    yield
    meanings.open_encoder.cache_clear()


def test_vectors_equal_those_of_sentence_transformers(english):
    library = pytest.importorskip("sentence_transformers")
    texts = ["My card was declined.", "", "Wo ist der Bahnhof?", "word " * 400, "Lost my card"]
    expected = library.SentenceTransformer(str(english), device="cpu").encode(texts)
    assert meanings.Encoder(str(english), None)(texts) == pytest.approx(expected, abs=1e-3)


def test_texts_that_share_no_word_go_by_their_meaning(english):
    texts = [f"I would like a {word} today" for topic in SYNONYMS for word in topic.split()]
    topic = np.arange(30) // 10
    for X in (texts, pd.DataFrame({"note": texts}), pd.DataFrame({"note": texts, "size": 1})):
        assert ari(topic, TunedClustering(3).fit_predict(X)) > 0.85


def test_a_second_run_embeds_nothing_and_a_damaged_cache_does_no_harm(english, tmp_path):
    texts = messages(12)[0]
    first = meanings.Encoder(str(english), 128)(texts)
    again = meanings.Encoder(str(english), 128)
    encode, again._encode = again._encode, None
    assert np.array_equal(again(texts), first)
    (cache,) = tmp_path.glob("*.sqlite")
    assert texts[0].encode() not in cache.read_bytes()
    cache.write_bytes(b"damaged" * 99)
    again._encode = encode
    assert again(texts) == pytest.approx(first, abs=1e-3)


def test_new_texts_are_refused_under_another_encoder(english, tmp_path):
    folder = shutil.copytree(english, tmp_path / "encoder")
    texts = messages(30)[0]
    model = TunedClustering(encoder=str(folder)).fit(texts)
    assert np.array_equal(model.predict(texts), model.labels_)
    (folder / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    meanings.open_encoder.cache_clear()
    with pytest.raises(InputError, match="not the one that these clusters were found with"):
        model.predict(texts)


def test_without_a_network_words_do_and_the_note_says_what_was_lost(monkeypatch):
    def unreachable(*arguments, **options):
        raise OSError("no network")

    monkeypatch.setattr("huggingface_hub.snapshot_download", unreachable)
    texts, topic = messages(60)
    model = TunedClustering().fit(texts)
    assert ari(topic, model.labels_) > 0.95
    assert "by their words alone" in str(model.notes_)
    with pytest.raises(InputError, match="could not be fetched"):
        TunedClustering(encoder="all-MiniLM-L6-v2").fit(texts)


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["My parcel has not arrived yet", "How do I change my address?"], meanings.ENGLISH),
        (["Mein Paket ist noch nicht da", "Wie ändere ich meine Adresse?"], meanings.MULTILINGUAL),
        (["My parcel has not arrived yet"] * 3 + ["我的包裹还没有到"], meanings.MULTILINGUAL),
    ],
)
def test_the_language_chooses_the_encoder(texts, expected):
    assert meanings.suited_encoder(texts) == expected
