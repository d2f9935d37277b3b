# A clustune study: data, searches, EoM curves and fANOVA, then the figures and Table 2.
# docs/architecture.md has the rule graph, and says what the wildcards stand for.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"


pathvars:
    store="results/.store",
    study=f"results/{study.name}",


include: "workflow/rules/resources.smk"
include: "workflow/rules/terminal.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


TABLES = [
    *rules.aggregate.output,
    *expand(rules.other_metric.output, metric=[metric.slug for metric in study.other_metrics]),
    # So that a missing dataset is tried again, and a clone's tables do not stand in for a run.
    *each("<store>/datasets/{dataset}/{analysis}/trials.parquet", plan.analyses),
]


rule all:
    default_target: True
    input:
        TABLES,
        expand("<study>/{name}.pdf", name=[rule for rule in PUBLISHED if rule.startswith("figure")]),
        expand("<study>/{name}.pdf", name=["comparison", "cost", "selection", "marginals"]),
        "<study>/table2.csv",
        "<study>/scores.csv",
        "<study>/selection.parquet",
        "<study>/summary.txt",
        "<study>/report.html",


rule tables:
    """The trials, curves and importance, without the selection curves or the report."""
    input:
        TABLES,


onstart:
    if is_submitting():
        refuse_long_jobs()
        logger.addHandler(ClusterErrors())
        interrupt.end_after_cancelling()
    start_progress()


onsuccess:
    progress.finish()
    print_summary()


onerror:
    progress.finish()
