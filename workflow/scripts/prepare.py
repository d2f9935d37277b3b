from threadpoolctl import threadpool_limits

from clustune.algorithms import make_engine
from clustune.arrays import write_arrays
from clustune.dataset import load_dataset
from clustune.task import Task


def main(task: Task) -> None:
    X = load_dataset(task.input("data")).X
    engine = make_engine(task.settings["algorithm"], X, "fast", threads=task.threads)
    with threadpool_limits(1):  # The engine's own threads each call BLAS.
        write_arrays(task.output(), engine.build_index(), {})
