"""Bayesian search."""

from collections.abc import Callable
from itertools import islice

from clustune.digests import derive_seed
from clustune.search.draws import draws
from clustune.space import Params, Space, space_size


def bayes_search(
    space: Space,
    objective: Callable[[Params], float],
    initial: int,
    steps: int,
    stream: object,
    engine: str = "fast",
) -> None:
    """Maximize `objective`: `initial` random settings, then `steps` guided ones, none twice."""
    budget = int(min(initial + steps, space_size(space)))
    history = [(params, objective(params)) for params in islice(draws(space, stream), initial)]
    if len(history) == budget:
        return
    from clustune.search.guide import Guide  # Slow to import, and a small space never gets here.

    guide = Guide(space, derive_seed(stream), engine)
    for params, value in history[:-1]:
        guide.tell(params, value, fit=False)
    params, value = history[-1]
    for _ in range(budget - initial):
        guide.tell(params, value, fit=True)
        params = guide.ask()
        value = objective(params)
