"""Tables saved as JSON or JSON Lines."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

from clustune.core.size import check_size
from clustune.data.formats.text_files import open_text
from clustune.data.options import Options
from clustune.data.sheet import Notation, Sheet
from clustune.errors import InputError


def read_json_lines(path: Path, options: Options) -> Sheet:
    records = {}
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                records[number] = record = _record(line, number)
                check_size(len(records), len(record))
    return _from_records(records)


def read_json(path: Path, options: Options) -> Sheet:
    """One object per row: in a list, under the row numbers 0, 1, ..., or one on each line."""
    with open_text(path) as file:
        try:
            content = json.load(file)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            return read_json_lines(path, options)
    if isinstance(content, dict) and list(content) == [str(i) for i in range(len(content))]:
        content = list(content.values())
    if not (isinstance(content, list) and all(isinstance(row, dict) for row in content)):
        raise InputError(
            "it is not a list with one object per row", 'in pandas, save with orient="records"'
        )
    check_size(len(content), max(map(len, content), default=0))
    return _from_records(dict(enumerate(content, 1)))


def _from_records(records: dict[int, dict[str, Any]]) -> Sheet:
    frame = pd.DataFrame(list(records.values()), list(records), dtype=object)
    return Sheet(frame, notation=Notation(stores_numbers=True))


def _record(line: str, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"line {number} is not a JSON object", "write one whole object per line")
    return record
