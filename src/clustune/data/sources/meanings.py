"""The meanings of texts, as unit vectors, for one clustering."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from importlib.util import find_spec

import numpy as np
from platformdirs import user_cache_path

from clustune.core.costs import imported
from clustune.core.digests import digest
from clustune.data.sources import model_files
from clustune.data.sources.embedding import CachedEncoder, Encode, Progress
from clustune.data.sources.hub import ENGLISH, LATEST, MULTILINGUAL, model_folder, pinned
from clustune.data.sources.onnx_model import OnnxModel
from clustune.data.sources.torch_model import torch_model
from clustune.errors import InputError, describe

_PROBE = "Two encoders are the same if they agree on this sentence."
_SAME_COSINE = 0.995  # Exports of one model agree so far, and two models never do.
_BATCH_SIZE = 256
_FEWEST_CACHED = 50  # Fewer texts are embedded in less time than a full cache is searched.
_MOST_BATCHES = 8000  # in the cache, or about 2 GB
_MOST_CHARACTERS = 10_000  # No model reads further, and cutting tokens costs time.
_TEXTS_TO_TELL_LANGUAGE = 300
_LEAST_FOREIGN = 0.07  # of the texts, in all other languages together
_SURELY_FOREIGN = 10  # in log-likelihood over English; 2% of English headlines reach it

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
    written = sorted(filter(None, texts))
    some = written[:: len(written) // _TEXTS_TO_TELL_LANGUAGE + 1]
    foreign = sum(map(_is_foreign, some))
    return MULTILINGUAL if foreign > _LEAST_FOREIGN * len(some) else ENGLISH


def _is_foreign(text: str) -> bool:
    import py3langid

    scores = dict(py3langid.rank(text[:500]))
    english = max(scores["en"], scores.get("pcm", -np.inf))  # Keywords pass for Pidgin English.
    return bool(max(scores.values()) - english > _SURELY_FOREIGN)


def new_encoder(name: str, most_tokens: int) -> "Encoder":
    """For a new clustering, which keeps the arguments of `open_encoder` for its later rows."""
    name, revision = pinned(name)
    with _as_damage(name):
        prompt = model_files.default_prompt(model_folder(name, revision))
    return open_encoder(name, most_tokens, revision, prompt)


class Encoder:
    def __init__(
        self, name: str, most_tokens: int | None, revision: str = LATEST, prompt: str = ""
    ) -> None:
        self.name, self.revision, self.prompt = name, revision, prompt
        with _as_damage(name):
            self._encode = _loaded(name, most_tokens, revision, prompt)
            self.probe = self._vectors([_PROBE])[0]  # It tells this model from any other.
        self._folder = user_cache_path("clustune") / "vectors"
        own = self._folder / digest(self.probe.tobytes().hex(), most_tokens)
        self._cached = CachedEncoder(self._vectors, own)

    def check(self, probe: np.ndarray) -> None:
        if probe.shape != self.probe.shape or probe @ self.probe.astype(float) < _SAME_COSINE:
            raise InputError(
                f"the encoder {self.name!r} is not the one that these clusters were found with",
                "put that one back",
                "cluster again",
            )

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        threads, progress = _work.get()
        distinct = sorted(sorted(set(texts)), key=len)
        if 0 < len(distinct) < _FEWEST_CACHED:
            known = dict(zip(distinct, self._vectors(distinct), strict=True))
        else:
            known = self._cached.known(distinct)
        if new := [text for text in distinct if text not in known]:
            self._make_room()
            vectors = self._cached.embed(new, _BATCH_SIZE, progress, threads)
            known |= zip(new, vectors, strict=True)
        return np.array([known[text] for text in texts], np.float32)

    def _make_room(self) -> None:
        """The oldest batches go first, of whatever encoder."""
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            batches = sorted(self._folder.glob("*/*.npz"), key=lambda path: path.stat().st_mtime)
            for path in batches[:-_MOST_BATCHES]:
                path.unlink()

    def _vectors(self, texts: list[str]) -> np.ndarray:
        """In the cache's precision, so that a second run gives the same clusters."""
        vectors = self._encode([text[:_MOST_CHARACTERS] for text in texts])
        return imported("sklearn.preprocessing").normalize(vectors).astype(np.float16)


open_encoder = lru_cache(1)(Encoder)


@contextmanager
def _as_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # Each of three libraries has errors of its own.
        cause = f"the encoder {name!r} is damaged or of an unknown kind ({describe(error)[:120]})"
        raise InputError(cause, "download it again", "choose another") from None


def _loaded(name: str, most_tokens: int | None, revision: str, prompt: str) -> Encode:
    folder = model_folder(name, revision)
    if model_files.runs_in_onnx(folder):
        return OnnxModel(folder, most_tokens, prompt).encode
    if not find_spec("sentence_transformers"):
        raise InputError(
            f"the encoder {name!r} has no tokenizer.json with a model.onnx or BERT's weights",
            "choose another",
            "install sentence-transformers, which runs more kinds",
        )
    return torch_model(str(folder))  # It adds the model's prompt itself.
