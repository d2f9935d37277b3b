# Does tuned mini-batch k-means beat HAC under the scikit-learn that the paper's authors pinned?
# That library is slow, so these are only the smallest of the generic sets.
name: old-mbkm
mirror: ../data
relative_paths: true

datasets: [
  kc2, climate-model-simulation-crashes, wdbc, ilpd, balance-scale,
  blood-transfusion-service-center, diabetes, analcatdata_dmft, analcatdata_authorship, vehicle,
  tic-tac-toe, vowel, credit-g, qsar-biodeg, cnae-9, pc1, banknote-authentication, pc4, cmc, pc3,
  semeion, car, steel-plates-fault,
]

methods:
  - name: mbkm-0.24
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
      n_clusters: {int: [2, sqrt_n]}

preprocess: [standardize, unit_norm]
keep_partitions: false
