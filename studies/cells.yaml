# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# Leiden's resolution and neighbours on single cells. docs/comparing.md says where the data is.
name: cells

datasets:
  - {name: pbmc, path: ../data/cells/pbmc.h5ad, label: cell_type}
  - {name: kidney, path: ../data/cells/kidney.h5ad, label: cell_type}
  - {name: cbmc, path: ../data/cells/cbmc.h5ad, label: cell_type}

# The counts stay sparse until pca keeps 50 components.
preprocess: [log_normalize, pca]

methods: [leiden, kmeans]

random: {trials: 100}
bayes: {seeds: 0}
