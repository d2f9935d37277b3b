"""Free text, by its words or through an encoder."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.preprocessing import normalize

from clustune.core.layout import Role
from clustune.core.matrix import Matrix
from clustune.data.columns.categories import too_many
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Setup
from clustune.data.columns.tokens import count_words, plain_tokens, tokens
from clustune.data.columns.traits import Contrast, marker_contrast
from clustune.data.notation import joined
from clustune.data.sources.embedding import load_encoder
from clustune.errors import Note

_WORDS_OF_PROSE = 3.5  # Names and places have fewer.
_MOST_WORDS = 4000
_WIDTH_BESIDE_OTHERS = 10
_SHOWN_CHARACTERS = 300
_STUMPS = {"aren", "couldn", "didn", "doesn", "don", "hasn", "haven", "isn", "ll", "ve", "wasn"}

_encoder = lru_cache(1)(load_encoder)


@dataclass(frozen=True)
class Prose(Kind):
    """All columns of text, joined."""

    words: list[str] = field(default_factory=list)
    encoder: str | None = None
    # Beside other columns, text is reduced: its rows times `weights`, less `centre`, on `axes`.
    weights: np.ndarray | None = None
    centre: np.ndarray | None = None
    axes: np.ndarray | None = None
    any_script: bool = True  # Models of format 1 know only runs of letters and digits.

    role = Role.TEXT

    @classmethod
    def recognise(cls, cells: Cells, notes: list[Note]) -> "Prose | None":
        varied = too_many(len(cells.distinct), len(cells.text))
        return cls([cells.name]) if varied and is_prose(cells) else None

    @classmethod
    def joined(cls, neighbours: list["Prose"]) -> list[Kind]:
        return [cls([name for kind in neighbours for name in kind.names])]

    def read(self, source: Source) -> np.ndarray:
        return joined(source[name].text.fillna("") for name in self.names)

    def learn(self, values: np.ndarray, setup: Setup, notes: list[Note]) -> Kind | None:
        words = [] if setup.encoder else _vocabulary(values)
        if not (words or setup.encoder):
            notes.append(f"left out {self.name!r}, whose texts have no words in common")
            return None
        how = f"with {setup.encoder}" if setup.encoder else f"by its {len(words):,} commonest words"
        notes.append(f"read {self.name!r} as text, {how}")
        learnt = replace(self, words=words, encoder=setup.encoder)
        if setup.alone:
            return learnt
        text = learnt.encode(values)
        if words:
            texts_with_word = np.ravel(text.sign().sum(axis=0))
            learnt = replace(learnt, weights=np.log(len(values) / texts_with_word) + 1)
        width = max(min(_WIDTH_BESIDE_OTHERS, min(text.shape) - 1), 1)
        axes = PCA(width, random_state=0).fit(learnt._weighed(text))
        return replace(learnt, centre=axes.mean_, axes=axes.components_)

    def encode(self, values: np.ndarray) -> Matrix:
        if self.encoder:
            text = _encoder(self.encoder).encode(list(values), normalize_embeddings=True)
        else:
            text = self._counts(values, self.words)
        if self.axes is None:
            return text
        return normalize(self._weighed(text) @ self.axes.T - self.centre @ self.axes.T)

    def _counts(self, texts: np.ndarray, words: list[str]) -> Matrix:
        analyzer = tokens if self.any_script else plain_tokens
        counts = CountVectorizer(analyzer=analyzer, vocabulary=words).transform(texts)
        return sparse.csr_array(counts, dtype=float)

    def _weighed(self, text: Matrix) -> Matrix:
        return text if self.encoder else normalize(text.log1p().multiply(self.weights).tocsr())

    def contrast(self, values: np.ndarray, counted: bool) -> Contrast | None:
        if not (words := [word for word in _vocabulary(values) if word not in _STUMPS]):
            return None
        return marker_contrast(words, self._counts(values, words), self.name)

    def shown(self, values: np.ndarray, only: list[str] | None) -> dict[str, list[str]]:
        most = _SHOWN_CHARACTERS
        return {self.name: [text[:most] + "…" * (len(text) > most) for text in values]}


def is_prose(cells: Cells) -> bool:
    return bool(cells.distinct[:1000].map(count_words).mean() >= _WORDS_OF_PROSE)


def _telling_tokens(text: str) -> list[str]:
    return [token for token in tokens(text) if token not in ENGLISH_STOP_WORDS]


def _vocabulary(texts: np.ndarray) -> list[str]:
    counter = CountVectorizer(analyzer=_telling_tokens, min_df=2, max_features=_MOST_WORDS)
    try:
        words = counter.fit(texts).get_feature_names_out().tolist()
    except ValueError:  # No word occurs twice.
        return []
    return words if len(words) > 1 else []
