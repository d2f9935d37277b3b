# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# Leiden's resolution and neighbours on single cells.
#
# The data is from data/ of ttgump/scDCC on GitHub (Tian et al., 2021). Save each file as the path
# below, with the counts of its 2,000 genes in X and the published types in obs["cell_type"].
#   pbmc    10X_PBMC_top2000.h5              4,271 cells, 8 types    10x Genomics
#   kidney  human_kidney_counts_top2000.h5   5,685 cells, 11 types   Young et al., 2018
#   cbmc    CITE_CBMC_counts_top2000.h5      8,617 cells, 15 types   Stoeckius et al., 2017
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
