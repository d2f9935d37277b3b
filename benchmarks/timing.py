"""Time an engine's trials through the public interface, which another release has too."""

import time

import numpy as np

from clustune import prepare

TRIALS, DATA = 250, ("first-order", "letter", "ag_news")
_WARM_UP_ROWS, _WARM_UP_TRIALS = 2500, 10


def timed(call, trials, budget=np.inf):
    """Each trial's labels and CPU seconds, stopping once the budget is spent."""
    labels, seconds = [], []
    for params in trials:
        start = time.process_time()
        labels.append(call(**params))
        seconds.append(time.process_time() - start)
        if sum(seconds) > budget:
            break
    return labels, np.array(seconds)


def warm_up(algorithm, X, trials):
    """Imports and compiling happen once for an installation, and are no part of a trial."""
    engine = prepare(algorithm, X[:_WARM_UP_ROWS])
    for params in trials[:_WARM_UP_TRIALS]:
        engine.cluster(**params)
