"""The labelled sets that the picker is learnt and scored on, from CLUSTUNE_SHARED."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from clustune import read_dataset
from clustune.data.columns.table import Table, to_table
from clustune.data.formats.objects import as_sheet
from clustune.data.options import Options
from clustune.data.reading import read_file
from clustune.data.sources.embedding import load_encoder

DATA = Path(os.environ.get("CLUSTUNE_SHARED", "../shared"), "data")
WORK = Path("results/picker")
BATTERY = ("table", "wide", "counts", "series", "shape")

# Sets with one source or subject, which are held out together.
_FAMILIES = {
    "digits": "mnist64|optical_.*|pen_based_.*|mfeat-.*|semeion",
    "grains": "rice_.*|raisin|pumpkin_seeds|dry_bean|seeds",
    "breast": "breast_.*|wdbc",
    "faces": "ORL|Yale|warpPIE10P",
    "genes": "GLIOMA|lung_small|lymphoma|leukemia",
    "abstracts": "classic|cranmed",
    "trec": "fbis|la1|tr12|tr23",
    "reuters": "re0|re1",
    "phalanx": ".*Phalanx.*",
    "profiles": "FaceFour|FacesUCR",
    "ecg": "ECG.*",
    "spectra": "Coffee|Meat",
    "simulated": "BME|CBF|SyntheticControl|SmoothSubspace",
    "outlines": "Adiac|Fish|SwedishLeaf|ArrowHead",
    "blood": "pbmc|cbmc",
    "splice": "splice|dna",
}
# Those whose classes some clustering recovers at least in part.
_OPENML = (
    "letter mfeat-factors mfeat-fourier mfeat-karhunen mfeat-morphological mfeat-zernike kc2 "
    "mfeat-pixel banknote-authentication cnae-9 qsar-biodeg semeion wdbc satimage dna splice "
    "steel-plates-fault segment spambase PhishingWebsites analcatdata_authorship vehicle phoneme"
)
_CORPORA = {
    "banking77": ("banking77_test.csv.gz", "text", "category", None),
    "snippets": ("search_snippets_4000.csv.gz", "text", "topic", None),
    "dbpedia": ("dbpedia14_mixed_dhim_test5000.csv.gz", "text", "class", ["class", "text"]),
    "yahoo": ("yahoo_test_sample1000_questions.json.gz", "ori", "label", None),
}
_EMBEDDED, _WORD_PIECES = 3080, 96


@dataclass(frozen=True)
class Source:
    name: str
    kind: str

    @property
    def family(self) -> str:
        """The battery's shapes are all one."""
        found = (name for name, form in _FAMILIES.items() if re.fullmatch(form, self.name))
        return "shapes" if self.kind == "shape" else next(found, self.name)

    def load(self) -> tuple[Any, np.ndarray]:
        if self.kind == "openml":
            file, target = _manifest("cc18").loc[self.name, ["file", "target"]]
            data = read_dataset(DATA / "cc18" / file, target)
        elif self.kind == "cells":
            data = read_dataset(DATA / "cells" / f"{self.name}.h5ad", "cell_type")
        elif self.kind == "words":
            texts, classes = _corpus(self.name)
            return pd.DataFrame({"text": texts}), classes
        else:
            with np.load(self._archive()) as file:
                return file["X"].astype(float), file["y"]
        return data.X, np.asarray(data.y)

    def _archive(self) -> Path:
        if self.name == "ag_news":
            return DATA / "text/ag_news_test_mpnet.npz"
        return (WORK if self.kind == "text" else DATA / "battery") / f"{self.name}.npz"


def table_of(X: Any) -> Table:
    sheet = as_sheet(X)[0]
    return to_table(sheet, Options(text=["text"] * ("text" in sheet.cells), ids="certain"))


def _manifest(folder: str) -> pd.DataFrame:
    return pd.read_csv(DATA / folder / "MANIFEST.tsv", sep="\t", index_col="name")


def sources() -> list[Source]:
    found = [Source(name, kind) for name, kind in _manifest("battery").kind.items()]
    found += [Source(name, "openml") for name in _OPENML.split()]
    found += [Source(name, "cells") for name in ("pbmc", "kidney", "cbmc")]
    found += [Source(name, "text") for name in ("ag_news", *_CORPORA)]
    return found + [Source(name, "words") for name in _CORPORA]


def _corpus(name: str) -> tuple[np.ndarray, np.ndarray]:
    file, text, label, header = _CORPORA[name]
    frame = read_file(DATA / "text" / file, Options(header=header, text=[text], label=label)).cells
    return frame[text].to_numpy(object), frame[label].to_numpy(str)


def embed_corpora() -> None:
    encoder = load_encoder("all-MiniLM-L6-v2")
    encoder.max_seq_length = _WORD_PIECES
    for name in _CORPORA:
        texts, classes = _corpus(name)
        rows = np.random.default_rng(0).permutation(len(texts))[
            : _EMBEDDED if name == "banking77" else 3000
        ]
        np.savez(WORK / f"{name}.npz", X=encoder.encode(list(texts[rows])), y=classes[rows])


if __name__ == "__main__":
    embed_corpora()
