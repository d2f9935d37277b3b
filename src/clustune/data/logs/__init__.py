"""A log has several lines for each item. It is summarised as a sheet with a row for each."""
