"""From bytes to a grid of cells, or to a sheet where the format names its own columns."""
