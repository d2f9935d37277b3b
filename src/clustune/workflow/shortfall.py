"""Have a finished search run again once there is more memory for the trials that lacked it.

The study's `limits` are part of a search's path, but the memory of its job is not.
"""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from clustune.core.trial import Trial
from clustune.storage.files import write_text


def lacked_memory(trials: list[Trial]) -> bool:
    return any(trial["status"] in ("memory", "crash") for trial in trials)


def note_shortfall(search: Path, trials: list[Trial], memory_mb: int) -> None:
    """Record beside a search's file the memory that was too little, if it was."""
    if lacked_memory(trials):
        write_text(search.with_suffix(".short"), str(memory_mb))
    else:
        search.with_suffix(".short").unlink(missing_ok=True)


def raised_to(search: Path, memory_mb: Callable[[], int]) -> int:
    """A number that changes only when the search's job would get more than was too little."""
    short, raised = _number(search.with_suffix(".short")), search.with_suffix(".raised")
    if short and (offered := memory_mb()) > short:
        write_text(raised, str(offered))
    return _number(raised)


def _number(path: Path) -> int:
    with suppress(OSError, ValueError):
        return int(path.read_text())
    return 0
