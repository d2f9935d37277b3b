"""A binary min-heap of items whose values can change.

`heap[0]` lists the items in heap order, and `heap[1]` gives each item's place in that list.
"""

import numpy as np

from clustune.algorithms.kernels import compiled


@compiled
def new_heap(values: np.ndarray) -> np.ndarray:
    heap = np.vstack((np.arange(len(values)), np.arange(len(values))))
    for place in range(len(values) // 2 - 1, -1, -1):
        _sink(heap, values, len(values), place)
    return heap


@compiled
def change(heap: np.ndarray, values: np.ndarray, size: int, item: int, value: float) -> None:
    values[item], place = value, heap[1, item]
    while place and values[heap[0, (place - 1) // 2]] > value:
        _swap(heap, place, (place - 1) // 2)
        place = (place - 1) // 2
    _sink(heap, values, size, place)


@compiled
def pop(heap: np.ndarray, values: np.ndarray, size: int) -> None:
    _swap(heap, 0, size - 1)
    _sink(heap, values, size - 1, 0)


@compiled
def _sink(heap: np.ndarray, values: np.ndarray, size: int, place: int) -> None:
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and values[heap[0, child + 1]] < values[heap[0, child]]:
            child += 1
        if values[heap[0, place]] <= values[heap[0, child]]:
            return
        _swap(heap, place, child)
        place = child


@compiled
def _swap(heap: np.ndarray, a: int, b: int) -> None:
    heap[0, a], heap[0, b] = heap[0, b], heap[0, a]
    heap[1, heap[0, a]], heap[1, heap[0, b]] = a, b
