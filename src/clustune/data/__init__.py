"""One way in: bytes, a grid (`formats`), a tidy sheet (`tidying`), typed `columns`, `matrices`."""

REVISION = 4  # Raise it when a file, or a step, gives another matrix: stored ones are keyed by it.
