"""Two ways in which a run on Slurm would wait for ever, and what prevents them."""

import re
import subprocess
from collections.abc import AsyncIterator
from functools import cache
from typing import Any

_FAILED = ("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "TIMEOUT")


def watch_with_squeue(executor: Any) -> None:
    """Replace the Slurm plugin's check, to which a job that squeue has forgotten is still running.

    Such a job has ended. Snakemake then looks for its outputs, and tries it again if it left none.
    """

    async def check_active_jobs(jobs: list[Any]) -> AsyncIterator[Any]:
        listing = _ask("squeue", "%i %T", "--states", "all", "--name", executor.run_uuid)
        states = dict(re.findall(r"^(\S+) (\w+)", listing or "", re.MULTILINE))
        for job in jobs:
            state = "UNKNOWN" if listing is None else states.get(job.external_jobid, "COMPLETED")
            if state == "COMPLETED":
                executor.report_job_success(job)
            elif state in _FAILED:
                executor.report_job_error(job, f"Slurm's job {job.external_jobid} is {state}. ")
            else:
                yield job

    executor.check_active_jobs = check_active_jobs


def partition_minutes(partitions: str | None) -> int | None:
    """The least limit of these partitions, or the default one's; None if none is known.

    Unless told to, Slurm does not refuse a longer job: it keeps it waiting.
    """
    limits = (_limits().get(name) for name in (partitions or "*").split(","))
    return min(filter(None, limits), default=None)


@cache
def _limits() -> dict[str, int]:
    listing = _ask("sinfo", "%P %l") or ""
    limits: dict[str, int] = {}
    row = r"^(\S+?)(\*?) (?:(\d+)-)?(?:(\d+):)?(\d+):\d+$"  # [days-][hours:]minutes:seconds
    for name, star, days, hours, minutes in re.findall(row, listing, re.MULTILINE):
        limit = (int(days or 0) * 24 + int(hours or 0)) * 60 + int(minutes)
        limits |= dict.fromkeys([name, star or name], limit)
    return limits


def _ask(program: str, columns: str, *options: str) -> str | None:
    command = [program, "--all", "--noheader", "--format", columns, *options]
    try:
        return subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, timeout=60)
    except (OSError, subprocess.SubprocessError):  # Slurm is busy, or it is another scheduler.
        return None
