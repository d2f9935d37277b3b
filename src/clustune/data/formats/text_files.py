"""Open a text file, compressed or not."""

import io
from pathlib import Path
from typing import IO

from xopen import xopen

from clustune.core.size import MAX_ROWS, MAX_VALUES, check_size
from clustune.data.limits import check_text_size
from clustune.storage.encoding import decode

_HEADER_LINES = 1000


def open_text(path: Path) -> IO[str]:
    # Files that were joined keep their byte-order marks.
    content = decode(_content(path)).replace("\n\ufeff", "\n").encode()
    # StringIO would take four bytes for each character.
    return io.TextIOWrapper(io.BytesIO(content), "utf-8")


def check_lines(file: IO[str], columns: int = 1, quoted: bool = False) -> None:
    """Refuse far too many rows before any is parsed. A `quoted` cell may span lines."""
    most = min(MAX_ROWS, MAX_VALUES // columns) + _HEADER_LINES
    if sum(text.count("\n") for text in iter(lambda: file.read(1 << 22), "")) > most:
        file.seek(0)
        rows, in_quotes = 0, False
        for line in file:
            in_quotes ^= quoted and line.count('"') % 2 == 1
            rows += not in_quotes and bool(line.strip(" \t\n,;|"))
        if rows > most:
            check_size(rows, columns)
    file.seek(0)


def _content(path: Path) -> bytes:
    check_text_size(path.stat().st_size)
    content = io.BytesIO()
    # Given no name, xopen goes by the content: browsers unzip a download and keep its ".gz".
    with xopen(io.BytesIO(path.read_bytes()), "rb", threads=0) as file:
        while content.write(file.read(1 << 22)):
            check_text_size(content.tell())
    return content.getvalue()
