import os
import sys
from pathlib import Path

from snakemake.settings.types import DeploymentMethod

import clustune
from clustune.errors import InputError, describe
from clustune.memory import machine_mb
from clustune.resources import memory_mb, minutes, shape
from clustune.places import ENVS, LOGS, SCRIPTS, STORE
from clustune.plan import Plan
from clustune.studyfile import load_study
from clustune.warm_start import start_server


def study_files():
    """Read here, not by `configfile:`, which would leak config.yaml into other studies."""
    given = [os.environ.get("CLUSTUNE_STUDY"), *workflow.config_settings.configfiles]
    return [Path(path) for path in given if path] or [Path("config.yaml")]


def make_plan():
    try:
        plan = Plan(load_study(study_files(), workflow.config_settings.config))
        if workflow.is_main_process and not IN_CONDA and plan.has_own_code:
            from clustune.checks import check_code

            check_code(plan.study)
        return plan, plan.take_over_store() if IS_LIVE else None
    except (InputError, OSError) as error:
        sys.exit(f"clustune: {describe(error)}")


def needs(name):
    """The input of this name, which the plan knows from the job's key."""
    return lambda wildcards: plan.jobs[wildcards.key].inputs.get(name, [])


def spec(wildcards):
    return plan.jobs[wildcards.key].spec


def memory(wildcards, input, threads, attempt):
    """Asking for `input` makes Snakemake wait until the data, and so its shape, exists."""
    job = plan.jobs[wildcards.key]
    return attempt * memory_mb(job.rule, job.inputs, job.settings, threads)


def runtime(wildcards, input, attempt):
    job = plan.jobs[wildcards.key]
    return attempt * minutes(job.rule, job.inputs, job.trials)


def dataset_group(wildcards):
    return plan.groups[wildcards.key]


def index_threads(wildcards, input):
    rows, features = shape(plan.jobs[wildcards.key].inputs)
    return min(1 + rows * rows * features // 10**11, 8)


def cap_memory():
    """Keep local jobs within the machine, unless --resources mem_mb sets another limit."""
    limits = workflow.global_resources
    if workflow.is_main_process and workflow.local_exec and "mem_mb" not in limits:
        limits["mem_mb"] = int(0.9 * machine_mb())
    return limits["mem_mb"].value if workflow.is_main_process and "mem_mb" in limits else None


def lift_rate_limit():
    """Under it, each finished job leaves a timer that wakes the scheduler every second for good."""
    limit = getattr(workflow.scheduler, "job_rate_limiter", None)  # not a public name
    if workflow.local_exec and limit and limit.max_jobs >= 100 * limit.timespan:  # the default
        workflow.scheduler.job_rate_limiter = None


def warm_up():
    """Not for jobs with a Python of their own, nor if its libraries would use up a trial's limit."""
    if workflow.local_exec and not IN_CONDA and not plan.study.limits.memory_mb:
        start_server()


def spec_of(rule):
    return lambda wildcards: plan.jobs[rule].spec


def stored(rule, suffix):
    return f"{STORE}/{rule}/{{key}}{suffix}"


def script_call(name):
    """Unlike `script:`, this reruns nothing on a reinstall and hides the host from conda jobs."""
    launch = '"$CLUSTUNE_PYTHON" "$CLUSTUNE_LAUNCH"'
    return f"{launch} {name} {{threads}} {{log:q}} <<< {{params.spec:q}}"


IS_LIVE = workflow.is_main_process and not workflow.output_settings.dryrun
IN_CONDA = DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method
ENV = str(ENVS / "clustune.yaml")
EMBED_ENV = str(ENVS / "embed.yaml")
JOB_LOG = f"{LOGS}/{{key}}.log"
os.environ.update(
    CLUSTUNE_PYTHON="python" if IN_CONDA else sys.executable,
    CLUSTUNE_LAUNCH=str(SCRIPTS / "launch.py"),
    CLUSTUNE_PACKAGE=clustune.__file__,
)
os.environ.pop("CLUSTUNE_WARM", None)
plan, store_lock = make_plan()
os.environ.update(CLUSTUNE_RUNTIME=plan.runtime(cap_memory()))
