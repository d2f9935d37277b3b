"""Tables saved as JSON or JSON Lines."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clustune.data.formats.records import record_frame
from clustune.data.formats.text_files import check_lines, open_text
from clustune.data.options import Options
from clustune.data.sheet import Notation, Sheet
from clustune.errors import InputError


def read_json_lines(path: Path, options: Options) -> Sheet:
    with open_text(path) as file:
        check_lines(file)
        numbers = [number for number, line in enumerate(file, 1) if line.strip()]
        file.seek(0)
        return _from_records(map(_record, filter(str.strip, file), numbers), numbers)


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
    notes = []
    if isinstance(content, dict):  # An API's answer wraps its rows, as in {"data": [...]}.
        tables = [key for key, value in content.items() if value and _is_table(value)]
        if len(tables) == 1:
            content, notes = content[tables[0]], [f"read the rows under {tables[0]!r}"]
    if not _is_table(content):
        raise InputError(
            "it is not a list with one object per row", 'in pandas, save with orient="records"'
        )
    return _from_records(content, list(range(1, len(content) + 1))).noting(*notes)


def _is_table(content: Any) -> bool:
    return isinstance(content, list) and all(isinstance(row, dict) for row in content)


def _from_records(records: Iterable[dict[str, Any]], numbers: list[int]) -> Sheet:
    frame = record_frame(records, object).set_axis(numbers)
    return Sheet(frame, notation=Notation(stores_numbers=True))


def _record(line: str, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except ValueError:
        record = None
    if not isinstance(record, dict):
        raise InputError(f"line {number} is not a JSON object", "write one whole object per line")
    return record
