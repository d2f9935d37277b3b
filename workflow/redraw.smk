# `clustune redraw`: the rules that need nothing but a study's tables, without those that make them.


include: "rules/common.smk"


study = read_study(inputs_needed=False)


pathvars:
    logs=".snakemake/log/redraw",
    study=f"results/{study.name}",


include: "rules/figures.smk"


rule redraw:
    """A figure whose table is absent is left as it is."""
    default_target: True
    input:
        [figure for figure, table in FIGURES.items() if Path("results", study.name, table).exists()],


onsuccess:
    print(*(f"Wrote {path}" for job in workflow.dag.jobs for path in job.output), sep="\n")
