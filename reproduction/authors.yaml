# The authors' published run of the methods that take a number of clusters, on the datasets that
# both sides have. It z-scored the columns only, and left BIRCH at three clusters.
name: reproduction-authors
mirror: ../data

datasets: [
  kc2, climate-model-simulation-crashes, wdbc, ilpd, balance-scale,
  blood-transfusion-service-center, tic-tac-toe, credit-g, cnae-9, pc1, cmc, pc3, semeion, car,
  mfeat-factors, mfeat-fourier, mfeat-karhunen, mfeat-morphological, mfeat-pixel, ozone-level-8hr,
  dna, splice, kr-vs-kp, wilt, phoneme, wall-robot-navigation, first-order-theorem-proving,
  satimage, GesturePhaseSegmentationProcessed, ag_news-mpnet,
]

methods:
  - hac-gold
  - {name: birch-gold, fixed: {n_clusters: 3}}
  - {name: mbkm-gold, fixed: {random_state: 0}}
  - name: mbkm-0.24-gold  # under the scikit-learn that they pinned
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
    fixed: {n_clusters: k, random_state: 0}

preprocess: [standardize]
random: {trials: 125}
bayes: {seeds: 0}
keep_partitions: false
