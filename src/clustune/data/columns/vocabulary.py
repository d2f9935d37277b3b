"""The words that a model may hold. People share models, so no word may point to one person."""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from scipy import sparse

from clustune.core.costs import imported
from clustune.data.columns.tokens import tokens

_COUNTING = "sklearn.feature_extraction.text"  # slow to import, so only for a table with texts
_FEWEST_TEXTS = 5  # that must use a word
_TEXTS_FOR_ONE_MORE = 200  # Among more texts, one person has written more. It doubles at most.
_MOST_WORDS = 4000
_COSINE_OF_COPIES = 0.75
_BUCKETS = 256  # so few that each stands for thousands of possible words
_BUCKET_MARK = "#"  # No word has it.
_ADDRESS = r"(?<![\w.+-])[\w.+-]*@[\w.-]+"  # of e-mail, or a handle
_LONG_NUMBER = r"\d(?:\D{0,3}\d){4,}"  # five digits or more, also in groups
_PERSONAL = re.compile(f"{_ADDRESS}|{_LONG_NUMBER}")


def common_words(texts: Iterable[str]) -> list[str]:
    """The commonest of those that several different texts use, in alphabetical order."""
    distinct = sorted({_telling_words(text) for text in set(texts)})
    fewest = _FEWEST_TEXTS + min(len(distinct) // _TEXTS_FOR_ONE_MORE, _FEWEST_TEXTS)
    uses = Counter(word for words in distinct for word in words)
    common = [word for word, count in uses.most_common(_MOST_WORDS) if count >= fewest]
    if not common:
        return []
    copied = _are_copied(distinct, common)
    return sorted(word for word, is_copied in zip(common, copied, strict=True) if not is_copied)


def with_buckets(common: list[str], texts: Iterable[str]) -> list[str]:
    """Few short texts have too few common words to go by. The other words then count too, but
    only as one byte of their checksum, from which no word can be told."""
    if len(common) >= _BUCKETS:
        return common
    uses = Counter(word for text in texts for word in _telling_words(text))
    shared = {word for word, count in uses.items() if count > 1}.difference(common)
    return common + sorted(set(map(_bucket, shared)))


def word_counts(
    texts: Iterable[str], words: list[str], tokenize: Callable[[str], list[str]] = tokens
) -> sparse.csr_array:
    """By text and word. `words` may end in buckets."""
    if not words[-1].startswith(_BUCKET_MARK):
        return _counted(texts, tokenize, words)
    known = set(words)

    def words_and_buckets(text: str) -> list[str]:
        return tokenize(text) + [_bucket(one) for one in _telling_words(text) if one not in known]

    return _counted(texts, words_and_buckets, words)


def _bucket(word: str) -> str:
    return f"{_BUCKET_MARK}{zlib.crc32(word.encode()) % _BUCKETS}"


def _counted(texts: Iterable[Any], analyzer: Callable, words: list[str]) -> sparse.csr_array:
    counter = imported(_COUNTING).CountVectorizer(analyzer=analyzer, vocabulary=words)
    return sparse.csr_array(counter.transform(texts), dtype=float)


def _telling_words(text: str) -> tuple[str, ...]:
    impersonal = _PERSONAL.sub(" ", unicodedata.normalize("NFKC", text))
    words = set(tokens(impersonal)).intersection(tokens(text))  # no stump of INV12345
    return tuple(sorted(words - imported(_COUNTING).ENGLISH_STOP_WORDS))


def _are_copied(texts: list[tuple[str, ...]], words: list[str]) -> np.ndarray:
    """Whether the texts that use each word are one text, pasted with small changes."""
    has = _counted(texts, list, words)
    lengths = np.array([max(len(text), 1) for text in texts])
    vectors = has.multiply(lengths[:, None] ** -0.5)
    users, sums = has.sum(axis=0), has.T @ vectors
    # The product of two sums of unit vectors is the sum of the cosines of all their pairs.
    squares, with_self = sums.power(2).sum(axis=1), has.T @ (has.sum(axis=1) / lengths)
    within = (squares - with_self) / (users * (users - 1))
    # What they share with the other texts too, such as a footer, does not make them copies.
    across = (sums @ vectors.sum(axis=0) - squares) / np.maximum(users * (len(texts) - users), 1)
    return within - across >= _COSINE_OF_COPIES * (1 - across)
