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

preprocess: [standardize]
random: {trials: 125}
bayes: {seeds: 0}
keep_partitions: false
