"""The numbers of rows up to which the fast engines keep a matrix of distances.

They stand apart from the memory estimates, so that editing an estimate repeats no trial.
"""

HAC_COPIED_ROWS = 30_000  # two in float64
HAC_EXACT_ROWS = 52_000  # one in float64; beyond, one in float32
BIRCH_MATRIX_ROWS = 15_000
GRAM_ROWS = 12_000
