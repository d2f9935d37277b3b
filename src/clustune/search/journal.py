"""An append-only record of what one algorithm did on one matrix.

A journal is a folder. Each job appends to a file of its own and reads those of all others, so a
setting that any search has tried is never tried again. docs/architecture.md gives the format.
"""

import json
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clustune.digests import canonical
from clustune.errors import InputError

FORMAT = 1
Record = dict[str, Any]


class Journal:
    """With no folder, it lasts as long as the object does."""

    def __init__(self, folder: Path | None = None, writer: str = "") -> None:
        self._records: dict[tuple[str, str], Record] = {}
        self._path = folder / f"{writer}.journal" if folder else None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            for path in sorted(folder.glob("*.journal")):
                self._records.update(((r["kind"], r["key"]), r) for r in read_records(path))

    def get(self, kind: str, key: str) -> Record | None:
        return self._records.get((kind, key))

    def add(self, kind: str, key: str, **fields: Any) -> Record:
        record = self._records[kind, key] = {"format": FORMAT, "kind": kind, "key": key, **fields}
        if self._path:
            text = canonical(record).encode()
            with self._path.open("ab") as file:
                # The newline comes first, so that a torn line cannot swallow the next record.
                file.write(b"\n%08x %b" % (zlib.crc32(text), text))
        return record


def read_records(path: Path) -> Iterator[Record]:
    """The intact records of one file. A damaged line only means that its trial runs again."""
    for line in path.read_bytes().split(b"\n"):
        checksum, _, text = line.partition(b" ")
        if checksum == b"%08x" % zlib.crc32(text) and text:
            record = json.loads(text)
            if record["format"] > FORMAT:
                raise InputError(f"{path} was written by a newer clustune; upgrade to read it")
            yield record
