"""The meanings of texts, as unit vectors, for one clustering."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from importlib.util import find_spec

import numpy as np
import pandas as pd

from clustune.core.costs import imported
from clustune.data.sources.embedding import load_encoder
from clustune.data.sources.onnx_model import OnnxModel, model_folder, runs_in_onnx
from clustune.data.sources.vector_cache import VectorCache
from clustune.errors import InputError, describe

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_PROBE = "Two encoders are the same if they agree on this sentence."
_SAME_COSINE = 0.995  # Exports of one model agree so far, and two models never do.
_TEXTS_AT_ONCE = 256
_MOST_CHARACTERS = 10_000  # No model reads further, and cutting tokens costs time.
_TEXTS_TO_TELL_LANGUAGE = 300
_LEAST_OTHER_LANGUAGE = 0.1  # of the texts

Progress = Callable[[float], None]  # the share of the new texts that is done
_work: ContextVar[tuple[int, Progress | None]] = ContextVar("work", default=(1, None))


@contextmanager
def embedding_on(threads: int, progress: Progress | None = None) -> Iterator[None]:
    token = _work.set((threads, progress))
    try:
        yield
    finally:
        _work.reset(token)


def suited_encoder(texts: Sequence[str]) -> str:
    """The English model is twice as quick, and better on English."""
    import py3langid

    some = texts[:_TEXTS_TO_TELL_LANGUAGE]
    languages = pd.Series([py3langid.classify(text[:500])[0] for text in some if text])
    shares = languages.value_counts(normalize=True)
    others = shares.drop(["en", "pcm"], errors="ignore")  # Keywords pass for Pidgin English.
    is_english = shares.get("en", 0) > 0.5 and not (others >= _LEAST_OTHER_LANGUAGE).any()
    return ENGLISH if is_english else MULTILINGUAL


class Encoder:
    def __init__(self, name: str, most_tokens: int | None) -> None:
        self.name = name
        self._encode = _loaded(name, most_tokens)
        self.probe = self._vectors([_PROBE])[0]  # It tells this model from any other.
        self._cache = VectorCache(self.probe.tobytes() + str(most_tokens).encode())

    def check(self, probe: np.ndarray) -> None:
        if probe.shape != self.probe.shape or probe @ self.probe.astype(float) < _SAME_COSINE:
            raise InputError(
                f"the encoder {self.name!r} is not the one that these clusters were found with",
                "put that one back",
                "cluster again",
            )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        threads, progress = _work.get()
        distinct = list(dict.fromkeys(texts))
        known = self._cache.get(distinct)
        new = sorted((text for text in distinct if text not in known), key=len)
        parts = [new[at : at + _TEXTS_AT_ONCE] for at in range(0, len(new), _TEXTS_AT_ONCE)]
        pool = ThreadPoolExecutor(threads)
        try:
            for done, vectors in enumerate(pool.map(self._vectors, parts)):
                self._cache.put(parts[done], vectors)
                known |= zip(parts[done], vectors, strict=True)
                if progress:
                    progress((done + 1) / len(parts))
        finally:
            pool.shutdown(cancel_futures=True)
        return np.array([known[text] for text in texts], np.float32)

    def _vectors(self, texts: list[str]) -> np.ndarray:
        """In the cache's precision, so that a second run gives the same clusters."""
        vectors = self._encode([text[:_MOST_CHARACTERS] for text in texts])
        return imported("sklearn.preprocessing").normalize(vectors).astype(np.float16)


open_encoder = lru_cache(1)(Encoder)


def _loaded(name: str, most_tokens: int | None) -> Callable[[list[str]], np.ndarray]:
    folder = model_folder(name)
    if runs_in_onnx(folder):
        try:
            return OnnxModel(folder, most_tokens).encode
        except Exception as error:  # Each of three libraries has errors of its own.
            cause = f"the encoder {name!r} is damaged ({describe(error)[:120]})"
            raise InputError(cause, f"download the files in {folder} again") from None
    if not find_spec("sentence_transformers"):
        raise InputError(
            f"the encoder {name!r} has no tokenizer.json with a model.onnx or BERT's weights",
            "choose another",
            "install sentence-transformers, which runs more kinds",
        )
    return load_encoder(name).encode
