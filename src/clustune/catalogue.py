"""The datasets and suites that a study can ask for by name."""

from typing import Any

# The paper's subset of OpenML-CC18: id, rows, features, classes.
_OPENML = {
    "kr-vs-kp": (3, 3196, 36, 2),
    "letter": (6, 20000, 16, 26),
    "balance-scale": (11, 625, 4, 3),
    "mfeat-factors": (12, 2000, 216, 10),
    "mfeat-fourier": (14, 2000, 76, 10),
    "mfeat-karhunen": (16, 2000, 64, 10),
    "mfeat-morphological": (18, 2000, 6, 10),
    "mfeat-zernike": (22, 2000, 47, 10),
    "cmc": (23, 1473, 9, 3),
    "credit-g": (31, 1000, 20, 2),
    "diabetes": (37, 768, 8, 2),
    "spambase": (44, 4601, 57, 2),
    "splice": (46, 3190, 60, 3),
    "tic-tac-toe": (50, 958, 9, 2),
    "vehicle": (54, 846, 18, 4),
    "electricity": (151, 45312, 8, 2),
    "satimage": (182, 6430, 36, 6),
    "vowel": (307, 990, 12, 11),
    "isolet": (300, 7797, 617, 26),
    "analcatdata_authorship": (458, 841, 70, 4),
    "analcatdata_dmft": (469, 797, 4, 6),
    "pc4": (1049, 1458, 37, 2),
    "pc3": (1050, 1563, 37, 2),
    "kc2": (1063, 522, 21, 2),
    "kc1": (1067, 2109, 21, 2),
    "pc1": (1068, 1109, 21, 2),
    "Bioresponse": (4134, 3751, 1776, 2),
    "wdbc": (1510, 569, 30, 2),
    "phoneme": (1489, 5404, 5, 2),
    "qsar-biodeg": (1494, 1055, 41, 2),
    "wall-robot-navigation": (1497, 5456, 24, 4),
    "semeion": (1501, 1593, 256, 10),
    "ilpd": (1480, 583, 10, 2),
    "madelon": (1485, 2600, 500, 2),
    "nomao": (1486, 34465, 118, 2),
    "ozone-level-8hr": (1487, 2534, 72, 2),
    "cnae-9": (1468, 1080, 856, 9),
    "first-order-theorem-proving": (1475, 6118, 51, 6),
    "banknote-authentication": (1462, 1372, 4, 2),
    "blood-transfusion-service-center": (1464, 748, 4, 2),
    "PhishingWebsites": (4534, 11055, 30, 2),
    "bank-marketing": (1461, 45211, 16, 2),
    "GesturePhaseSegmentationProcessed": (4538, 9873, 32, 5),
    "har": (1478, 10299, 561, 6),
    "steel-plates-fault": (40982, 1941, 27, 7),
    "climate-model-simulation-crashes": (40994, 540, 18, 2),
    "wilt": (40983, 4839, 5, 2),
    "car": (40975, 1728, 6, 4),
    "segment": (40984, 2310, 16, 7),
    "mfeat-pixel": (40979, 2000, 240, 10),
    "jungle_chess_2pcs_raw_endgame_complete": (41027, 44819, 6, 3),
    "Internet-Advertisements": (40978, 3279, 1558, 2),
    "dna": (40670, 3186, 180, 3),
    "churn": (40701, 5000, 20, 2),
    "connect-4": (40668, 67557, 42, 3),
    "numerai28.6": (23517, 96320, 21, 2),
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
        "file": f"data/{_TEST_SPLIT}",
        "text": ["text"],
        "label": "label",
        "shape": [7600, 1, 4],
    },
    "dbpedia_14": {
        "title": "DBpedia",
        "repository": "fancyzhx/dbpedia_14",
        "file": f"dbpedia_14/{_TEST_SPLIT}",
        "text": ["title", "content"],
        "label": "label",
        "shape": [70000, 1, 14],
    },
    "yahoo_answers": {
        "title": "Yahoo Answers",
        "repository": "community-datasets/yahoo_answers_topics",
        "file": f"yahoo_answers_topics/{_TEST_SPLIT}",
        "text": ["question_title", "question_content", "best_answer"],
        "label": "topic",
        "shape": [60000, 1, 10],
    },
}
_ENCODERS = {
    "mpnet": ("MPNet", "paraphrase-mpnet-base-v2"),
    "roberta": ("RoBERTa", "stsb-distilroberta-base-v2"),
    "glove": ("GloVe", "average_word_embeddings_glove.6B.300d"),
    "minilm": ("MiniLM", "all-MiniLM-L6-v2"),  # Not one of the paper's: a quick stand-in.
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
    **{name: {"corpus": name} for name in CORPORA},
    # scikit-learn ships these, its wdbc being OpenML's before rounding to six decimals.
    "wdbc": {"bundled": "breast_cancer"},
    "digits": {"bundled": "digits"},
    "wine": {"bundled": "wine"},
    "iris": {"bundled": "iris"},
}
SUITES = {"generic": list(_OPENML), "nlp": [n for n in _TEXT_SETS if not n.endswith("-minilm")]}
