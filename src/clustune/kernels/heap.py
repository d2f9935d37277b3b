"""A binary min-heap of items whose values can change. Ties fall as in scipy's.

`items` are in heap order, `places` tells where each item stands, and `values` are by item.
"""

import numpy as np

from clustune.kernels.compiling import helper


@helper()
def rise(items: np.ndarray, places: np.ndarray, values: np.ndarray, item: int) -> None:
    place = places[item]
    while place > 0:
        above = items[(place - 1) >> 1]
        if values[above] <= values[item]:
            break
        items[place], places[above] = above, place
        place = (place - 1) >> 1
    items[place], places[item] = item, place


@helper()
def sink(items: np.ndarray, places: np.ndarray, values: np.ndarray, item: int, size: int) -> None:
    place = places[item]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and values[items[child + 1]] < values[items[child]]:
            child += 1
        below = items[child]
        if values[item] <= values[below]:
            break
        items[place], places[below] = below, place
        place = child
    items[place], places[item] = item, place
