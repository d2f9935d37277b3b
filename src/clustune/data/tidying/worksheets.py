"""What only a worksheet has: merged cells, and formulas with no stored value."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from clustune.data.options import Options, folded
from clustune.data.sheet import Row, Span
from clustune.data.tidying.headers import filled
from clustune.errors import InputError


def unmerged(rows: Iterable[Row], merged: Sequence[Span]) -> Iterator[Row]:
    """With a merged value in each of its cells, if it starts in these rows."""
    starting = defaultdict(list)
    for span in merged:
        starting[span.rows.start].append(span)
    values: dict[Span, str] = {}
    for number, cells in rows:
        values = {span: value for span, value in values.items() if number in span.rows}
        for span in starting.get(number, []):
            is_banner = len(span.columns) > 1 and filled(cells) == 1 and not values
            if span.columns.start < len(cells) and not is_banner:
                values[span] = cells[span.columns.start]
        for span, value in values.items():
            for place in span.columns[: len(cells) - span.columns.start]:
                cells[place] = value
        yield number, cells


def refuse_uncomputed(
    cells: Iterable[tuple[int, int]], names: Sequence[str], options: Options
) -> None:
    """Unless their columns are not used."""
    wanted = {folded(name) for name in (*options.features, *options.text)}
    dropped = set(map(folded, options.drop))
    for row, place in cells:
        name = names[place] if place < len(names) else ""
        is_unused = folded(name) in dropped or (wanted and folded(name) not in wanted)
        if not (name and is_unused) or folded(name) == folded(options.label or ""):
            where = f"column {name!r}, row {row}" if name else f"row {row}"
            raise InputError(
                f"{where}: the formula has no stored value",
                "open the workbook in a spreadsheet program, and save it from there",
            )
