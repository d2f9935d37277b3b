"""Data that is fetched or computed: the catalogue, downloads and embeddings."""
