# A clustune study: data, searches, EoM curves and fANOVA, then the figures and Table 2.

from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/terminal.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        plan.targets,


onstart:
    lift_rate_limit()
    warm_up()
    start_progress()


onsuccess:
    progress.finish()
    print_summary()


onerror:
    progress.finish()
