"""What is known of each cluster. A model keeps it, as it takes the rows to work out."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from clustune.clustering.rules import Rule
from clustune.data.columns.traits import Contrast, Trait

_MOST_TRAITS = 5  # or twice as many, if all are single words
_BRIEF_TRAITS = 3


@dataclass(frozen=True)
class Portrait:
    traits: list[Trait] = field(default_factory=list)  # the strongest first
    typical: list[int] = field(default_factory=list)  # positions of rows
    known_class: str | None = None  # the commonest among its labelled rows

    @property
    def has_only_markers(self) -> bool:
        return bool(self.traits) and all(trait.marker for trait in self.traits)

    @property
    def brief(self) -> str:
        if self.has_only_markers:
            return ", ".join(trait.name for trait in self.traits)
        sentences = (trait.sentence for trait in self.traits[:_BRIEF_TRAITS])
        saw_rows = bool(self.typical)
        return "; ".join(sentences) or ("no column stands out" if saw_rows else "")


@dataclass(frozen=True)
class Portraits:
    """Each by its cluster's key."""

    portraits: dict[str, Portrait] = field(default_factory=dict)
    rules: dict[str, Rule] = field(default_factory=dict)
    stabilities: dict[str, float] = field(default_factory=dict)

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Portraits":
        portraits = {
            key: Portrait(**one | {"traits": [Trait(**trait) for trait in one["traits"]]})
            for key, one in stored.get("portraits", {}).items()
        }
        rules = {key: Rule(**one) for key, one in stored.get("rules", {}).items()}
        return cls(portraits, rules, stored.get("stabilities", {}))


def traits_of(contrasts: list[Contrast], inside: np.ndarray) -> list[Trait]:
    """Those of the rows marked `inside`, against all others."""
    if inside.all() or not inside.any():
        return []
    weights, found = np.where(inside, 1 / inside.sum(), -1 / (~inside).sum()), []
    for contrast in contrasts:
        effects = contrast.scores.T @ weights
        sizes = np.maximum(effects, -contrast.lack_counts * effects)
        best = np.argsort(-sizes, kind="stable")[: 2 * _MOST_TRAITS]
        strong = best[sizes[best] >= contrast.least_effect][: contrast.most_traits]
        found += [(sizes[place], contrast, place, float(effects[place])) for place in strong]
    traits: list[Trait] = []
    for _, contrast, place, effect in sorted(found, key=lambda one: -one[0]):
        traits.append(contrast.word(place, inside, effect))
        if len(traits) >= _MOST_TRAITS * (1 + all(trait.marker for trait in traits)):
            break
    return traits
