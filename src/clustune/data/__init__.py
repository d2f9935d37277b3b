"""From sources and files to matrices ready for clustering."""
