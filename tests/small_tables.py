"""Small tables, read as one clustering reads them."""

from clustune.data.columns.table import read_again, to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.errors import STUDY, worded


def table_of(X, **options):
    return to_table(as_sheet(X)[0], Options(ids="certain", **options))


def only_column(cells, name="c"):
    [only] = to_table(as_sheet({name: cells})[0], Options(ids="none")).columns
    return only


def kind_of(cells, name="c"):
    return type(only_column(cells, name).kind).__name__


def later(kind, X, **options):
    return read_again(as_sheet(X)[0], [kind], (), ".", Options(**options)).columns[0].values


def notes_of(table):
    return worded(table.notes, STUDY)
