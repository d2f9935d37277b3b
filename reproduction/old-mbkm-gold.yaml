# The paper's Table 2 for mini-batch k-means, under the scikit-learn that its authors pinned.
name: old-mbkm-gold
mirror: ../data
relative_paths: true

datasets: [ag_news-mpnet]

methods:
  - name: mbkm-0.24-gold
    algorithm: sklearn.cluster:MiniBatchKMeans
    conda: old-sklearn.yaml
    space:
      batch_size: {int: [1, 1024], log: true}
      max_iter: {int: [1, 1000]}
      tol: {float: [0, 1]}
      n_init: {int: [1, 100]}
      init_size: {int: [k, n]}
      reassignment_ratio: {float: [0, 1]}
      max_no_improvement: {int: [2, 100]}
    fixed: {n_clusters: k}

preprocess: [standardize, unit_norm]
keep_partitions: false
