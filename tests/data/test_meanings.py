"""Texts by their meaning: the encoder, its cache, and what happens without it."""

import json
import os
import shutil

import numpy as np
import pandas as pd
import pytest
from customers import messages
from sklearn.metrics import adjusted_rand_score as ari

from clustune import InputError, TunedClustering, load
from clustune.data.sources import hub, meanings

# Within a topic, no two share a telling word.
SYNONYMS = [
    "puppy dog hound terrier poodle beagle spaniel retriever collie bulldog",
    "violin piano guitar cello trumpet flute harp saxophone clarinet trombone",
    "apple pear mango banana peach cherry plum apricot melon pineapple",
]
LATE_PARCELS = [
    "Mein Paket ist noch nicht da",
    "Mon colis n'est pas encore arrivé",
    "Mi paquete no ha llegado todavía",
    "Моя посылка ещё не пришла",
]


@pytest.fixture(scope="module")
def english():
    try:
        return hub.model_folder(*hub.pinned(hub.ENGLISH))
    except InputError:
        pytest.skip("needs the hub")


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.setattr(meanings, "user_cache_path", lambda _: tmp_path)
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
    texts = [f"{text} ({number})" for number, text in enumerate(messages(60)[0])]
    first = meanings.Encoder(str(english), 128)(texts)
    again = meanings.Encoder(str(english), 128)
    encode, again._encode = again._encode, None
    assert np.array_equal(again(texts), first)
    assert np.array_equal(again(texts[:4:-1]), first[:4:-1])
    (cache,) = tmp_path.glob("vectors/*/*")
    assert (tmp_path / "vectors").stat().st_mode & 0o077 == 0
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


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["My parcel has not arrived yet", "How do I change my address?"], meanings.ENGLISH),
        (["Mein Paket ist noch nicht da", "Wie ändere ich meine Adresse?"], meanings.MULTILINGUAL),
        (["My parcel has not arrived yet"] * 3 + ["我的包裹还没有到"], meanings.MULTILINGUAL),
        (["My parcel has not arrived yet"] * 680 + LATE_PARCELS * 80, meanings.MULTILINGUAL),
        (["My parcel has not arrived yet"] * 196 + LATE_PARCELS, meanings.ENGLISH),
    ],
)
def test_the_language_chooses_the_encoder(texts, expected):
    assert meanings.suited_encoder(texts) == expected == meanings.suited_encoder(texts[::-1])


def test_the_oldest_batches_make_room_and_a_few_texts_are_not_kept(english, tmp_path, monkeypatch):
    monkeypatch.setattr(meanings, "_MOST_BATCHES", 1)
    encoder, kept = meanings.Encoder(str(english), 128), []
    encoder(["card", "loan"])
    assert not list(tmp_path.iterdir())
    for age, word in enumerate(["card", "loan", "parcel"]):
        encoder([f"{word} {number}" for number in range(50)])
        (newest,) = set(tmp_path.glob("vectors/*/*")) - set(kept)
        os.utime(newest, (age, age))
        kept.append(newest)
    assert [path.exists() for path in kept] == [False, True, True]


def test_a_vector_does_not_depend_on_its_batch(english):
    texts, encode = [*messages(40)[0], "", "card"], meanings.Encoder(str(english), 128)._encode
    assert np.array_equal(encode(texts), np.vstack([encode([text]) for text in texts]))


def test_a_relative_folder_is_found_from_elsewhere(english, tmp_path, monkeypatch):
    shutil.copytree(english, tmp_path / "here/encoder", copy_function=os.symlink)
    monkeypatch.chdir(tmp_path / "here")
    texts = messages(30)[0]
    model = TunedClustering(encoder="encoder").fit(texts)
    model.save(tmp_path / "model.npz")
    monkeypatch.chdir(tmp_path)
    meanings.open_encoder.cache_clear()
    assert np.array_equal(load("model.npz").predict(texts), model.labels_)
    shutil.rmtree("here")
    meanings.open_encoder.cache_clear()
    with pytest.raises(InputError, match=r"folder .*encoder does not exist"):
        load("model.npz").predict(texts)


@pytest.mark.parametrize("include_prompt", [True, False])
def test_a_default_prompt_and_no_stated_length(english, tmp_path, include_prompt):
    library = pytest.importorskip("sentence_transformers")
    folder = shutil.copytree(english, tmp_path / "encoder")
    changes = {
        "config_sentence_transformers.json": {
            "prompts": {"topic": "Find the topic: "},
            "default_prompt_name": "topic",
        },
        "sentence_bert_config.json": {"max_seq_length": None},
        "1_Pooling/config.json": {"include_prompt": include_prompt},
    }
    for file, change in changes.items():
        (folder / file).write_text(json.dumps(json.loads((folder / file).read_text()) | change))
    texts = ["My card was declined.", "Lost my card"]
    expected = library.SentenceTransformer(str(folder), device="cpu").encode(texts)
    assert meanings.new_encoder(str(folder), 128)(texts) == pytest.approx(expected, abs=1e-3)
    # Earlier releases stored no prompt, and used none.
    unprompted = meanings.Encoder(str(english), 128)(texts)
    assert np.array_equal(meanings.Encoder(str(folder), 128)(texts), unprompted)
