"""model.npz: a model as a file."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from clustune.clustering.clusters import Clustering, Grouping
from clustune.clustering.formats import FORMAT, upgraded
from clustune.clustering.model import Model, Search
from clustune.clustering.portraits import Portraits
from clustune.clustering.request import Request
from clustune.clustering.shifts import Usual
from clustune.data.columns.recognition import KINDS
from clustune.data.matrices.coding import Coding
from clustune.data.matrices.gaps import Filler
from clustune.errors import InputError
from clustune.picking.assigner import Assigner
from clustune.picking.rare_groups import RareGroups
from clustune.storage.bundles import read_bundle, write_bundle
from clustune.storage.places import MODEL


def save_model(model: Model, path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder", "name a file, such as segments.npz")
    model = model.with_notes([])  # They may quote cells.
    stored = asdict(replace(model, request=replace(model.request, threads=1)))
    columns = stored["coding"]["quantities"] + stored["coding"]["others"]
    for column, kind in zip(columns, model.coding.kinds, strict=True):
        column["kind"] = type(kind).__name__
    write_bundle(path, {"format": FORMAT, **stored})


def load_model(path: Path) -> Model:
    """From its file, or from the folder of results that holds it."""
    if not (path := path if path.is_file() or path.suffix == ".npz" else path / MODEL).is_file():
        raise InputError(f"there is no {path}", "give a folder that `clustune cluster` wrote")
    stored = upgraded(*read_versioned(path, FORMAT, "coding"))
    coding, request = stored["coding"], stored["request"]
    for group in ("quantities", "others"):
        coding[group] = [KINDS[column.pop("kind")](**column) for column in coding[group]]
    stored["coding"] = Coding(**coding | {"filler": Filler(**coding["filler"])})
    stored["assigners"] = [Assigner(**one) for one in stored["assigners"]]
    stored["rare"] = RareGroups(**stored["rare"])
    stored["clusterings"] = [Clustering(**one) for one in stored["clusterings"]]
    stored["current"] = Grouping(**stored["current"])
    stored["request"] = Request(**request | {"wanted": request["wanted"] and (*request["wanted"],)})
    stored["search"] = stored["search"] and Search(**stored["search"])
    stored["usual"] = [Usual(**one) for one in stored["usual"]]
    stored["portraits"] = Portraits.of(stored["portraits"])
    return Model(**stored)


def read_versioned(path: Path, newest: int, key: str) -> tuple[dict[str, Any], int]:
    """`key` is one that every format of such a file has."""
    unknown = InputError(f"{path} is damaged, or is another kind of file", "cluster its rows again")
    try:
        stored = read_bundle(path)
        version = stored.pop("format")
    except (ValueError, TypeError, KeyError, EOFError, BadZipFile):
        raise unknown from None
    if version > newest:
        cause = f"{path} has format {version}, and this reads up to {newest}"
        raise InputError(cause, "upgrade clustune")
    if key not in stored:
        raise unknown
    return stored, version
