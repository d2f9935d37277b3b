"""Categories, as one-hot columns."""

import re
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
from scipy import sparse

from clustune.data.columns.cells import Cells, Source
from clustune.data.columns.kind import Kind, Members, Profile, Setup
from clustune.data.columns.spelling import usual_spellings
from clustune.data.columns.traits import Contrast, Trait, of_shares
from clustune.data.notation import MISSING, as_text
from clustune.errors import LeftOut, Note, Rank, Remark, Setting

_RARE = 0.02  # of the rows
_MOST_LEVELS = 30
_MOST_UNASKED = 100  # in a column that was not declared categorical
_MOST_TELLING = 3
_SHORT_CODE = "[A-Z&]{2,6}"
_REGIONS = ["EMEA", "APAC", "LATAM", "EU", "APJ"]


@dataclass(frozen=True)
class Categories(Kind):
    levels: list[str] = field(default_factory=list)  # Any other is a row of zeros.
    as_stored: bool = False  # whether the file's own categories, and their order, hold
    spellings: dict[str, str] = field(default_factory=dict)  # each is read as the usual one
    has_na: bool = False  # whether `NA` is one of them, and no missing value

    @property
    def description(self) -> str:
        return "categories"

    def read(self, source: Source) -> pd.Categorical:
        cells = source[self.name]
        if self.as_stored and cells.is_categorical:
            return pd.Categorical(cells.stored)
        text = cells.text.mask(as_text(cells.stored) == "NA", "NA") if self.has_na else cells.text
        return pd.Categorical(text.replace(self.spellings) if self.spellings else text)

    def with_na(self, source: Source, notes: list[Note]) -> "Categories":
        """Among short codes, it is North America or Namibia, unless the file writes gaps so."""
        cells = source[self.name]
        if self.as_stored or not (cells.text.hasnans and _is_na(cells).any()):
            return self
        if not cells.distinct.isin(_REGIONS).any():
            codes = cells.distinct.str.fullmatch(_SHORT_CODE) & (cells.distinct != "YES")
            are_codes = len(codes) > 1 and codes.all()
            others = (source[name] for name in source.sheet.cells if name != self.name)
            if not are_codes or any(_is_na(other).any() for other in others if other.is_text):
                return self
        remedy = Setting("missing_codes", ["NA"], "if it means a missing value")
        notes.append(Remark("took 'NA' in {} for a category", self.names, (remedy,)))
        return replace(self, has_na=True)

    def whatever_the_case(self, cells: Cells, notes: list[Note]) -> "Categories":
        if self.as_stored or not (spellings := usual_spellings(cells.text)):
            return self
        notes.append(Remark("took words in {} that differ only in case for one", self.names))
        return replace(self, spellings=spellings)

    def learn(self, values: pd.Categorical, setup: Setup, notes: list[Note]) -> Kind | None:
        found, counts = np.unique(self.texts(values), return_counts=True)
        order = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
        common = order[counts[order] >= max(_RARE * len(values), 2)]
        if not len(common):
            notes.append(LeftOut("left out {}, as every category is rare", self.names))
            return None
        if len(common) < len(found):
            said = f"pooled the categories of under {_RARE:.0%} of the rows in {{}}"
            notes.append(Remark(said, self.names, rank=Rank.ROUTINE))
        return replace(self, levels=found[common].tolist())

    def encode(self, values: pd.Categorical) -> np.ndarray:
        known = {_bare(level): code for code, level in enumerate(self.levels)}
        known |= {level: code for code, level in enumerate(self.levels)}
        places, found = pd.factorize(self.texts(values))
        codes = np.array([known.get(value, known.get(_bare(value), -1)) for value in found])
        return codes[places, None] == np.arange(len(self.levels))

    def contrast(self, values: pd.Categorical, counted: bool) -> Contrast | None:
        codes, levels = pd.factorize(self.texts(values))
        members = sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))

        def word(place: int, inside: np.ndarray, effect: float) -> Trait:
            level = levels[place] or "missing"
            doing = f"have {self.name} “{level}”" if levels[place] else f"have no {self.name}"
            name = f"{self.name}: {'seldom ' * bool(effect < 0)}{level}"
            return Trait(name, of_shares(doing, codes == place, inside), effect, self.name)

        return Contrast(members, word, least_effect=0.2, lack_counts=0.5 * (len(levels) > 2))

    def shares(self, values: pd.Categorical, members: Members) -> pd.DataFrame:
        """By cluster and category, the commonest category first."""
        codes, levels = pd.factorize(self.texts(values), sort=True)
        shares = members @ sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
        order = np.argsort(-np.bincount(codes), kind="stable")
        headings = np.where(levels == "", "missing", levels)[order]
        return pd.DataFrame(shares[:, order].toarray(), columns=headings)

    def profile(self, values: pd.Categorical, members: Members) -> Profile:
        """Each cluster's commonest category, and its shares of the common and the telling ones."""
        shares = self.shares(values, members)
        kept = np.union1d(
            np.arange(shares.shape[1])[:_MOST_LEVELS], most_telling(shares.to_numpy())
        )
        found = {self.name: shares.idxmax(axis=1).to_numpy()}
        found |= {f"{self.name}: {shares.columns[p]}": shares.to_numpy()[:, p] for p in kept}
        if len(kept) < shares.shape[1]:
            found[f"{self.name}: (other)"] = np.delete(shares.to_numpy(), kept, axis=1).sum(axis=1)
        return found

    def shown(self, values: pd.Categorical, only: list[str] | None) -> dict[str, list[str]]:
        return {self.name: self.texts(values).tolist()}

    def texts(self, values: pd.Categorical) -> np.ndarray:
        """A missing one is empty."""
        levels = as_text(pd.Series(values.categories))
        kept = ~levels.isin(MISSING) | (self.has_na & (levels == "NA"))
        return np.append(levels.where(kept, "").to_numpy(object), "")[values.codes]


def most_telling(shares: np.ndarray) -> np.ndarray:
    """For each cluster, the places of the categories that it has most, beyond the others."""
    excess = shares - shares.mean(axis=0) * (len(shares) > 1)
    return np.argsort(-excess, axis=1, kind="stable")[:, :_MOST_TELLING]


def too_many(distinct: int, rows: int) -> bool:
    """To pass for categories unasked."""
    return distinct > _MOST_UNASKED or (rows >= 10 and distinct > rows / 2)


def _is_na(cells: Cells) -> pd.Series:
    return as_text(cells.stored[cells.text.isna()]) == "NA"


def _bare(value: str) -> str:
    """Next time, 7 may be saved as 07 or as 7.0, and Yes as YES."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", value.lower())
