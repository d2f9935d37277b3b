"""A row for each item of a log, in a way that is learnt once and then holds for any later log."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clustune.data.columns.categories import Categories
from clustune.data.columns.cells import Source
from clustune.data.columns.given_codes import GivenCodes, as_codes, without_given_codes
from clustune.data.columns.headings import words_of
from clustune.data.columns.naming_rows import suspected_ids
from clustune.data.columns.numbers import Numbers
from clustune.data.columns.odd_cells import missing_notes
from clustune.data.columns.prose import Prose
from clustune.data.columns.recognition import KINDS
from clustune.data.columns.table import Column, Table, read_again, to_table
from clustune.data.columns.weights import sampling_weights
from clustune.data.logs.lines import Lines, codes_of, lines_of
from clustune.data.logs.parts import CARRIED_WAYS, WAYS, Part, as_days, carried_part, choose_part
from clustune.data.notation import as_text
from clustune.data.options import Options, find, folded
from clustune.data.sheet import Sheet
from clustune.errors import STUDY, InputError, LeftOut, Note, Rank, Remark, Setting, listed, worded

_LINES = "number of lines"
_TOTAL = re.compile(r"^total ", re.I)
_GROWING = ("number of ", "total ", "days ")  # how the headings start of what grows with the span
_LIKE_SPAN = 1.25  # times as long, at most
_EXAMINED_LINES = 50_000  # for ids
_NEARLY_ALL = 0.95
_ALIKE_COUNTS = 0.85  # their correlation
_BEYOND_CHANCE = 1.25  # times the variance among the items that chance gives
_FEWEST_TO_TELL = 100
_TO_USE = (Setting("features", ["COLUMN", "..."], "to choose the columns"),)
_FEWEST_TIMES = 3  # Midnights in a zone with summer time are two times of day.
_OF_AN_ID = {"no", "nr", "num", "number", "key", "ref", "code"}
_THINGS = {"order", "invoice", "receipt", "basket", "session", "transaction", "product", "item"}
_FEWEST_NAMED_ITEMS = 20  # Fewer values may be ids by chance, as 1, 2 and 3 are.


@dataclass(frozen=True)
class Summary:
    per: str
    parts: list[Part]
    features: list[str]  # the items' columns that are to be clustered on
    decimal: str
    missing_codes: GivenCodes
    days: float | None  # from the log's first date to its last
    lines_each: float

    @property
    def needed(self) -> list[str]:
        """The columns that later logs must have."""
        return [self.per, *(n for part in self.parts if not part.carried for n in part.kind.names)]

    def options(self, given: Options) -> Options:
        """How to read the items, if their log was read with those `given`."""
        kept = {folded(n) for part in self.parts if part.keeps_heading for n in part.kind.names}
        return replace(
            given,
            id=[self.per, *(name for name in given.id if folded(name) in kept)],
            ids="none",
            features=self.features,
            drop=(),
            categories=[name for name in given.categories if folded(name) in kept],
            decimal=given.decimal if isinstance(given.decimal, str) else None,
            missing_codes={"*": []},  # The log's are gone, and a total of 999 is none.
        )

    def apply(self, sheet: Sheet, options: Options) -> tuple[Sheet, list[str]]:
        """The items of a later log, and warnings."""
        log, lines, warnings = lines_of(sheet, self.per)
        source, codes = Source(log), dict(self.missing_codes)
        parts = [part for part in self.parts if not part.carried or part.kind.names[0] in source]
        for pattern, more in as_codes(options.missing_codes).items():
            codes[pattern] = codes.get(pattern, []) + more
        kinds = [part.kind for part in parts]
        table = read_again(log, kinds, (), self.decimal, replace(options, missing_codes=codes))
        warnings += worded((replace(n, remedies=()) for n in missing_notes(table.odd)), STUDY)
        chosen = list(zip(parts, table.columns, strict=True))
        items = _items(self.per, chosen, log, lines)[0]
        warnings += self._other_span(_span(chosen), lines.counts.mean())
        return Sheet(items, notes=sheet.notes), warnings

    def _other_span(self, days: float | None, lines_each: float) -> list[str]:
        if days is None or not self.days:
            ratio = lines_each / self.lines_each
            said = f"has {lines_each:,.1f} lines an item, and the first {self.lines_each:,.1f}"
            said += "; if it covers another span of time, that"
        else:
            ratio = days / self.days
            said = f"spans {_length(days)}, and the first {_length(self.days)}, which"
        if 1 / _LIKE_SPAN <= ratio <= _LIKE_SPAN:
            return []
        own = {name for part in self.parts for name in part.kind.names}
        grown = [name for name in self.features if name.startswith(_GROWING) and name not in own]
        distorts = f"makes {listed(grown)} too {'low' if ratio < 1 else 'high'}"
        last = f", such as the last {_length(self.days)}" if self.days else ""
        return [f"this log {said} {distorts}; give a log that covers as long a time{last}"]

    def stored(self) -> dict[str, Any]:
        stored = asdict(self)
        for plain, part in zip(stored["parts"], self.parts, strict=True):
            plain["kind"]["kind"] = type(part.kind).__name__
        return stored

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> "Summary":
        parts = []
        for part in stored["parts"]:
            kind = dict(part["kind"])
            parts.append(Part(**part | {"kind": KINDS[kind.pop("kind")](**kind)}))
        return replace(cls(**stored), parts=parts)


def learn_summary(
    sheet: Sheet, options: Options, per: str, carried: Sequence[str]
) -> tuple[Summary, Sheet]:
    """The label, the ids and the described columns of the `options` are carried too."""
    log, lines, unnamed = lines_of(sheet, per)
    per = str(lines.ids.name)
    _check_items(per, lines)

    def found(*names: str | None) -> list[str]:
        return [name for name in (find(n, log.cells) for n in names if n) if name != per]

    as_written = found(options.label, *options.id)
    own, measured = set(map(folded, log.names)), [*carried, *options.describe]
    totals = [name for name in measured if folded(name) not in own and _TOTAL.match(name)]
    summed = found(*(_TOTAL.sub("", name) for name in totals))
    carried = [*found(*(name for name in measured if name not in totals)), *summed, *as_written]
    asked, texts = found(*options.features), found(*options.text)
    dropped = [name for name in found(*options.drop) if name not in carried]
    names = [name for name in ([*asked, *texts] if asked else log.names) if name != per]
    names = [name for name in dict.fromkeys(names) if name not in {*carried, *dropped}]
    exempt = [*found(*options.categories), *texts]
    guessed = [name for name in names if name not in exempt]
    weights = [] if asked else sampling_weights(Source(log), guessed)
    some = lines.item <= np.searchsorted(lines.counts.cumsum(), _EXAMINED_LINES)
    ids = _ids(replace(log, cells=log.cells.loc[some, [per, *guessed]]), options)

    names = [name for name in [*names, *carried] if name not in weights]
    table = _read(log, options, per, names, [*ids, *as_written, *texts])
    notes: list[Note] = [
        *sheet.notes,
        Remark(f"summarised {len(table):,} lines as {len(lines.ids):,} items, by {per!r}"),
        *(Remark(said, rank=Rank.CHANGES) for said in unnamed),
        *table.notes,
        *(Remark("dropped {}", [name], rank=Rank.ROUTINE) for name in dropped),
        *(LeftOut("left out {} as sampling weights", [name]) for name in weights),
    ]
    chosen = []
    for column in table.columns:
        name = column.kind.names[0]
        part = Part(column.kind, "text" if name in texts else "count")
        if name in as_written:
            is_same = choose_part(column, lines).way == "same"
            part = Part(column.kind, "same" if is_same else "mostly same", carried=True)
        elif name in carried:
            part = carried_part(column, lines, name in summed)
        elif name not in texts and (name in asked or name not in ids):
            part = choose_part(column, lines)
        if part.way in ("shares", "usual") and _names_items(column, lines):
            part = Part(column.kind, "count")
        chosen.append((part, column))
    chosen = _with_clock(list(_without_idle_counts(chosen, lines, asked, notes)))
    for part, _ in chosen:
        if part.carried and part.way in CARRIED_WAYS:
            notes.append(Remark(CARRIED_WAYS[part.way], part.kind.names, rank=Rank.CHANGES))
        else:
            notes.append(Remark(WAYS[part.way], part.kind.names))

    items, origins = _items(per, chosen, log, lines)
    idle = [name for name in _by_chance(chosen, log, lines) if name not in {*asked, *exempt}]
    said = "left out {}, in which the items differ little more than by chance"
    notes += [Remark(said, [name], _TO_USE, Rank.CHANGES) for name in idle]
    summary = Summary(
        per,
        [part for part, _ in chosen],
        [heading for heading, name in origins.items() if name not in {*idle, *carried}],
        table.decimal,
        table.missing_codes,
        _span(chosen),
        float(lines.counts.mean()),
    )
    return summary, Sheet(items, notes=notes)


Chosen = list[tuple[Part, Column]]


def _check_items(per: str, lines: Lines) -> None:
    if len(lines.ids) == 1:
        cause = f"every line has the same {per!r}, so there is only one item"
        raise InputError(cause, "name the column that tells the items apart")
    if lines.counts.max() == 1:
        cause = f"no two lines have the same {per!r}, so there is nothing to summarise"
        as_it_is = Setting("per", None, "to cluster the lines")
        raise InputError(cause, "name a column that repeats, such as the customer's", as_it_is)


def _ids(log: Sheet, options: Options) -> list[str]:
    """In a log they may repeat, so `InvoiceNo` must be told by its heading."""
    ids = suspected_ids(log, replace(options, ids="certain"), [])
    for name in log.names[1:]:
        words = words_of(name)
        if _THINGS.intersection(words) and set(words) <= _THINGS | _OF_AN_ID:
            values = as_text(log.cells[name].drop_duplicates())  # `Product` may have words.
            ids += [name] * bool(values.str.contains(r"\d{3}").mean() > 0.5)
    return [name for name in log.names[1:] if name in ids]


def _read(log: Sheet, options: Options, per: str, names: list[str], words: list[str]) -> Table:
    """With a column for each of `names`. Those among `words` are taken as they are written."""
    typed = [per, *(name for name in names if name not in words)]
    plain = Options(features=typed, id=[per], ids="none", missing_codes=options.missing_codes)
    table = to_table(
        log,
        replace(plain, categories=options.categories, decimal=options.decimal, dates=options.dates),
    )
    columns = {one.kind.names[0]: one for column in table.columns for one in _apart(column)}
    read = {name for column in columns.values() for name in column.kind.names}
    others = [name for name in dict.fromkeys(names) if name not in read]
    source = Source(without_given_codes(Sheet(log.cells[others]), table.missing_codes))
    for kind in (Categories([name]) for name in others):
        columns[kind.name] = Column(kind, kind.read(source))
    return replace(table, columns=[columns[n] for n in dict.fromkeys(names) if n in columns])


def _apart(column: Column) -> Iterator[Column]:
    """Prose gives none, as a log's is mostly the names of products."""
    kind = column.kind
    if isinstance(kind, Numbers):
        for place, name in enumerate(kind.names):
            limits = None if kind.limits is None else kind.limits[:, [place]]
            codes = {name: kind.codes[name]} if name in kind.codes else {}
            signs = {name: kind.signs[name]} if name in kind.signs else {}
            yield Column(Numbers([name], limits, codes, signs), column.values[:, [place]])
    elif isinstance(kind, Categories):  # A model must not keep the spellings of people's names.
        yield replace(column, kind=replace(kind, spellings={}))
    elif not isinstance(kind, Prose):
        yield column


