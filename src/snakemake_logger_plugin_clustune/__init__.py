"""What a person sees of Snakemake's log once jobs run: warnings, and a line for a failed job.

The default profile chooses this logger. `--dry-run`, `-p` and `--verbose` show everything.
"""

import logging
import sys
import textwrap
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

# Snakemake's account of a failed job, which the job's own line has said better.
_REPEATS = ("RuleException", "CalledProcessError")


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._started, self._failures = False, set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        settings: Any = self.common_settings
        event = getattr(record, "event", None)
        self._started |= event == LogEvent.RESOURCES_INFO
        if settings.dryrun or settings.verbose or settings.printshellcmds:
            line = self.format(record)
        elif event == LogEvent.JOB_ERROR:
            line = self._failure(record)
        elif record.levelno >= logging.WARNING:
            line = "" if getattr(record, "exception", None) in _REPEATS else self.format(record)
        else:
            line = "" if self._started or event else self.format(record)
        if line:
            stream = sys.stdout if settings.stdout else sys.stderr
            print("\r\x1b[K" * stream.isatty() + line, file=stream, flush=True)

    def _failure(self, record: Any) -> str:
        """On a cluster, with the scheduler's reason. Snakemake logs a failure again as it exits."""
        if (job := f"{record.rule_name} failed (log: {', '.join(record.log)})") in self._failures:
            return ""
        self._failures.add(job)
        return f"clustune: {job} {textwrap.shorten(record.rule_msg or '', 400)}".rstrip()
