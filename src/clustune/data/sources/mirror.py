"""Find stand-ins for downloads in a local folder, at any depth."""

from pathlib import Path
from typing import Any

from clustune.data.sources.catalogue import CORPORA


class Mirror:
    def __init__(self, folder: str | None) -> None:
        self._files = sorted(Path(folder).rglob("*")) if folder else []

    def _first(self, *patterns: str) -> Path | None:
        return next((f for pattern in patterns for f in self._files if f.match(pattern)), None)

    def table(self, source: dict[str, Any]) -> Path | None:
        if number := source.get("openml"):
            endings = ("arff", "arff.gz", "parquet", "csv", "csv.gz")
            return self._first(*(f"{number}_*.{ending}" for ending in endings))
        if name := source.get("clustbench"):
            return self._first(f"{name}.data.gz")
        if name := source.get("corpus"):
            hub = f"{Path(CORPORA[name]['repository']).name}/{CORPORA[name]['file']}"
            return self._first(hub, *(f"{name}_test.{e}" for e in ("parquet", "csv", "csv.gz")))
        return None

    def embeddings(self, dataset: str) -> Path | None:
        corpus, _, encoder = dataset.rpartition("-")
        return self._first(f"{corpus}_test_{encoder}.npz") if corpus in CORPORA else None

    def encoder(self, name: str) -> Path | None:
        config = self._first(*(f"{Path(name).name}/{f}.json" for f in ("modules", "config")))
        return config.parent if config else None
