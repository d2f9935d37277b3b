# The methods in use today beside the paper's five.
name: today
mirror: ../data
relative_paths: true

datasets:
  # 50 of the paper's 56 OpenML sets, smallest first.
  - kc2
  - climate-model-simulation-crashes
  - wdbc
  - ilpd
  - balance-scale
  - blood-transfusion-service-center
  - diabetes
  - analcatdata_dmft
  - analcatdata_authorship
  - vehicle
  - tic-tac-toe
  - vowel
  - credit-g
  - qsar-biodeg
  - cnae-9
  - pc1
  - banknote-authentication
  - pc4
  - cmc
  - pc3
  - semeion
  - car
  - steel-plates-fault
  - mfeat-factors
  - mfeat-fourier
  - mfeat-karhunen
  - mfeat-morphological
  - mfeat-pixel
  - mfeat-zernike
  - kc1
  - segment
  - ozone-level-8hr
  - madelon
  - dna
  - splice
  - kr-vs-kp
  - spambase
  - wilt
  - churn
  - phoneme
  - wall-robot-navigation
  - first-order-theorem-proving
  - satimage
  - GesturePhaseSegmentationProcessed
  - PhishingWebsites
  - letter
  - jungle_chess_2pcs_raw_endgame_complete
  - bank-marketing
  - electricity
  - connect-4
  - ag_news-mpnet
  # MiniLM stands in for the paper's encoders, and two samples for its two large corpora.
  - ag_news-minilm
  - name: dbpedia-sample5000-minilm
    path: ../data/text/dbpedia14_mixed_dhim_test5000.csv.gz
    header: [class, content]
    text: content
    label: class
    encoder: all-MiniLM-L6-v2
  - name: yahoo-sample1000-minilm
    path: ../data/text/yahoo_test_sample1000_questions.json.gz
    text: ori
    label: label
    encoder: all-MiniLM-L6-v2

# At full size, mixtures and UMAP alone would take days on two cores.
preprocess: [standardize, unit_norm, {subsample: 1000}]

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

metric: [ari, ami]
random: {trials: 50}
bayes: {seeds: 0}
