import sys
from importlib.util import find_spec
from pathlib import Path

from snakemake.settings.types import DeploymentMethod, SharedFSUsage

from clustune.workflow import interrupt

IS_MAIN = workflow.is_main_process and workflow.modifier.is_main_snakefile()
IS_LIVE = workflow.is_main_process and not workflow.output_settings.dryrun

if IS_MAIN:  # On Ctrl-C this process ends the jobs, and says so once.
    interrupt.end_at_once()
    shell.prefix("trap '' INT; set -euo pipefail; ")

from clustune.config.code import check_code
from clustune.config.loading import study_in_config
from clustune.core.digests import digest
from clustune.errors import InputError, exit_on_input_error
from clustune.experiment import layout
from clustune.experiment.design import Outline
from clustune.workflow.names import REPORT_CODE, WILDCARDS, code_digest
from clustune.workflow.plan import Plan


def read_study(inputs_needed=True):
    """A module's config is as its importer gave it. Otherwise it came from these files."""
    files = [] if workflow.modifier.skip_configfile else workflow.configfiles
    overrides = workflow.config_settings.config if files else config
    with exit_on_input_error():
        return study_in_config(config, files, overrides, inputs_needed)


def make_plan(study):
    with exit_on_input_error():
        check_shared_disk(workflow.storage_settings)
        if workflow.modifier.path_modifier.prefix:
            raise InputError("the module takes no prefix; its files go under results/, by name")
        plan = Plan(study, SUFFIX)
        if workflow.is_main_process:
            for line in plan.baselines.notice():
                print(line, file=sys.stderr)
            if DeploymentMethod.CONDA not in workflow.deployment_settings.deployment_method:
                check_code(study, plan.baselines.unborrowed())
                check_fanova(study)
        if IS_LIVE:
            plan.take_over_store()
        return plan


def check_shared_disk(storage):
    """Jobs share journals, seals and caches that Snakemake does not know, and so cannot carry."""
    cause = "a study needs a disk that all its jobs share, and a storage provider cannot replace it"
    if storage.default_storage_provider:
        raise InputError(cause, "run on such a disk, without --default-storage-provider")
    if SharedFSUsage.INPUT_OUTPUT not in storage.shared_fs_usage:
        raise InputError(cause, "run on such a disk, with input-output in --shared-fs-usage")


def check_fanova(study):
    if study.importance.backend == "fanova" and not find_spec("fanova"):
        cause = "the fanova package is not installed"
        raise InputError(cause, "run with --sdm conda", "remove importance.backend")


def setting(name):
    """One of the settings that the job's wildcards stand for."""
    return lambda wildcards: plan.names.settings(wildcards)[name]


def no_rerun(value):
    """A param that changes no result. Snakemake tracks none that may depend on the output."""
    return lambda wildcards, output: value


def each(pattern, jobs, **constants):
    """The path for each of these sets of wildcards."""
    return [pattern.format(**job, **constants) for job in jobs]


def bayes_seeds(wildcards):
    return study.bayes_seeds(plan.names[wildcards.dataset]["name"]) or []


def other_metric(wildcards):
    """The metric that has this folder. The one that is tuned on has none."""
    return next((m for m in study.other_metrics if f"{m.slug}/" == wildcards.folder), None)
