"""model.npz: a model as a file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from inspect import signature
from pathlib import Path
from typing import Any

from clustune.clustering.clusters import Clustering, Grouping
from clustune.clustering.formats import FORMAT, upgraded
from clustune.clustering.model import Model, Search
from clustune.clustering.outcomes import OutcomeSums
from clustune.clustering.portraits import Portraits
from clustune.clustering.request import Request
from clustune.clustering.shifts import Usual
from clustune.data.columns.recognition import KINDS
from clustune.data.logs.summary import Summary
from clustune.data.matrices.coding import Coding
from clustune.data.matrices.gaps import Filler
from clustune.errors import InputError
from clustune.picking.assigner import Assigner
from clustune.picking.operations import OPERATIONS
from clustune.picking.rare_groups import RareGroups
from clustune.storage.bundles import read_bundle, write_bundle
from clustune.storage.changes import reading
from clustune.storage.field_types import check_type
from clustune.storage.files import read_about
from clustune.storage.places import MODEL


def save_model(model: Model, path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder", "name a file, such as segments.npz")
    model = model.with_notes([])  # They may quote cells.
    stored = asdict(replace(model, request=replace(model.request, threads=1)))
    columns = stored["coding"]["quantities"] + stored["coding"]["others"]
    for column, kind in zip(columns, model.coding.kinds, strict=True):
        column["kind"] = type(kind).__name__
    stored["summary"] = model.summary and model.summary.stored()
    write_bundle(path, {"format": FORMAT, **stored})


def load_model(path: Path) -> Model:
    """From its file, or from the folder of results that holds it."""
    path = model_file(path)
    with reading(path.parent):
        return read_model(path)


def model_file(path: Path) -> Path:
    is_file = path.is_file() or (path.suffix == ".npz" and not path.is_dir())
    return path if is_file else path / MODEL


def read_model(path: Path) -> Model:
    """For one who holds its folder's lock."""
    if not path.is_file():
        raise InputError(f"there is no {path}", "give a folder that `clustune cluster` wrote")
    with refusing_damage(path):
        model = _built(upgraded(*read_versioned(path, FORMAT)))
        check_type(model, Model)
        _check_fit(model)
    return model


def read_versioned(path: Path, newest: int) -> tuple[dict[str, Any], int]:
    if (version := read_about(path)["format"]) > newest:
        cause = f"{path} has format {version}, and this reads up to {newest}"
        raise InputError(cause, "upgrade clustune")
    stored = read_bundle(path)
    return stored, stored.pop("format")


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (InputError, PermissionError):
        raise
    except Exception as error:  # zipfile, numpy, JSON and Parquet each have errors of their own.
        if isinstance(error, MemoryError):
            raise InputError(
                f"{path} is damaged, or too large for this machine's memory"
            ) from error
        cause = f"{path} is damaged, or is another kind of file"
        raise InputError(cause, "cluster its rows again") from error


def _built(stored: dict[str, Any]) -> Model:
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
    stored["outcome"] = stored.get("outcome") and OutcomeSums(**stored["outcome"])
    stored["summary"] = stored.get("summary") and Summary.from_stored(stored["summary"])
    return Model(**stored)


def _check_fit(model: Model) -> None:
    """Raises an error if its operations are unknown, or its arrays do not fit one another."""
    for assigner in model.assigners:
        for name, arrays in assigner.operations:
            signature(OPERATIONS[name]).bind(assigner.points, **arrays)
    fits = model.current.homes.shape == model.clustering.homes.shape
    for one in model.clusterings:
        fits &= len(one.parts) == len(model.assigners[one.assigner].points)
        fits &= len(one.sizes) == len(one.homes)
        fits &= all(array.dtype.kind in "iu" for array in (one.parts, one.homes))
    if not fits:
        raise ValueError("its arrays do not fit one another")
