"""`record.py FILE`: note the commit, versions, data and loans behind the published results."""

import gzip
import hashlib
import platform
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from inputs import found, listed

from clustune.storage.files import write_json
from clustune.storage.folders import read_provenance
from clustune.storage.places import RESULTS

FORMAT = 1
_CODE = ["Makefile", "Snakefile", "workflow", "src", "studies", "reproduction", "constraints.txt"]
_WRITTEN_BY_THE_RUN = "src/clustune/experiment/portfolio.json"
_EMBEDDINGS = "ag_news_test_mpnet.npz"  # The mirror may hold these, which saves making them.


def _git(*arguments: str) -> list[str]:
    return subprocess.check_output(["git", *arguments], text=True).splitlines()


def _sha256(path: Path) -> str:
    """Of the content, since two programs may gzip it differently."""
    content = path.read_bytes()
    return hashlib.sha256(gzip.decompress(content) if path.suffix == ".gz" else content).hexdigest()


def _borrowed(study: str) -> dict[str, dict[str, list[str]]]:
    """For each baseline and method, the datasets on which the study ran no trial of its own."""
    loans: dict[str, dict[str, list[str]]] = {}
    for baseline, method, dataset in read_provenance(RESULTS / study)["borrowed"]:
        loans.setdefault(baseline, {}).setdefault(method, []).append(dataset)
    return loans


def main(output: Path) -> None:
    names = [*(entry["file"] for entry in listed()), _EMBEDDINGS]
    packages = {package.name.lower(): package.version for package in distributions()}
    record = {
        "format": FORMAT,
        "commit": _git("rev-parse", "HEAD")[0],
        "uncommitted": _git("status", "--short", "--", *_CODE, f":!{_WRITTEN_BY_THE_RUN}"),
        "python": platform.python_version(),
        "machine": platform.machine(),
        "sha256": {name: _sha256(path) for name in names if (path := found(name))},
        "packages": dict(sorted(packages.items())),
        "borrowed": {study: _borrowed(study) for study in ("reproduction", "today")},
    }
    write_json(output, record, indent=2)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
