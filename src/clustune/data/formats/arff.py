"""Weka's ARFF, with the parts that liac-arff lacks or rounds: dates, weights and integers."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import arff
import pandas as pd

from clustune.core.size import check_size
from clustune.data.formats.text_files import check_lines, open_text
from clustune.data.options import Options
from clustune.data.sheet import Sheet

_ATTRIBUTE = re.compile(
    r"""\s*@attribute\s+("[^"]*"|'(?:[^'\\]|\\.)*'|\S+)\s+(integer|real|numeric|string|date)\b(.*)""",
    re.IGNORECASE,
)
_WEIGHT = re.compile(r"(,|(?<=\}))\s*\{\s*[-+.\deE]+\s*\}\s*$")
_JAVA_TIME = {"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m"}
_JAVA_TIME |= {"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "mm": "%M", "ss": "%S"}
_JAVA_TIME |= {"SSS": "%f", "a": "%p", "EEE": "%a", "Z": "%z", "XXX": "%z"}


def read_arff(path: Path, options: Options) -> Sheet:
    dates: dict[str, str] = {}
    weighted: list[int] = []
    with open_text(path) as file:
        check_lines(file)
        content = arff.load(_plain_lines(file, dates, weighted))
    check_size(len(content["data"]), len(content["attributes"]))
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    notes = [f"ignored the weights of {len(weighted):,} row(s)"] * bool(weighted)
    for name, kind in content["attributes"]:
        if isinstance(kind, list):
            frame[name] = pd.Categorical(frame[name], list(dict.fromkeys(kind)))
        elif kind != "STRING":
            frame[name] = frame[name].astype(float)
        elif name in dates and name not in (options.label, *options.drop, *options.categories):
            with suppress(ValueError):  # Left as text, it is treated as any other file's dates.
                frame[name] = _days(frame[name], dates[name])
                notes.append(f"read the dates in {name!r} as days since 1970")
    return Sheet(frame, declared=True, notes=notes)


def _plain_lines(lines: Iterable[str], dates: dict[str, str], weighted: list[int]) -> Iterator[str]:
    """Fills `dates` with each date attribute's format, and `weighted` with line numbers."""
    for number, line in enumerate(lines, 1):
        if attribute := _ATTRIBUTE.match(line):
            name, kind, rest = attribute.groups()
            if kind.lower() == "date":
                dates[name.strip("\"'")] = rest.strip().strip("\"'")
            line = f"@attribute {name} {'string' if kind.lower() in ('date', 'string') else 'real'}"
        elif line.rstrip().endswith("}") and not line.lstrip().startswith(("@", "%")):
            line, found = _WEIGHT.subn("", line)
            weighted += [number] * found
        yield line


def _days(cells: pd.Series, java_format: str) -> pd.Series:
    def translated(part: re.Match[str]) -> str:
        return part[1] or _JAVA_TIME.get(part[0], part[0])

    form = re.sub(r"'([^']*)'|([A-Za-z])\2*", translated, java_format) or "ISO8601"
    times = pd.to_datetime(cells, format=form, utc=True)
    return (times - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
