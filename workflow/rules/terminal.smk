# What a person sees: progress and a summary. Job listings go to Snakemake's log, or show with -p.

import logging
import re
from functools import partial

from snakemake.logging import logger

from clustune.workflow.activity import search_name
from clustune.workflow.progress import Progress, Search

LISTINGS = {
    "job_info",
    "job_started",
    "job_finished",
    "progress",
    "run_info",
    "resources_info",
    "job_error",
}
CHATTER = ("Select jobs", "Execute ", "Using shell", "Activating conda", "Job ", "Check the status")


def is_news(record):
    text = str(record.msg)
    # A failed script has already said why, in one line.
    repeated = "$CLUSTUNE_LAUNCH" in text or "ScriptFailed" in text
    return not (getattr(record, "event", None) in LISTINGS or text.startswith(CHATTER) or repeated)


def hide_listings():
    output = workflow.output_settings
    if IS_LIVE and not (output.verbose or output.printshellcmds):
        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(is_news)


class ClusterErrors(logging.Handler):
    """The scheduler's reason is in a job's listing, which is hidden."""

    def emit(self, record):
        if message := getattr(record, "rule_msg", None):
            reason = re.split("sbatch call:|For further error details", message)[0]
            print(f"clustune: {record.rule_name}: {' '.join(reason.split())}", file=sys.stderr)


def start_progress():
    due = {str(path) for job in workflow.dag.needrun_jobs() for path in job.output}
    searches = (
        Search(
            search_name(rule, job), search_file(rule, job), most, partial(plan.count_trials, job)
        )
        for rule, job, most in plan.searches()
    )
    progress.start(search for search in searches if str(search.output) in due)


def print_summary():
    wanted = not os.environ.get("CLUSTUNE_NO_SUMMARY")  # `clustune evaluate` prints it itself.
    if wanted and any(job.rule.name == "summary" for job in workflow.dag.jobs):
        print(Path(rules.summary.output.text).read_text(encoding="utf-8"), flush=True)


progress = Progress()
hide_listings()
