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
from clustune.data.notation import cells_of, is_number
from clustune.errors import Note, Remark

_RARE = 0.02  # of the rows
_MOST_LEVELS = 30
_MOST_UNASKED = 100  # in a column that was not declared categorical


@dataclass(frozen=True)
class Categories(Kind):
    levels: list[str] = field(default_factory=list)  # Any other is a row of zeros.
    as_stored: bool = False  # whether the file's own categories, and their order, hold
    spellings: dict[str, str] = field(default_factory=dict)  # each is read as the usual one

    @classmethod
    def among_words(cls, cells: Cells, notes: list[Note]) -> "Categories":
        """What a column is if it is nothing else."""
        if len(numbers := cells.distinct[is_number(cells.distinct)]):
            among = f"has numbers, such as {numbers.iloc[0]!r}, among its words"
            notes.append(f"column {cells.name!r} {among}; all count as categories")
        return cls([cells.name])

    def read(self, source: Source) -> pd.Categorical:
        cells = source[self.name]
        if self.as_stored and cells.is_categorical:
            return pd.Categorical(cells.stored)
        return pd.Categorical(cells.text.replace(self.spellings) if self.spellings else cells.text)

    def whatever_the_case(self, cells: Cells, notes: list[Note]) -> "Categories":
        if self.as_stored or not (spellings := usual_spellings(cells.text)):
            return self
        notes.append(Remark("took words in {} that differ only in case for one", self.names))
        return replace(self, spellings=spellings)

    def learn(self, values: pd.Categorical, setup: Setup, notes: list[Note]) -> Kind | None:
        found, counts = np.unique(_texts(values), return_counts=True)
        order = np.argsort(-counts, kind="stable")[:_MOST_LEVELS]
        common = order[counts[order] >= max(_RARE * len(values), 2)]
        if not len(common):
            notes.append(Remark("left out {}, where every category is rare", self.names))
            return None
        said = ["read {} as categories, weighed by their links to other columns"]
        if "" in found:
            said.append("a missing value in {} counts as a category")
        if len(common) < len(found):
            said.append(f"pooled the categories of under {_RARE:.0%} of the rows in {{}}")
        notes += [Remark(text, self.names) for text in said]
        return replace(self, levels=found[common].tolist())

    def encode(self, values: pd.Categorical) -> np.ndarray:
        known = {_bare(level): code for code, level in enumerate(self.levels)}
        known |= {level: code for code, level in enumerate(self.levels)}
        places, found = pd.factorize(_texts(values))
        codes = np.array([known.get(value, known.get(_bare(value), -1)) for value in found])
        return codes[places, None] == np.arange(len(self.levels))

    def contrast(self, values: pd.Categorical, counted: bool) -> Contrast | None:
        codes, levels = pd.factorize(_texts(values))
        members = sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))

        def word(place: int, inside: np.ndarray, effect: float) -> Trait:
            level = levels[place] or "missing"
            doing = f"have {self.name} “{level}”" if levels[place] else f"have no {self.name}"
            name = f"{self.name}: {'seldom ' * bool(effect < 0)}{level}"
            return Trait(name, of_shares(doing, codes == place, inside), effect, self.name)

        return Contrast(members, word, least_effect=0.2, lack_counts=0.5 * (len(levels) > 2))

    def profile(self, values: pd.Categorical, members: Members) -> Profile:
        """Each cluster's commonest category, and its share of each of those that are common."""
        codes, levels = pd.factorize(_texts(values))
        levels = np.where(levels == "", "missing", levels)
        shares = members @ sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))
        common = np.argsort(-np.bincount(codes), kind="stable")[:_MOST_LEVELS]
        headings = (f"{self.name}: {level}" for level in levels[common])
        commonest = {self.name: levels[shares.argmax(axis=1)]}
        return commonest | dict(zip(headings, shares[:, common].toarray().T, strict=True))

    def shown(self, values: pd.Categorical, only: list[str] | None) -> dict[str, list[str]]:
        return {self.name: _texts(values).tolist()}


def too_many(distinct: int, rows: int) -> bool:
    """To pass for categories unasked."""
    return distinct > _MOST_UNASKED or (rows >= 10 and distinct > rows / 2)


def _texts(values: pd.Categorical) -> np.ndarray:
    """A missing one is empty."""
    levels = cells_of(pd.Series(values.categories)).fillna("").to_numpy(object)
    return np.append(levels, "")[values.codes]


def _bare(value: str) -> str:
    """Next time, 7 may be saved as 07 or as 7.0, and Yes as YES."""
    return re.sub(r"^0*(\d+)(\.0+)?$", r"\1", value.lower())
