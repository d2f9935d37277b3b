"""Embed texts with sentence-transformers, the only part of the package that needs torch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from clustune.core.digests import digest
from clustune.errors import InputError, describe
from clustune.storage.arrays import read_arrays, write_arrays

CHUNK = 512  # texts per saved file: the most that an interruption loses
_STATIC = ":static"  # After a model's name, it asks for its vectors of words, without context.


def load_encoder(name: str, device: str | None = None) -> Any:
    """With no `device`, the library takes a GPU if there is one."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError("an encoder needs sentence-transformers", "install it with pip") from None
    try:
        if name.endswith(_STATIC):
            return SentenceTransformer(
                modules=_word_means(name.removesuffix(_STATIC)), device=device
            )
        return SentenceTransformer(name, device=device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {name!r} could not be loaded ({describe(error)}); check its name and "
            "the network, or give a model's folder"
        ) from error


def _word_means(model: str) -> list[Any]:
    """The modules of the paper's GloVe encoder, around the table that a model reads words with."""
    from sentence_transformers.sentence_transformer import modules
    from transformers import AutoModel, AutoTokenizer

    numbers = AutoTokenizer.from_pretrained(model).get_vocab()
    words = sorted(token for token in numbers if token.isalnum())
    table = AutoModel.from_pretrained(model).get_input_embeddings().weight.detach()
    vectors = table[[numbers[word] for word in words]]
    tokenizer = modules.tokenizer.WhitespaceTokenizer(words, do_lower_case=True)
    return [modules.WordEmbeddings(tokenizer, vectors), modules.Pooling(table.shape[1])]


def embed(
    texts: list[str], encoder: str, cache: Path, progress: Callable[[int], None]
) -> np.ndarray:
    """`cache` belongs to this encoder, and keeps finished chunks for a later call."""
    model, chunks = None, []
    for start in range(0, len(texts), CHUNK):
        chunk = texts[start : start + CHUNK]
        path = cache / f"{digest(chunk)}.npz"
        try:
            chunks.append(read_arrays(path)["X"])
        except Exception:  # Absent or damaged, it is made again.
            model = model or load_encoder(encoder)
            chunks.append(model.encode(chunk, batch_size=32, show_progress_bar=False))
            write_arrays(path, {"X": chunks[-1]}, {})
        progress(start + len(chunk))
    return np.vstack(chunks)
