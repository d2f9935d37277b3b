"""All that it takes to place new rows in the clusters that were found."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from threadpoolctl import threadpool_limits

from clustune.clustering.formats import FORMAT, upgraded
from clustune.data.columns.recognition import KINDS
from clustune.data.matrices.coding import Coding, Encoded
from clustune.data.matrices.gaps import Filler
from clustune.data.sheet import Sheet
from clustune.data.sources.meanings import embedding_on
from clustune.errors import InputError
from clustune.picking.assigner import Assigner
from clustune.picking.far_rows import RareGroups
from clustune.storage.bundles import read_bundle, write_bundle


@dataclass(frozen=True)
class Model:
    """Clustering 0 is the pick, and the others are its alternatives."""

    coding: Coding
    assigners: list[Assigner]
    places: list[list[int]]  # of each clustering: its assigner, and its number there
    rare: RareGroups
    rare_labels: list[list[int]]  # of each clustering: those groups' numbers in it
    noise: bool
    id_column: str | None
    inputs: list[str]  # the first table's columns, in their order
    reading: dict[str, Any] = field(default_factory=dict)  # the options that its file was read by

    def check_alternative(self, which: object) -> None:
        if which not in range(count := len(self.places)):
            raise InputError(f"there is no alternative {which!r}", f"choose 0 to {count - 1}")

    def exemplar_labels(self, which: int) -> np.ndarray:
        """Those of the stored rows that place all others."""
        at, number = self.places[which]
        return self.assigners[at].labels[number]

    def by_position(self, sheet: Sheet) -> Sheet:
        """Its columns take the names of those that were clustered."""
        if (width := len(sheet.names)) != len(self.inputs):
            raise InputError(
                f"X has {width} features, but TunedClustering is expecting {len(self.inputs)} "
                "features as input",
                "give the columns that were clustered, in their order",
            )
        return sheet.renamed(self.inputs)

    def predict(
        self, sheet: Sheet, which: int, threads: int, decimal: str | None = None
    ) -> np.ndarray:
        with embedding_on(threads):
            encoded = self.coding.encode(self.coding.read(sheet, decimal))
        return self.assign(encoded, [which], threads)[0]

    def assign(self, encoded: Encoded, which: list[int], threads: int) -> np.ndarray:
        """The rows' labels in each of these clusterings."""
        X, places = encoded.X, [self.places[number] for number in which]
        with threadpool_limits({"blas": 1, "openmp": threads}):
            found = {at: self.assigners[at](X, self.noise) for at in {at for at, _ in places}}
            group = self.rare(X)
        labels = np.array([found[at][number] for at, number in places], np.int64)
        labels[:, group >= 0] = np.array(self.rare_labels, int)[which][:, group[group >= 0]]
        labels[:, encoded.empty] = -1
        return labels

    def save(self, path: Path) -> None:
        stored = asdict(self)
        columns = stored["coding"]["quantities"] + stored["coding"]["others"]
        for column, kind in zip(columns, self.coding.kinds, strict=True):
            column["kind"] = type(kind).__name__
        write_bundle(path, {"format": FORMAT, **stored})

    @classmethod
    def load(cls, path: Path) -> "Model":
        try:
            stored = read_bundle(path)
            version = stored.pop("format")
        except (ValueError, KeyError, EOFError, BadZipFile):
            raise InputError(f"{path} is damaged", "cluster its file again") from None
        if version > FORMAT:
            cause = f"{path} has format {version}, and this reads up to {FORMAT}"
            raise InputError(cause, "upgrade clustune")
        stored = upgraded(stored, version)
        coding = stored["coding"]
        for group in ("quantities", "others"):
            coding[group] = [KINDS[column.pop("kind")](**column) for column in coding[group]]
        stored["coding"] = Coding(**coding | {"filler": Filler(**coding["filler"])})
        stored["assigners"] = [Assigner(**one) for one in stored["assigners"]]
        stored["rare"] = RareGroups(**stored["rare"])
        return cls(**stored)


def are_positions(names: list[str]) -> bool:
    """Whether columns go by number, as those of an array or of a file with no header do."""
    return bool(names) and all(n.isdecimal() and int(n) <= len(names) + 1 for n in names)
