from clustune.report.table2 import Table2
from clustune.storage import write_text
from clustune.tables import read_table
from clustune.task import Task


def main(task: Task) -> None:
    table = Table2.build(read_table(task.input("importance")), task.settings)
    for kind, text in {"csv": table.csv(), "md": table.md(), "tex": table.tex()}.items():
        write_text(task.output(kind), text)
