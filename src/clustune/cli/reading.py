"""How `cluster` and `assign` read a file."""

from dataclasses import replace
from typing import Any

from clustune.data.options import Options


def options_of(given: dict[str, Any]) -> Options:
    options = Options.of({"totals": "drop"} | given | {"ids": "certain"})
    header = options.header in (True, "true") if "header" in given else None
    return replace(options, header=header, layer=None if options.layer == "X" else options.layer)
