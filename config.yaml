# The default study: the paper's whole method on real data that needs no download.
# A study given with --configfile replaces this file; it inherits nothing from it.
# docs/config.md lists every key.
name: quickstart

datasets: [wdbc, digits, wine, iris]

methods: [mbkm, hac, birch, dbscan, hdbscan, mbkm-gold, hac-gold, birch-gold]

# The paper's budgets. Curves reach t = 50; their bands are surest up to a tenth of the trials.
random: {trials: 250}

# Fewer seeds widen the bands a lot. `seeds: 0` leaves this search out.
bayes: {seeds: 5, initial: 10, steps: 50}

figures:
  gold: digits
