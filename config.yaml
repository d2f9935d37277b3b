# The default study: the paper's whole method on real data that needs no download.
# A study given with --configfile replaces this file; it inherits nothing from it.
# docs/config.md lists every key.
name: quickstart

datasets: [wdbc, digits, wine, iris]

methods: [mbkm, hac, birch, dbscan, hdbscan, mbkm-gold, hac-gold, birch-gold]

# Curves reach t = 50, and their bands are reliable up to a tenth of the trials.
random: {trials: 100}

# The paper runs 5 seeds of 10 random and 50 guided tries. `seeds: 0` leaves this search out.
bayes: {seeds: 2, initial: 10, steps: 10}

figures:
  gold: digits
