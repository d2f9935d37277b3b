"""What `clustune cluster` prints and writes."""
