# yaml-language-server: $schema=study.schema.json
# A clustune study. Check it with `clustune check study.yaml`; run it with `clustune run study.yaml`,
# adding `--profile slurm` on a cluster. Only name and datasets are required.

# Results go to results/<name>/.
name: mine

datasets:
  - wine  # a dataset of the catalogue; paths below start at this file
  # - {name: cells, path: cells.csv, label: type, drop: [batch]}

# Also built in: kmeans, gmm, spectral, leiden and umap-hdbscan; and twins such as hac-gold, which are
# told the number of classes.
methods:
  - mbkm
  - hac
  - birch
  - dbscan
  - hdbscan
  # - name: optics
  #   steps: [pca]
  #   algorithm: sklearn.cluster:OPTICS  # or file.py:name
  #   space:
  #     pca__n_components: {choice: [2, 5]}
  #     xi: {float: [0.01, 0.3], log: true}

# The default, which leaves out unit_norm for data of three features or fewer. Do so too if a row's
# length carries meaning. Add {subsample: 10000} for a quick look. For raw counts, use [log_normalize, pca].
# preprocess: [standardize, unit_norm]

# Without labels, use silhouette.
metric: ari

# Curves are surest up to a tenth of the trials. More can be added later at no loss.
random: {trials: 250}

# Settings that did well on other data; up to 10.
portfolio: {tries: 10}

# The paper uses 5 seeds; 0 leaves Bayesian search out.
bayes: {seeds: 0, initial: 10, steps: 50}
