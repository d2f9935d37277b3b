# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# The run behind results/reproduction/ and docs/reproduction.md, which says where its data is from.
name: reproduction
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
  # Three corpora under MPNet and stand-ins for the other two encoders. Two are only samples.
  - ag_news-mpnet
  - ag_news-distilroberta
  - ag_news-static
  - &dbpedia
    name: dbpedia-sample5000-mpnet
    path: ../data/text/dbpedia14_mixed_dhim_test5000.csv.gz
    header: [class, content]
    text: content
    label: class
    encoder: paraphrase-mpnet-base-v2
  - {<<: *dbpedia, name: dbpedia-sample5000-distilroberta, encoder: all-distilroberta-v1}
  - {<<: *dbpedia, name: dbpedia-sample5000-static, encoder: "google-bert/bert-base-uncased:static"}
  - &yahoo
    name: yahoo-sample1000-mpnet
    path: ../data/text/yahoo_test_sample1000_questions.json.gz
    text: ori
    label: label
    encoder: paraphrase-mpnet-base-v2
  - {<<: *yahoo, name: yahoo-sample1000-distilroberta, encoder: all-distilroberta-v1}
  - {<<: *yahoo, name: yahoo-sample1000-static, encoder: "google-bert/bert-base-uncased:static"}

methods: [mbkm, hac, birch, dbscan, hdbscan, mbkm-gold, hac-gold, birch-gold]
preprocess: [standardize, unit_norm]
metric: [ari, ami, nmi]

figures:
  panels: [wdbc, first-order-theorem-proving, ag_news-static, ag_news-mpnet]
  gold: ag_news-static
  marginals: ag_news-mpnet
  table: &text [
    ag_news-mpnet, ag_news-distilroberta, ag_news-static,
    dbpedia-sample5000-mpnet, dbpedia-sample5000-distilroberta, dbpedia-sample5000-static,
    yahoo-sample1000-mpnet, yahoo-sample1000-distilroberta, yahoo-sample1000-static,
  ]
  suites:
    Generic: [
      kc2, climate-model-simulation-crashes, wdbc, ilpd, balance-scale,
      blood-transfusion-service-center, diabetes, analcatdata_dmft, analcatdata_authorship,
      vehicle, tic-tac-toe, vowel, credit-g, qsar-biodeg, cnae-9, pc1, banknote-authentication,
      pc4, cmc, pc3, semeion, car, steel-plates-fault, mfeat-factors, mfeat-fourier,
      mfeat-karhunen, mfeat-morphological, mfeat-pixel, mfeat-zernike, kc1, segment,
      ozone-level-8hr, madelon, dna, splice, kr-vs-kp, spambase, wilt, churn, phoneme,
      wall-robot-navigation, first-order-theorem-proving, satimage,
      GesturePhaseSegmentationProcessed, PhishingWebsites, letter,
      jungle_chess_2pcs_raw_endgame_complete, bank-marketing, electricity, connect-4,
    ]
    "Text, with samples and stand-in encoders": *text
  labels:
    dbpedia-sample5000-mpnet: DBpedia (5,000-row sample), MPNet
    dbpedia-sample5000-distilroberta: DBpedia (5,000-row sample), RoBERTa's stand-in
    dbpedia-sample5000-static: DBpedia (5,000-row sample), GloVe's stand-in
    yahoo-sample1000-mpnet: Yahoo (1,000-row sample), MPNet
    yahoo-sample1000-distilroberta: Yahoo (1,000-row sample), RoBERTa's stand-in
    yahoo-sample1000-static: Yahoo (1,000-row sample), GloVe's stand-in
