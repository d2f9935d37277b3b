# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# The run behind results/clustbench/ and docs/ranking.md: the five batteries of clustbench, whole.
name: clustbench
mirror: ../data
relative_paths: true

datasets: [clustbench]

methods:
  - mbkm
  - hac
  - birch
  - dbscan
  - hdbscan
  - kmeans
  - gmm
  - spectral
  - leiden
  - umap-hdbscan
  # Two examples of outsiders: a Python package and an R script, each in an environment of its own.
  - name: genie
    algorithm: genieclust:Genie
    conda: outsiders/genie.yaml
    space:
      n_clusters: {int: [2, sqrt_n]}
      gini_threshold: {float: [0.1, 1]}
  - name: clara
    command: Rscript --default-packages=base outsiders/clara.R {data} {clusters} {k} {seed}
    conda: outsiders/r.yaml
    space:
      k: {int: [2, sqrt_n]}

metric: [ari, ami, nmi]
random: {trials: 100}
bayes: {seeds: 0}
keep_partitions: false
