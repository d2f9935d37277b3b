# A clustune study: data, searches, EoM curves and fANOVA, then the figures and Table 2.
# docs/architecture.md has the rule graph, and says what the wildcards stand for.

from snakemake.utils import min_version

min_version("9.27")

# The quickstart. A study given with --configfile takes its place, and inherits nothing from it.
if not (workflow.configfiles or "study" in config):

    configfile: "config.yaml"


include: "workflow/rules/common.smk"


study = read_study()
# Two modules may not have rules for one file, so each study that is imported marks its own.
SUFFIX = "" if workflow.modifier.is_main_snakefile() else f"-{digest(study.name)[:6]}"
plan = make_plan(study)


wildcard_constraints:
    **dict.fromkeys(WILDCARDS, rf"[\w-]+{SUFFIX}"),


pathvars:
    store="results/.store",
    logs="results/.store/logs",
    study=f"results/{study.name}",


report: "workflow/report/study.rst"


include: "workflow/rules/resources.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/search.smk"
include: "workflow/rules/analysis.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/verdict.smk"


rule tables:
    """The trials, curves and importance, without the selection curves or the report."""
    input:
        rules.aggregate.output,
        expand(rules.other_metric.output, metric=OTHER_METRICS),
        # So that a missing dataset is tried again, and a clone's tables do not stand in for a run.
        each(rules.analyse.output.trials, plan.analyses),


rule all:
    default_target: True
    input:
        rules.tables.input,
        list(FIGURES),
        "<study>/marginals.pdf",
        "<study>/summary.txt",
        "<study>/report.html",


# Snakemake runs these only where this is the main workflow, and not a module.
include: "workflow/rules/hooks.smk"
