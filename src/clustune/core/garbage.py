"""Keep Python's collector off the libraries, whose objects last as long as the process does."""

import atexit
import gc

_NEW_OBJECTS = 100_000  # between collections; by default, under a thousand or two


def collect_seldom() -> None:
    """For a process of our own. It saves about a fifth of importing, and most of exiting."""
    gc.set_threshold(_NEW_OBJECTS)
    atexit.register(gc.freeze)
