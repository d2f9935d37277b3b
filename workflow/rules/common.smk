import json
import os
import sys
from functools import cache
from pathlib import Path

from snakemake.settings.types import DeploymentMethod, SharedFSUsage

import clustune
from clustune.core.garbage import collect_seldom
from clustune.workflow import interrupt

collect_seldom()
if workflow.is_main_process:  # Before the slower imports.
    interrupt.end_at_once()

from clustune.config.code import check_code
from clustune.config.loading import load_study
from clustune.core.digests import canonical
from clustune.errors import InputError, describe
from clustune.storage.places import ENVS, SCRIPTS
from clustune.workflow.in_process import run_here
from clustune.workflow.plan import Plan
from clustune.workflow.published import published_settings


def check_shared_disk(storage):
    """Jobs share journals, seals and caches that Snakemake does not know, and so cannot carry."""
    cause = "a study needs a disk that all its jobs share, and a storage provider cannot replace it"
    if storage.default_storage_provider:
        raise InputError(cause, "run on such a disk, without --default-storage-provider")
    if SharedFSUsage.INPUT_OUTPUT not in storage.shared_fs_usage:
        raise InputError(cause, "run on such a disk, with input-output in --shared-fs-usage")


def make_plan():
    """The study is read here, not by `configfile:`, which would leak config.yaml into others."""
    given = [os.environ.get("CLUSTUNE_STUDY"), *workflow.config_settings.configfiles]
    files = [Path(path) for path in given if path] or [Path("config.yaml")]
    try:
        check_shared_disk(workflow.storage_settings)
        plan = Plan(load_study(files, workflow.config_settings.config))
        if workflow.is_main_process and not IN_CONDA:
            check_code(plan.study)
        if workflow.is_main_process and plan.baseline:
            print(plan.baseline.notice(), file=sys.stderr)
        return plan, plan.take_over_store() if IS_LIVE else None
    except (InputError, OSError) as error:
        sys.exit(f"clustune: {describe(error)}")


def each(pattern, jobs, **constants):
    """The path for each of these sets of wildcards."""
    return [pattern.format(**job, **constants) for job in jobs]


def named(setting):
    """A setting that one of the job's wildcards stands for."""

    def look_up(wildcards):
        fit_to_executor()
        return plan.names.settings(wildcards)[setting]

    return look_up


def bayes_seeds(wildcards):
    return study.bayes_seeds(plan.names[wildcards.dataset]["name"]) or []


def picked_of(wildcards):
    """The picker's clusters, if the dataset has no labels."""
    jobs = (job for job in plan.picks if job["dataset"] == wildcards.dataset)
    return each(rules.pick.output.picked, jobs)


def stored_settings(wildcards):
    return canonical(plan.names.settings(wildcards))


def settings_of(rule):
    return lambda wildcards: json.dumps(PUBLISHED[rule])


def files(wildcards, input, output):
    inputs, outputs = (
        {name: [paths] if isinstance(paths, str) else list(paths) for name, paths in side.items()}
        for side in (input, output)
    )
    stored = {name: value for name, value in wildcards.items() if name != "metric"}
    return json.dumps([inputs, outputs, stored])


def launch(script):
    """Unlike `script:`, this reruns nothing on a reinstall and hides the host from conda jobs."""
    command = f'"$CLUSTUNE_PYTHON" "$CLUSTUNE_LAUNCH" {script} {{threads}} {{log:q}}'
    job = "{params.files:q}$'\\n'{params.settings:q}"
    return f"trap '' INT; {command} <<< {job}"  # On Ctrl-C the run ends its jobs, and says so once.


def here(script, params, log):
    run_here(script, params.files, params.settings, log[0])


def launch_within_memory(script):
    """On a cluster a job's limit is what it asked for."""
    return f"export CLUSTUNE_JOB_MB={{resources.mem_mb}}; {launch(script)}"


IS_LIVE = workflow.is_main_process and not workflow.output_settings.dryrun
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
ENV, EMBED_ENV, FANOVA_ENV = (
    str(ENVS / f"{name}.yaml") for name in ("clustune", "embed", "fanova")
)

plan, store_lock = make_plan()
study, PUBLISHED = plan.study, published_settings(plan)
os.environ.update(
    CLUSTUNE_PYTHON="python" if IN_CONDA else sys.executable,
    CLUSTUNE_LAUNCH=str(SCRIPTS / "launch.py"),
    CLUSTUNE_RUN=str(os.getpid()),
    CLUSTUNE_PACKAGE=clustune.__file__,
    CLUSTUNE_RUNTIME=plan.runtime(None, IN_CONDA),
)


wildcard_constraints:
    **dict.fromkeys(
        ["dataset", "batch", "index", "assessment", "analysis", "loan", "picker"], r"[\w-]+"
    ),
    metric=r"\w+",