def _names_items(column: Column, lines: Lines) -> bool:
    """As a column of payees does. Shares of those would put ids into the model."""
    if not isinstance(column.kind, Categories) or column.declared:
        return False
    values = as_text(pd.Series(column.values.categories))
    return len(values) >= _FEWEST_NAMED_ITEMS and values.isin(as_text(lines.ids)).mean() > 0.5


def _without_idle_counts(
    chosen: Chosen, lines: Lines, asked: list[str], notes: list[Note]
) -> Iterator[tuple[Part, Column]]:
    """Counts of products and of towns would only say again how much an item has bought."""
    counted = [lines.counts]
    for part, column in chosen:
        if part.way == "count" and column.kind.name not in asked:
            counts = lines.distinct(codes := codes_of(column))
            is_order = counts.sum() * _NEARLY_ALL <= codes.max() + 1  # each is of one item
            reason = ""
            if counts.max() <= 1:
                reason = "as ids"
            elif counts.sum() >= _NEARLY_ALL * len(codes) or (
                not is_order and any(_are_alike(counts, other) for other in counted)
            ):
                reason = "as their counts would repeat another, such as that of the lines"
            if reason:
                notes.append(LeftOut(f"left out {{}} {reason}", column.kind.names))
                continue
            counted.append(counts)
        yield part, column


