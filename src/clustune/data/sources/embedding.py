"""Embed texts with sentence-transformers, the only part of the package that needs torch."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from clustune.core.digests import digest
from clustune.errors import InputError, describe
from clustune.storage.arrays import read_arrays, write_arrays

CHUNK = 512  # texts per saved file: the most that an interruption loses


def load_encoder(name: str, device: str | None = None) -> Any:
    """With no `device`, the library takes a GPU if there is one."""
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError:
        raise InputError("an encoder needs sentence-transformers", "install it with pip") from None
    try:
        return SentenceTransformer(name, device=device)
    except (OSError, ValueError) as error:
        raise InputError(
            f"the encoder {name!r} could not be loaded ({describe(error)}); check its name and "
            "the network, or give a model's folder"
        ) from error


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
