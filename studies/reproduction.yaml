name: reproduction
mirror: ../data

datasets:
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
  - ag_news-mpnet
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

random: {trials: 125}
