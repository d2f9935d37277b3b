# What jobs ask for, and how that is fitted to this machine or to a cluster.

from clustune.workflow.machine import machine_mb
from clustune.workflow.resources import analysing, indexing, reading, search_lanes, searching
from clustune.workflow.resources import picking, shape, verifying
from clustune.workflow.shortfall import raised_to
from clustune.workflow.slurm import partition_minutes

DEFAULT_JOBS_PER_SECONDS = (100, 1)  # Snakemake's own, which no run of this workflow comes near


def memory(needs):
    """Asking for `input` makes Snakemake wait until the data, and so its shape, exists."""

    def megabytes(wildcards, input, threads, attempt):
        found = needs(plan.names.settings(wildcards), input, threads)
        on_cluster = workflow.remote_exec or not workflow.local_exec
        return attempt * max(found.mem_mb, found.reserved_mb if on_cluster else 0)

    return megabytes


def minutes(needs):
    """No job asks for more than its partition gives. A search that runs out is resumed."""

    def fitted(wildcards, input, attempt, rulename):
        wanted = attempt * needs(plan.names.settings(wildcards), input, 1).minutes
        return min(wanted, (is_submitting() and time_limit(rulename)) or wanted)

    return fitted


def index_threads(wildcards, input):
    rows, features = shape(input.matrix)
    return min(1 + rows * rows * (features + 300) // (5 * 10**10), 8)


def search_threads(wildcards, input):
    """A long search takes its dataset's share of this machine. A cluster's jobs ask for one."""
    if workflow.remote_exec or not (IS_LIVE and workflow.local_exec):
        return 1
    fit_to_executor()
    share, memory_mb = workflow.cores // len(study.datasets), workflow.global_resources["mem_mb"]
    return search_lanes(plan.names.settings(wildcards), input, share, memory_mb.value)


def memory_raised(name):
    """Changes, and so runs the search again, when trials that lacked memory can have more."""

    def offered(wildcards):
        if not IS_LIVE:
            return 0
        if workflow.local_exec:
            fit_to_executor()
            return workflow.global_resources["mem_mb"].value
        search = workflow.get_rule(name)
        return search.expand_resources(wildcards, search.expand_input(wildcards)[0], 1).mem_mb

    return lambda wildcards: raised_to(
        search_file(name, wildcards), lambda: offered(dict(wildcards.items()))
    )


def search_file(rule, wildcards):
    return Path(getattr(rules, rule).output.trials.format(**dict(wildcards.items())))


def is_submitting():
    return IS_LIVE and not workflow.local_exec


@cache
def time_limit(rule):
    partition = workflow.get_rule(rule).resources.get("slurm_partition")
    named = not partition.is_evaluable() and partition.value
    return partition_minutes(str(named) if named else None)


def set_runtime(rule):
    """What `set-resources` gives the rule, or None."""
    given = workflow.resource_settings.overwrite_resources.get(rule, {})
    return given["runtime"] if "runtime" in given else None


def refuse_long_jobs():
    """Slurm would take them, and keep them waiting for ever."""
    for job in workflow.dag.needrun_jobs():
        if job.is_local or set_runtime(job.name) is None or not (limit := time_limit(job.name)):
            continue
        if isinstance(asked := job.resources.get("runtime"), int) and asked > limit:
            sys.exit(
                f"clustune: {job.name} is set to {asked} minutes and its partition allows {limit}; "
                "lower its runtime under set-resources, or choose another slurm_partition"
            )


def drop_default_rate_limit(scheduling):
    """Under a limit, every job leaves a timer that plans anew each second, until a core is full."""
    limit = scheduling.max_jobs_per_timespan
    if limit and (limit.max_jobs, limit.timespan) == DEFAULT_JOBS_PER_SECONDS:
        scheduling.max_jobs_per_timespan = None


@cache
def fit_to_executor():
    """The executor is unknown while the Snakefile is read, and settled once jobs are asked for."""
    limits, scheduling = workflow.global_resources, workflow.scheduling_settings
    if scheduling:
        drop_default_rate_limit(scheduling)
    if IS_LIVE and scheduling and workflow.local_exec:
        if "mem_mb" not in limits:
            workflow.register_resource("mem_mb", int(0.9 * machine_mb()))
        os.environ.update(CLUSTUNE_RUNTIME=plan.runtime(limits["mem_mb"].value, IN_CONDA))
