# What jobs ask for, and how that is fitted to this machine or to a cluster.

from clustune.workflow import resources as needs
from clustune.workflow.machine import machine_mb
from clustune.workflow.shortfall import raised_to
from clustune.workflow.slurm import partition_minutes


def memory(estimate):
    """Asking for `input` makes Snakemake wait until the data, and so its shape, exists."""

    def megabytes(wildcards, input, threads, attempt):
        found = estimate(plan.names.settings(wildcards), input, threads)
        return attempt * max(found.mem_mb, 0 if is_local_run() else found.reserved_mb)

    return megabytes


def minutes(estimate):
    """No job asks for more than its partition gives. A search that runs out is resumed."""

    def fitted(wildcards, input, attempt, rulename):
        wanted = attempt * estimate(plan.names.settings(wildcards), input, 1).minutes
        return min(wanted, (is_submitting() and time_limit(rulename)) or wanted)

    return fitted


def index_threads(wildcards, input):
    return needs.index_threads(input.matrix)


def search_threads(wildcards, input):
    """A long search takes its dataset's share of this machine. A cluster's jobs ask for one."""
    if not (IS_LIVE and is_local_run()):
        return 1
    share = workflow.cores // len(study.datasets)
    return needs.search_threads(plan.names.settings(wildcards), input, share, run_memory())


def run_memory():
    limits = workflow.global_resources
    return limits["mem_mb"].value if "mem_mb" in limits else int(0.9 * machine_mb())


def job_memory(wildcards, resources):
    """Local jobs draw on the run's memory; a cluster's job has what it asked for."""
    if workflow.is_main_process:
        return run_memory()
    return min(resources.mem_mb, machine_mb())


def memory_raised(name):
    """Changes, and so runs the search again, when trials that lacked memory can have more."""

    def offered(wildcards):
        if not IS_LIVE or is_local_run():
            return IS_LIVE and run_memory()
        search = getattr(rules, name).rule
        return search.expand_resources(wildcards, search.expand_input(wildcards)[0], 1).mem_mb

    def raised(wildcards):
        wildcards = dict(wildcards.items())
        output = getattr(rules, name).output.trials.format(**wildcards)
        return raised_to(Path(output), lambda: offered(wildcards))

    return raised


def is_local_run():
    return workflow.is_main_process and workflow.local_exec


def is_submitting():
    return IS_LIVE and not workflow.local_exec


def time_limit(rule):
    partition = workflow.get_rule(rule).resources.get("slurm_partition")
    named = not partition.is_evaluable() and partition.value
    return partition_minutes(str(named) if named else None)


def refuse_long_jobs():
    """Slurm would take them, and keep them waiting for ever."""
    for job in workflow.dag.needrun_jobs():
        given = workflow.resource_settings.overwrite_resources.get(job.name, {})
        if job.is_local or "runtime" not in given or not (limit := time_limit(job.name)):
            continue
        if isinstance(asked := job.resources.get("runtime"), int) and asked > limit:
            sys.exit(
                f"clustune: {job.name} is set to {asked} minutes and its partition allows {limit}; "
                "lower its runtime under set-resources, or choose another slurm_partition"
            )
