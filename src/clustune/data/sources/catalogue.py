"""The datasets and suites that a study can ask for by name."""

import re
from pathlib import Path
from typing import Any


def _rows(file: str) -> list[list[str]]:
    return [*map(str.split, Path(__file__).with_name(file).read_text("utf-8").splitlines()[1:])]


# The paper's subset of OpenML-CC18.
_OPENML = {name: [*map(int, numbers)] for name, *numbers in _rows("cc18.txt")}
_CLUSTBENCH = {
    f"clustbench/{name}": {
        "clustbench": name,
        "shape": [*map(int, shape)],
        "labelings": int(labelings),
        "sha256": sha256,
    }
    for name, *shape, labelings, sha256 in _rows("clustbench.txt")
}

# Columns that OpenML's version lacks or marks as ignored, but that other copies hold.
_IGNORED = {
    "splice": ["Instance_name"],
    "vowel": ["Train or Test"],
    "segment": ["region-centroid-col", "region-centroid-row", "region-pixel-count"],
    "climate-model-simulation-crashes": ["Study", "Run"],
}

_TEST_SPLIT = "test-00000-of-00001.parquet"
CORPORA: dict[str, dict[str, Any]] = {
    "ag_news": {
        "title": "AG News",
        "repository": "fancyzhx/ag_news",
        "revision": "eb185aade064a813bc0b7f42de02595523103ca4",
        "file": f"data/{_TEST_SPLIT}",
        "text": ["text"],
        "label": "label",
        "shape": [7600, 1, 4],
    },
    "dbpedia_14": {
        "title": "DBpedia",
        "repository": "fancyzhx/dbpedia_14",
        "revision": "9abd46cf7fc8b4c64290f26993c540b92aa145ac",
        "file": f"dbpedia_14/{_TEST_SPLIT}",
        "text": ["title", "content"],
        "label": "label",
        "shape": [70000, 1, 14],
    },
    "yahoo_answers": {
        "title": "Yahoo Answers",
        "repository": "community-datasets/yahoo_answers_topics",
        "revision": "6652a1e7c94f7260a0bfd0c9092dd48e2d536ea1",
        "file": f"yahoo_answers_topics/{_TEST_SPLIT}",
        "text": ["question_title", "question_content", "best_answer"],
        "label": "topic",
        "shape": [60000, 1, 10],
    },
}
_PAPERS_ENCODERS = {
    "mpnet": ("MPNet", "paraphrase-mpnet-base-v2"),
    "roberta": ("RoBERTa", "stsb-distilroberta-base-v2"),
    "glove": ("GloVe", "average_word_embeddings_glove.6B.300d"),
}
_ENCODERS = _PAPERS_ENCODERS | {
    "minilm": ("MiniLM", "all-MiniLM-L6-v2"),
    "distilroberta": ("RoBERTa's stand-in", "all-distilroberta-v1"),
    "static": ("GloVe's stand-in", "google-bert/bert-base-uncased:static"),
}

_TEXT_SETS = {
    f"{name}-{short}": {"corpus": name, "encoder": model, "title": [corpus["title"], title]}
    for name, corpus in CORPORA.items()
    for short, (title, model) in _ENCODERS.items()
}
DATASETS: dict[str, dict[str, Any]] = {
    **{
        name: {"openml": number, "shape": shape, "ignored": _IGNORED.get(name, [])}
        for name, (number, *shape) in _OPENML.items()
    },
    **_TEXT_SETS,
    **_CLUSTBENCH,
    **{name: {"corpus": name} for name in CORPORA},
    # scikit-learn ships these, its wdbc being OpenML's before rounding to six decimals.
    "wdbc": {"bundled": "breast_cancer"},
    "digits": {"bundled": "digits"},
    "wine": {"bundled": "wine"},
    "iris": {"bundled": "iris"},
}
# Sets that are views or variants of one another. dna is splice with its letters coded as bits.
_RELATED = {
    "mfeat": r"mfeat-.*",
    "kc/pc": r"[kp]c\d",
    "splice": "splice|dna",
    "iris": r"iris|clustbench/other/iris5?",
    **{name: f"clustbench/{name}.*" for name in ("graves/ring", "graves/zigzag")},
    **{name: rf"clustbench/{name}\d" for name in ("sipu/a", "sipu/s")},
}
FAMILIES = {
    name: family
    for family, pattern in _RELATED.items()
    for name in DATASETS
    if re.fullmatch(pattern, name)
}
SUITES = {
    "generic": list(_OPENML),
    "nlp": [f"{corpus}-{encoder}" for corpus in CORPORA for encoder in _PAPERS_ENCODERS],
    "clustbench": list(_CLUSTBENCH),
    **{
        battery: [name for name in _CLUSTBENCH if name.startswith(f"{battery}/")]
        for battery in dict.fromkeys(name.rpartition("/")[0] for name in _CLUSTBENCH)
    },
}
