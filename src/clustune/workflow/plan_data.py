"""Name the steps that take one dataset from its source to a preprocessed matrix."""

from pathlib import Path
from typing import Any

from clustune import data
from clustune.config.entries import DatasetEntry
from clustune.config.study import Study
from clustune.core.digests import digest, version
from clustune.data.sources.mirror import Mirror
from clustune.storage.seals import Checksums
from clustune.workflow.names import Names

_UNSEEDED = ("standardize", "minmax", "unit_norm", "tfidf", "log_normalize")


class DataPlan:
    """`sources` and `encoders` collect the names of the downloads."""

    def __init__(self, names: Names, study: Study, checksum: Checksums) -> None:
        self._names, self._study, self._checksum = names, study, checksum
        self._mirror = Mirror(study.mirror)
        self.sources: list[str] = []
        self.encoders: list[str] = []

    def add(self, dataset: DatasetEntry) -> str:
        name, listing, entry, study = (
            dataset.name,
            dataset.listing,
            dataset.model_dump(exclude={"family"}),
            self._study,
        )
        own = dataset.path or dataset.encoder or dataset.revision
        sources, texts = [], []
        if ready := None if own else self._mirror.embeddings(name):
            entry |= {"path": str(ready), "label": "y"}
        elif not dataset.path:
            sources = [self._source(dataset)]
            entry["categorical"] = dataset.categorical or ("one_hot" if dataset.openml else "codes")
        files = filter(None, (entry["path"], entry["labels"]))
        checksums = {path: self._checksum(Path(path)) for path in files}
        reading = {"entry": entry, "checksums": checksums, "revision": data.REVISION}
        if dataset.is_text and not ready:
            entry |= {"text": ["text"], "label": "label"} if "corpus" in listing else {}
            encoder = self._encoder(dataset.encoder or listing["encoder"])
            texts, sources = [self._names.add(name, **reading, **encoder, sources=sources)], []
        seeded = any(step not in _UNSEEDED for step in study.preprocess)
        adapts = study.adapts_to(dataset)
        key = self._names.add(
            name,
            **reading,
            name=name,
            sources=sources,
            texts=texts,
            own_file=bool(dataset.path),
            preprocess=study.preprocess,
            preprocess_seed=study.seed if seeded else 0,
            step_code=[step.identity() for step in study.first_steps],
            libraries=[version("numpy"), version("scikit-learn")],
            **({"adapts": True} if adapts else {}),  # Others keep their names.
        )
        self._names[key]["adapts"] = adapts
        return key

    def _source(self, dataset: DatasetEntry) -> str:
        source = dataset.listing
        name = source.get("corpus", dataset.name)
        if "corpus" in source:  # One download serves all of a corpus's encoders.
            source = {"corpus": name, "revision": dataset.revision}
        if not dataset.revision and (copy := self._mirror.table(source)):
            source = {**source, "copy": str(copy), "checksum": self._checksum(copy)}
        self.sources.append(self._names.add_download("fetch", name, name=name, source=source))
        return self.sources[-1]

    def _encoder(self, name: str) -> dict[str, Any]:
        """`cache` names the folder of its embeddings."""
        folder = Path(name) if Path(name).is_absolute() else self._mirror.encoder(name)
        if folder is None:
            self.encoders.append(self._names.add_download("fetch_encoder", name, encoder=name))
            return {"encoders": self.encoders[-1:], "folder": None, "cache": digest(name)}
        files = sorted(p for p in folder.rglob("*") if p.is_file() and ".git" not in p.parts)
        cache = digest([self._checksum(path) for path in files])
        return {"encoders": [], "folder": str(folder), "cache": cache}
