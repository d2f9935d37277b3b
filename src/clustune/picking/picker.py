"""The learnt score: a network of one hidden layer. `make picker` writes its file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from scipy.special import expit

from clustune.errors import InputError
from clustune.picking.features import Features, stacked
from clustune.storage.files import read_json

FILE = Path(__file__).with_name("picker.json")
FORMAT = 2
_MOST_SPREADS = 5  # An input further from its centre counts as this far, as it did in learning.
# Most lessons hold only some of a set's classes, so the network leans to one large cluster.
_COST_OF_LARGEST_SHARE = 1.0  # in log odds


@dataclass(frozen=True)
class Picker:
    names: list[str]  # of its inputs, which may be fewer than the features
    centre: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray  # by input and unit
    bias: np.ndarray
    out: np.ndarray

    def inputs(self, features: Features) -> np.ndarray:
        if unknown := [name for name in self.names if name not in features]:
            raise InputError(f"the picker has unknown inputs {unknown}; run `make picker`")
        scaled = (stacked(features, self.names) - self.centre) / self.spread
        return np.clip(scaled, -_MOST_SPREADS, _MOST_SPREADS)

    def __call__(self, features: Features) -> np.ndarray:
        """Each candidate's log odds of being the pool's nearest to the true classes."""
        sums = self.inputs(features) @ self.hidden + self.bias
        learnt = sums * expit(sums) @ self.out
        return learnt - _COST_OF_LARGEST_SHARE * features["largest share"]


@cache
def load_picker(path: Path = FILE) -> Picker:
    stored = read_json(path)
    if stored["format"] != FORMAT:
        raise InputError(f"{path} has format {stored['format']}, not {FORMAT}; run `make picker`")
    inputs = stored["inputs"]
    return Picker(
        names=[one["name"] for one in inputs],
        centre=np.array([one["centre"] for one in inputs]),
        spread=np.array([one["spread"] for one in inputs]),
        hidden=np.array([one["weights"] for one in inputs]),
        bias=np.array(stored["bias"]),
        out=np.array(stored["out"]),
    )