def _are_alike(counts: np.ndarray, others: np.ndarray) -> bool:
    vary = np.ptp(counts) and np.ptp(others)
    return bool(vary and np.corrcoef(counts, others)[0, 1] >= _ALIKE_COUNTS)


def _by_chance(chosen: Chosen, log: Sheet, lines: Lines) -> Iterator[str]:
    """The columns whose shares or delays would make segments of mere luck.

    An item's lines of one day count as one, since those of an order have much in common.
    """
    clock = _clock(chosen)
    days = as_days(clock) // 1 if clock else np.arange(len(lines.item))
    visit = pd.factorize(lines.item * len(days) + pd.factorize(days, use_na_sentinel=False)[0])[0]
    visits = Lines(pd.Series(lines.item).groupby(visit).first(), visit)
    for part, column in chosen:
        if part.way in ("shares", "delay") and not part.carried:
            summaries = part.summaries(column, Source(log), visits, clock)
            if all(_is_chance(pd.Series(values), visits.ids) for _, values in summaries):
                yield part.kind.name


def _is_chance(values: pd.Series, items: pd.Series) -> bool:
    """By an analysis of variance, if there are enough items and repeats to tell."""
    means, count = values.groupby(items).transform("mean"), items[values.notna()].nunique()
    if min(count, repeats := values.count() - count) < _FEWEST_TO_TELL:
        return False
    between = ((means[values.notna()] - values.mean()) ** 2).sum() / (count - 1)
    return bool(between < _BEYOND_CHANCE * ((values - means) ** 2).sum() / repeats)


