"""One clustering of a table: `fitting` it, `explaining` it, its `model`, and its `report`."""
