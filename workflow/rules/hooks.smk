from clustune.workflow.progress import Progress
from clustune.workflow.slurm import watch_with_squeue

progress = Progress(plan.names)


onstart:
    if workflow.local_exec:
        workflow.register_resource("mem_mb", run_memory())
        # Under a limit on jobs per second, which no option lifts, each job leaves a timer that
        # plans anew every second, until a core is full.
        workflow.scheduler.job_rate_limiter = None
    else:
        refuse_long_jobs()
        interrupt.end_after_cancelling()
        if getattr(workflow.executor_settings, "status_command", None) == "squeue":
            watch_with_squeue(workflow.scheduler._executor)
    progress.start(workflow.dag.needrun_jobs(), workflow.scheduler.running)


onsuccess:
    progress.finish()
    if any(job.name == "verdict" for job in workflow.dag.jobs):
        print(Path(rules.verdict.output.summary).read_text(encoding="utf-8"), flush=True)


onerror:
    progress.finish()
