# Laid over studies/reproduction.yaml: the methods in use today beside the paper's five.
name: today

# With every set whole, it would take days on two cores.
preprocess: [standardize, unit_norm, {subsample: 3200}]

methods:
  - mbkm
  - hac
  - birch
  - dbscan
  - hdbscan
  - kmeans
  - {name: gmm, steps: [pca]}  # On hundreds of columns, one try can take a minute.
  - spectral
  - leiden
  - umap-hdbscan
  # These are here for their portfolios.
  - kmeans-gold
  - {name: gmm-gold, steps: [pca]}
  - spectral-gold
