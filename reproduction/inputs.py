"""Before any work, name what the reproduction lacks, and say where to get it."""

import csv
import shutil
import sys
from pathlib import Path

DATA = Path("data")
_LIST = Path(__file__).with_name("inputs.csv")


def listed() -> list[dict[str, str]]:
    with _LIST.open(newline="") as file:
        return list(csv.DictReader(file))


def found(name: str) -> Path | None:
    """A name with a folder must be just there. The mirror takes the others at any depth."""
    places = DATA.glob(name) if "/" in name else DATA.rglob(name)
    return next(places, None)


def _where_to_get(entry: dict[str, str]) -> str:
    steps = ", ".join(filter(None, [entry["source"], entry["change"], "and gzip it"]))
    return f"  {DATA / entry['file']}\n    take {steps}"


def main() -> int:
    absent = [entry for entry in listed() if not found(entry["file"])]
    if downloads := [entry for entry in absent if entry["downloadable"] == "yes"]:
        print("These are absent, and will be downloaded from OpenML or the Hugging Face hub.")
        print("Without a network, or for the very copies that the published run used, add them:")
        print(*map(_where_to_get, downloads), sep="\n")
    if needed := [entry for entry in absent if entry not in downloads]:
        print("These are absent, and the reproduction cannot start without them:")
        print(*map(_where_to_get, needed), sep="\n")
    if lacks_conda := not shutil.which("conda"):
        print("conda is not on the PATH. Some methods run in its environments; install Miniforge.")
    return int(bool(needed or lacks_conda))


if __name__ == "__main__":
    sys.exit(main())
