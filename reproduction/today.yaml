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
  # `fresh` marks those whose trials in release 0.2.0 do not repeat, and so are not borrowed.
  - {name: spectral, fresh: "0.3.0"}
  - leiden
  - {name: umap-hdbscan, fresh: "0.3.0"}
  # These are here for their portfolios.
  - kmeans-gold
  - {name: gmm-gold, steps: [pca]}
  - {name: spectral-gold, fresh: "0.3.0"}
