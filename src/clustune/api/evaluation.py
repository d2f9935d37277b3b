"""What `evaluate` returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Advice(str):
    """A verdict in words. `method` is the one to use, and `params` its best setting.

    Without labels they are those of the try that comes nearest to the picker's clusters.
    """

    method: str | None = None
    params: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Evaluation:
    """The tables that a study writes, its verdict, and each row's cluster.

    The clusters are those of the best try; without labels, those of `TunedClustering`.
    """

    trials: pd.DataFrame
    curves: pd.DataFrame
    cost_curves: pd.DataFrame
    importance: pd.DataFrame
    selection: pd.DataFrame
    other_curves: dict[str, pd.DataFrame]
    verdict: Advice
    clusters: pd.Series
    _layout: dict[str, Any] = field(compare=False)

    def __repr__(self) -> str:
        return str(self.verdict)

    def plot(self) -> "Figure":
        """The curves of all methods, with 95% bands."""
        from clustune.report.figures import draw
        from clustune.report.fonts import fonts_for

        with fonts_for(figure := draw(self._layout, [self.curves])):
            return figure
