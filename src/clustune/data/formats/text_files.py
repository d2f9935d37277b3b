"""Open a text file, compressed or not."""

import io
from pathlib import Path
from typing import IO

from xopen import xopen

from clustune.data import limits
from clustune.errors import InputError
from clustune.storage.encoding import decode


def open_text(path: Path) -> IO[str]:
    # StringIO would take four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(decode(_content(path)).encode()), "utf-8")


def _content(path: Path) -> bytes:
    _check(path.stat().st_size)
    content = io.BytesIO()
    # Given no name, xopen goes by the content: browsers unzip a download and keep its ".gz".
    with xopen(io.BytesIO(path.read_bytes()), "rb", threads=0) as file:
        while content.write(file.read(1 << 22)):
            _check(content.tell())
    return content.getvalue()


def _check(size: int) -> None:
    if size > limits.MAX_TEXT_BYTES:
        limit = limits.MAX_TEXT_BYTES / 1e9
        raise InputError(
            f"it is past the limit of {limit:g} GB of text", "save it as Parquet or npy"
        )
