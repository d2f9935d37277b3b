"""The labelled sets that the picker is learnt and scored on, from CLUSTUNE_SHARED."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from cells import subset, thinned

from clustune import read_dataset
from clustune.clustering.fitting import Fit, find_clustering
from clustune.clustering.request import Request
from clustune.data.columns.prose import MOST_TOKENS
from clustune.data.columns.table import Table, to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.data.sources.meanings import embedding_on, open_encoder, suited_encoder
from clustune.errors import STUDY
from clustune.picking.picker import Picker

DATA = Path(os.environ.get("CLUSTUNE_SHARED", "../shared"), "data")
WORK = Path("results/picker")
BATTERY = ("table", "wide", "counts", "series", "shape")

# Sets with one source or subject, which are held out together.
_FAMILIES = {
    "digits": "mnist.*|optical_.*|pen_based_.*|mfeat-.*|semeion",
    "grains": "rice_.*|raisin|pumpkin_seeds|dry_bean|seeds",
    "breast": "breast_.*|wdbc",
    "faces": "ORL|Yale|warpPIE10P",
    "genes": "GLIOMA|lung_small|lymphoma|leukemia",
    "abstracts": "classic|cranmed",
    "trec": "fbis|la1|tr12|tr23",
    "reuters": "re0|re1|r8",
    "phalanx": ".*Phalanx.*",
    "profiles": "FaceFour|FacesUCR",
    "ecg": "ECG.*",
    "spectra": "Coffee|Meat",
    "simulated": "BME|CBF|SyntheticControl|SmoothSubspace",
    "outlines": "Adiac|Fish|leaves99|SwedishLeaf|ArrowHead",
    "blood": "[pc]bmc.*",
    "kidney": "kidney.*",
    "penguins": "penguins.*",
    "heart": "heart_.*",
    "medical": "biomedical|ohsumed",
    "intents": "clinc150|banking77",
    "splice": "splice|dna",
    "gaussians": "gaussians|wide gaussians|topics",
}
# Those whose classes some clustering recovers at least in part.
_OPENML = (
    "letter mfeat-factors mfeat-fourier mfeat-karhunen mfeat-morphological mfeat-zernike kc2 "
    "mfeat-pixel banknote-authentication cnae-9 qsar-biodeg semeion wdbc satimage dna splice "
    "steel-plates-fault segment spambase PhishingWebsites analcatdata_authorship vehicle phoneme"
)
_CORPORA = {
    "ag_news": ("ag_news_test.csv.gz", "text", "class", ["class", "title", "text"]),
    "banking77": ("banking77_test.csv.gz", "text", "category", None),
    "snippets": ("search_snippets_4000.csv.gz", "text", "topic", None),
    "dbpedia": ("dbpedia14_mixed_dhim_test5000.csv.gz", "text", "class", ["class", "text"]),
    "yahoo": ("yahoo_test_sample1000_questions.json.gz", "ori", "label", None),
}
_CELLS = {"": None, "-thinned": thinned, "-subset": subset}
_MOST_TEXTS, _MOST_CHARACTERS = 4500, 600_000  # of a corpus, to bound the time to embed it
_FEWEST_TEXTS = 1500


@dataclass(frozen=True)
class Source:
    name: str
    kind: str

    @property
    def family(self) -> str:
        """The battery's shapes are all one."""
        found = (name for name, form in _FAMILIES.items() if re.fullmatch(form, self.name))
        return "shapes" if self.kind == "shape" else next(found, self.name)

    @property
    def is_in_reproduction(self) -> bool:
        return self.kind == "openml" or self.name in ("ag_news", "dbpedia", "yahoo")

    def load(self) -> tuple[Any, np.ndarray]:
        X, classes = self._as_stored()
        return X, np.unique(np.asarray(classes, str), return_inverse=True)[1]

    def _as_stored(self) -> tuple[Any, Any]:
        if self.kind == "openml":
            file, target = _manifest("cc18").loc[self.name, ["file", "target"]]
            frame = read_file(DATA / "cc18" / file, Options()).cells
            return frame.drop(columns=[target, "Instance_name"], errors="ignore"), frame[target]
        if self.kind == "mixed":
            frame = pd.read_csv(DATA / "real" / f"{self.name}.csv.gz")
            return frame.drop(columns="label"), frame.label
        if self.kind == "cells":
            return _cells(self.name)
        if self.kind == "text":
            return _corpus(self.name)
        folder = "real" if self.kind == "numeric" else "battery"
        with np.load(DATA / folder / f"{self.name}.npz") as file:
            return file["X"].astype(float), file["y"]


def table_of(X: Any) -> Table:
    sheet = as_sheet(X)[0]
    return to_table(sheet, Options(text=["text"] * (sheet.names == ["text"]), ids="certain"))


def fitted(X: Any, picker: Picker, encoder: str | None = None) -> Fit:
    request = Request(encoder=encoder)
    return find_clustering(table_of(X), as_sheet(X)[0], request, STUDY, picker=picker)


def meanings(texts: pd.DataFrame, encoder: str | None = None) -> np.ndarray:
    found = list(table_of(texts).columns[0].values)
    return open_encoder(encoder or suited_encoder(found), MOST_TOKENS)(found)


def _manifest(folder: str, key: str = "name") -> pd.DataFrame:
    return pd.read_csv(DATA / folder / "MANIFEST.tsv", sep="\t", index_col=key)


def sources() -> list[Source]:
    found = [Source(name, kind) for name, kind in _manifest("battery").kind.items()]
    real = _manifest("real", "file").kind
    found += [Source(file.split(".")[0], kind) for file, kind in real.items()]
    found += [Source(name, "openml") for name in _OPENML.split()]
    found += [Source(name + how, "cells") for name in ("pbmc", "kidney", "cbmc") for how in _CELLS]
    return found + [Source(name, "text") for name in _CORPORA]


def _cells(name: str) -> tuple[Any, np.ndarray]:
    tissue = name.split("-")[0]
    data = read_dataset(DATA / "cells" / f"{tissue}.h5ad", "cell_type")
    X, classes, derive = data.X, np.asarray(data.y), _CELLS[name.removeprefix(tissue)]
    return derive(X, classes, np.random.default_rng(0)) if derive else (X, classes)


def _corpus(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    file, text, label, header = _CORPORA.get(name, (f"{name}.csv.gz", "text", "label", None))
    path = DATA / ("text" if name in _CORPORA else "real") / file
    frame = read_file(path, Options(header=header, text=[text], label=label)).cells
    frame = frame.sample(frac=1, random_state=0)
    count = np.clip(_MOST_CHARACTERS // frame[text].str.len().mean(), _FEWEST_TEXTS, _MOST_TEXTS)
    frame = frame.iloc[: int(count)]
    return pd.DataFrame({"text": frame[text].to_numpy(object)}), frame[label].to_numpy(str)


def embed_corpora() -> None:
    """Into the user's cache, where all later steps find them."""
    with embedding_on(os.cpu_count() or 1):
        for source in sources():
            if source.kind == "text":
                meanings(source.load()[0])


if __name__ == "__main__":
    embed_corpora()
