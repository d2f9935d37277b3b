"""Free text, by its meaning and by its words."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from clustune.core.costs import imported
from clustune.core.layout import Role
from clustune.core.matrix import Matrix
from clustune.core.size import check_size
from clustune.data.columns.categories import too_many
from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Members, Profile, Setup
from clustune.data.columns.markup import without_markup
from clustune.data.columns.tokens import count_words, plain_tokens, tokens
from clustune.data.columns.traits import Contrast, marker_contrast
from clustune.data.columns.vocabulary import common_words, with_buckets, word_counts
from clustune.data.notation import joined
from clustune.data.sources.hub import LATEST
from clustune.data.sources.meanings import new_encoder, open_encoder, suited_encoder
from clustune.errors import InputError, Note, Remark, Setting

WORDS_ONLY = "words"  # in place of an encoder's name

_WORDS_OF_PROSE = 3.5  # Names and places have fewer.
_TEXTS_TO_TELL_PROSE = 1000
MOST_TOKENS = 128  # A text's start tells its topic, and the time grows with its length.
_WIDTH_BESIDE_OTHERS = 10
_WIDTH_ALONE = 100  # of its meaning, and of its words
_TEXTS_AT_ONCE = 100_000
SHOWN_CHARACTERS = 300
_PROFILED_WORDS = 5
_STUMPS = {"aren", "couldn", "didn", "doesn", "don", "hasn", "haven", "isn", "ll", "ve", "wasn"}


@dataclass(frozen=True)
class Prose(Kind):
    """All columns of text, joined. Its facts are its meaning, then the TF-IDF of its words."""

    words: list[str] = field(default_factory=list)
    encoder: str | None = None
    revision: str = LATEST  # its commit, if it is from the hub
    prompt: str = ""  # what it expects before each text
    probe: np.ndarray | None = None  # tells that encoder from any other
    most_tokens: int | None = None
    weights: np.ndarray | None = None  # of the words
    # The facts less `centre` are put on `axes`. Without those, words stay counts.
    centre: np.ndarray | None = None
    axes: np.ndarray | None = None
    meaning_axes: int = 0  # Of a text alone, so many of the first hold nothing but its meaning.
    any_script: bool = True  # Models of format 1 know only runs of letters and digits.
    strips_markup: bool = False  # Models before format 3 read HTML as it is written.

    role = Role.TEXT

    @property
    def description(self) -> str:
        return "text"

    @classmethod
    def recognise(cls, cells: Cells) -> "Prose | None":
        distinct, rows = len(cells.distinct), len(cells.text)
        # Free text is no category just because one text was pasted into most rows.
        copies = cells.text.value_counts().to_numpy().max(initial=1) - 1
        varied = too_many(distinct, rows) or too_many(distinct, rows - copies)
        return cls([cells.name]) if varied and is_prose(cells) else None

    @classmethod
    def joined(cls, neighbours: list["Prose"]) -> list[Kind]:
        return [cls([name for kind in neighbours for name in kind.names], strips_markup=True)]

    def read(self, source: Source) -> np.ndarray:
        columns = [source[name].text.fillna("") for name in self.names]
        return joined(one.map(without_markup) if self.strips_markup else one for one in columns)

    def learn(self, values: np.ndarray, setup: Setup, notes: list[Note]) -> Kind | None:
        values = np.sort(values)  # The random axes would depend on the order of the rows.
        learnt, words = self._with_encoder(values, setup, notes), common_words(values)
        words = words if learnt.encoder else with_buckets(words, values)
        learnt = replace(learnt, words=words if len(words) > 1 else [])
        ways = [f"its meaning to {learnt.encoder}"] * bool(learnt.encoder)
        ways += [f"its {len(learnt.words):,} commonest words"] * bool(learnt.words)
        if not ways:
            notes.append(f"left out {self.name!r}, whose texts have no words in common")
            return None
        notes.append(f"read {self.name!r} as text, by {' and '.join(ways)}")
        if setup.alone and not learnt.encoder:
            return learnt
        if learnt.words:
            texts_with_word = np.ravel(learnt._counts(values, learnt.words).sign().sum(axis=0))
            learnt = replace(learnt, weights=np.log(len(values) / texts_with_word) + 1)
        facts = learnt._facts(values)
        if not setup.alone:
            together = sparse.hstack([sparse.csr_array(part) for part in facts], "csr")
            centre, axes = _leading_axes(together, _WIDTH_BESIDE_OTHERS)
            return replace(learnt, centre=centre, axes=axes)
        centres, axes = zip(*(_leading_axes(part, _WIDTH_ALONE) for part in facts), strict=True)
        learnt = replace(
            learnt, centre=np.concatenate(centres), axes=scipy.linalg.block_diag(*axes)
        )
        return replace(learnt, meaning_axes=len(axes[0]))

    def _with_encoder(self, values: np.ndarray, setup: Setup, notes: list[Note]) -> "Prose":
        if setup.encoder == WORDS_ONLY:
            return self
        try:
            encoder = new_encoder(setup.encoder or suited_encoder(list(values)), MOST_TOKENS)
        except InputError as error:
            if setup.encoder:
                raise
            lost = "so texts go by their words alone, and those that say one thing in other words"
            said = f"{error.cause}, {lost} may land apart"
            remedies = "run this once with a network", Setting("encoder", "FOLDER", "for a copy")
            notes.append(Remark(said, remedies=remedies))
            return self
        named = replace(self, encoder=encoder.name, revision=encoder.revision)
        return replace(named, prompt=encoder.prompt, probe=encoder.probe, most_tokens=MOST_TOKENS)

    def encode(self, values: np.ndarray) -> Matrix:
        if self.axes is None or self.centre is None:
            return self._meanings(values) if self.encoder else self._counts(values, self.words)
        check_size(len(values), len(self.axes))
        reduced = np.zeros((len(values), len(self.axes))) - self.centre @ self.axes.T
        for start in range(0, len(values), _TEXTS_AT_ONCE):
            rows = slice(start, start + _TEXTS_AT_ONCE)
            facts = self._facts(values[rows])
            axes = np.split(self.axes.T, [facts[0].shape[1]])
            reduced[rows] += sum(part @ own for part, own in zip(facts, axes, strict=False))
        return imported("sklearn.preprocessing").normalize(reduced, copy=False)

    def _facts(self, texts: np.ndarray) -> list[Matrix]:
        facts = [self._meanings(texts).astype(float)] if self.encoder else []
        if self.words:
            weighed = self._counts(texts, self.words).log1p().multiply(self.weights)
            facts.append(imported("sklearn.preprocessing").normalize(weighed.tocsr()))
        return facts

    def _meanings(self, texts: np.ndarray) -> np.ndarray:
        encoder = open_encoder(self.encoder, self.most_tokens, self.revision, self.prompt)
        if self.probe is not None:
            encoder.check(self.probe)
        return encoder(list(texts))

    def _counts(self, texts: np.ndarray, words: list[str]) -> Matrix:
        return word_counts(texts, words, tokens if self.any_script else plain_tokens)

    def contrast(self, values: np.ndarray, counted: bool) -> Contrast | None:
        if not (words := _key_words(values)):
            return None
        return marker_contrast(words, self._counts(values, words), self.name)

    def profile(self, values: np.ndarray, members: Members) -> Profile:
        """The words that each cluster uses most, beyond the other clusters."""
        if not (words := _key_words(values)):
            return {}
        shares = (members @ self._counts(values, words).sign()).toarray()
        excess = shares - shares.mean(axis=0) * (len(shares) > 1)
        best = np.argsort(-excess, axis=1, kind="stable")[:, :_PROFILED_WORDS]
        return {self.name: [", ".join(np.take(words, places)) for places in best]}

    def shown(self, values: np.ndarray, only: list[str] | None) -> dict[str, list[str]]:
        most = SHOWN_CHARACTERS
        return {self.name: [text[:most] + "…" * (len(text) > most) for text in values]}


def is_prose(cells: Cells) -> bool:
    hashes = pd.util.hash_pandas_object(cells.distinct, index=False).to_numpy()
    some = cells.distinct.iloc[hashes.argsort()[:_TEXTS_TO_TELL_PROSE]]  # the same in any order
    return bool(some.map(count_words).mean() >= _WORDS_OF_PROSE)


def _leading_axes(facts: Matrix, count: int) -> tuple[np.ndarray, np.ndarray]:
    centre = np.ravel(facts.mean(axis=0))
    svd = imported("sklearn.utils.extmath").randomized_svd
    axes = svd(facts, min(count, *facts.shape), n_iter=5, random_state=0)[2]
    return centre, axes.astype(np.float32)


def _key_words(texts: np.ndarray) -> list[str]:
    return [word for word in common_words(texts) if word not in _STUMPS]
