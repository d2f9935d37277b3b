# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# The study of Mishra et al. (AAAI 2022): 56 OpenML sets, and 3 corpora under 3 encoders.
# It needs sentence-transformers. On a cluster whose nodes have no network, first run
#   snakemake --cores 4 download --configfile studies/paper.yaml
name: paper

datasets: [generic, nlp]

methods: [mbkm, hac, birch, dbscan, hdbscan, mbkm-gold, hac-gold, birch-gold]

preprocess: [standardize, unit_norm]
metric: ari
random: {trials: 250, max_t: 50}
bayes: {seeds: 5, initial: 10, steps: 50}

figures:
  suites: {Generic: generic, NLP: nlp}
  panels: [wdbc, first-order-theorem-proving, ag_news-glove, ag_news-mpnet]
  gold: ag_news-glove
  table: nlp
