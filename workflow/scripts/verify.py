from pathlib import Path

from clustune.experiment.agreement import check_agreement
from clustune.storage.tables import table, write_table
from clustune.workflow.job import running, tell
from clustune.workflow.stored_dataset import StoredDataset

params = snakemake.params

with running(snakemake):
    dataset, rows = StoredDataset(Path(snakemake.input.matrix), adapts=params.adapts), []
    for planned in params.methods:
        design, shared = dataset.adapted(planned.design), dataset.shared_work(planned.fresh)
        row = check_agreement(params.dataset, dataset.data, design.method, design.seed, shared)
        if not row["agrees"]:
            tell(
                f"WARNING: the fast engine and the library disagree for {row['method']} on "
                f"{params.dataset} (ARI {row['lowest_ari']:.3f} between them); set engine: library"
            )
        rows.append(row)
    write_table(snakemake.output.agreement, table("agreement", rows))