def _with_clock(chosen: Chosen) -> Chosen:
    """The fullest column of dates says when each line was; of several, the first."""
    dated = {p: as_days(column) for p, (part, column) in enumerate(chosen) if part.way == "delay"}
    if not dated:
        return chosen
    place = min(dated, key=lambda place: np.isnan(dated[place]).sum())
    part, column = chosen.pop(place)
    has_hours = pd.Series(dated[place] % 1).round(5).nunique() >= _FEWEST_TIMES
    return [(replace(part, way="clock and hour" if has_hours else "clock"), column), *chosen]


def _clock(chosen: Chosen) -> Column | None:
    return next((column for part, column in chosen if part.way.startswith("clock")), None)


def _span(chosen: Chosen) -> float | None:
    if not (clock := _clock(chosen)) or np.isnan(days := as_days(clock)).all():
        return None
    return float(np.nanmax(days) - np.nanmin(days))


def _length(days: float) -> str:
    return f"{days:,.0f} days" if days >= 2 else f"{24 * days:.1f} hours"


def _items(
    per: str, chosen: Chosen, log: Sheet, lines: Lines
) -> tuple[pd.DataFrame, dict[str, str]]:
    """Also the log's column behind each heading."""
    source, clock = Source(log), _clock(chosen)
    found = [(_LINES, lines.counts, Part(Numbers([per]), "count"))]
    found += [(*one, part) for part, c in chosen for one in part.summaries(c, source, lines, clock)]
    taken = {folded(per), *(folded(name) for name, _, part in found if part.keeps_heading)}
    cells, origins = {per: lines.ids}, {}
    for name, values, part in found:
        while not part.keeps_heading and folded(name) in taken:
            name += " (summary)"
        taken.add(folded(name))
        cells[name], origins[name] = values, part.kind.names[0]
    return pd.DataFrame(cells).set_axis(pd.RangeIndex(1, len(lines.ids) + 1)), origins
