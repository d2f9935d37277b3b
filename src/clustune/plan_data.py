"""Plan the jobs that take one dataset from its source to a preprocessed matrix."""

from pathlib import Path
from typing import Any

from clustune.config import Study
from clustune.config_entries import DatasetEntry
from clustune.digests import digest, version
from clustune.jobs import Inputs, Jobs
from clustune.mirror import Mirror


def plan_data(jobs: Jobs, study: Study, dataset: DatasetEntry, mirror: Mirror) -> str:
    name, listing, entry = dataset.name, dataset.listing, dataset.model_dump()
    inputs: Inputs = {}
    ready = None if dataset.path or dataset.encoder or dataset.revision else mirror.embeddings(name)
    if ready:
        entry |= {"path": str(ready), "label": "y"}
    elif not dataset.path:
        inputs["table"] = _plan_fetch(jobs, dataset, mirror)
        entry["categorical"] = dataset.categorical or ("one_hot" if dataset.openml else "codes")
    checksums = {
        path: jobs.checksum(Path(path)) for path in (entry["path"], entry["labels"]) if path
    }
    if dataset.is_text and not ready:
        entry |= {"text": ["text"], "label": "label"} if "corpus" in listing else {}
        encoder = _plan_encoder(jobs, dataset.encoder or listing["encoder"], mirror, inputs)
        settings = {"dataset": entry, "checksums": checksums, "encoder": encoder}
        inputs = {"embeddings": jobs.store("embed", name, ".npz", inputs, **settings)}
    seeded = any(isinstance(step, dict) for step in study.preprocess)
    return jobs.store(
        "normalize",
        name,
        ".npz",
        inputs,
        dataset=entry,
        checksums=checksums,
        steps=study.preprocess,
        seed=study.seed if seeded else 0,
        libraries=[version("numpy"), version("scikit-learn")],
    )


def _plan_fetch(jobs: Jobs, dataset: DatasetEntry, mirror: Mirror) -> str:
    source = dataset.listing
    name = source.get("corpus", dataset.name)
    if "corpus" in source:  # One download serves all of a corpus's encoders.
        source = {"corpus": name, "revision": dataset.revision}
    if not dataset.revision and (copy := mirror.table(source)):
        source = {**source, "copy": str(copy), "checksum": jobs.checksum(copy)}
    return jobs.store("fetch", name, ".parquet", {}, name=name, source=source)


def _plan_encoder(jobs: Jobs, name: str, mirror: Mirror, inputs: Inputs) -> dict[str, Any]:
    folder = Path(name) if Path(name).is_absolute() else mirror.encoder(name)
    if folder is None:
        inputs["encoder"] = jobs.store("fetch_encoder", name, ".json", {}, encoder=name)
        return {"folder": None, "identity": digest(name)}
    files = sorted(
        path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts
    )
    return {"folder": str(folder), "identity": digest([jobs.checksum(path) for path in files])}
