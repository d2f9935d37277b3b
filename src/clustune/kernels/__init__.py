"""The inner loops of the fast engines and of the pool: numpy, and numba where numpy is too slow."""
