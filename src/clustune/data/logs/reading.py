"""From a sheet to the table that is clustered: its rows, or with `per` the items of its log."""

from dataclasses import dataclass

from clustune.data.columns.labels import with_few_labels
from clustune.data.columns.roles import table_with_roles
from clustune.data.columns.table import Table
from clustune.data.logs.summary import Summary, learn_summary
from clustune.data.options import Options
from clustune.data.sheet import Sheet


@dataclass(frozen=True)
class Read:
    sheet: Sheet  # with a row for each of the table's
    table: Table
    options: Options  # with what the sheet has settled, such as its marks for no label
    summary: Summary | None


def read_rows(sheet: Sheet, options: Options) -> Read:
    summary = None
    if options.per:
        carried = [name for name in (options.outcome, options.weights) if name]
        summary, sheet = learn_summary(sheet, options, options.per, carried)
        options = summary.options(options)
    sheet, options = with_few_labels(sheet, options)
    return Read(sheet, table_with_roles(sheet, options), options, summary)
