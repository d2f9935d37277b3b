"""From a sheet to a table of typed columns. Each kind of column has a file."""
