"""The folders that make_archive.py recorded."""

import os
import tarfile
from pathlib import Path
from tempfile import mkdtemp

from conftest import Project

from released.formats import read_provenance
from released.pins import LISTS

IN_KEYS = ("hdbscan", "numpy", "scikit-learn", "scikit-optimize", "scipy")
WITH_PINNED_LISTS = f"""
from clustune.experiment import portfolio
portfolio.shipped_lists = lambda: {LISTS!r}
"""


def unpack(kind, folder):
    project = Project(folder)
    (path,) = Path(__file__).parent.glob(f"*/{kind}.tar.gz")  # in the folder of its release
    with tarfile.open(path) as archive:
        archive.extractall(folder, filter="data")
    return project


def claiming(versions, folder):
    """An environment in which installed packages seem to have these versions. Their code stays."""
    for name, version in versions.items():
        record = folder / f"{name.replace('-', '_')}-{version}.dist-info"
        record.mkdir(parents=True, exist_ok=True)
        (record / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
    paths = filter(None, [str(folder), os.environ.get("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}


def as_archived(project, old_portfolios=True, **upgraded):
    """The environment of a user who has upgraded clustune, and no library but those named.

    Trials are keyed by their libraries' versions, so others would rightly make them again.
    Today's portfolios rightly add trials, so by default it has those of the archive's release.
    """
    archived = read_provenance(project.results)["versions"]
    versions = {name: archived[name] for name in IN_KEYS} | upgraded
    folder = Path(mkdtemp(dir=project.folder, prefix="libraries-"))
    if old_portfolios:
        (folder / "sitecustomize.py").write_text(WITH_PINNED_LISTS)
    return claiming(versions, folder)
