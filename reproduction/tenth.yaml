# About a tenth of the reproduction, which `make tenth` and benchmarks/overhead.py run from nothing.
name: tenth
mirror: ../data

datasets:
  - diabetes
  - banknote-authentication
  - mfeat-morphological
  - spambase
  - jungle_chess_2pcs_raw_endgame_complete
  - name: yahoo-sample1000-mpnet
    path: ../data/text/yahoo_test_sample1000_questions.json.gz
    text: ori
    label: label
    encoder: paraphrase-mpnet-base-v2

preprocess: [standardize, unit_norm]
metric: [ari, ami, nmi]
