"""From a grid to a tidy sheet: one header, and one row for each item."""
