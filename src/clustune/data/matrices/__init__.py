"""From a table to a matrix: strictly for a study, or by a learnt coding for one clustering."""
