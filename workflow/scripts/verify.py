from clustune.agreement import check_agreement
from clustune.dataset import load_dataset
from clustune.methods import Method
from clustune.tables import table, write_table
from clustune.task import Task


def main(task: Task) -> None:
    data, name, seed = (
        load_dataset(task.input("data")),
        task.settings["dataset"],
        task.settings["seed"],
    )
    rows = [check_agreement(name, data, Method(**spec), seed) for spec in task.settings["methods"]]
    for row in rows:
        if not row["agrees"]:
            task.tell(
                f"WARNING: the fast engine and the library disagree for {row['method']} on {name} "
                f"(ARI {row['lowest_ari']:.3f} between them); set engine: library"
            )
    write_table(task.output(), table("agreement", rows))
