# yaml-language-server: $schema=workflow/schemas/study.schema.json
# The default study: the paper's whole method on real data that needs no download.
# A study given with --configfile replaces this file; it inherits nothing from it.
# docs/config.md lists every key.
name: quickstart

datasets: [wdbc, digits, wine, iris]

methods: [mbkm, hac, birch, dbscan, hdbscan, mbkm-gold, hac-gold, birch-gold]

# The paper makes 250. Curves reach t = 50; their bands are surest up to a tenth of the trials.
random: {trials: 100}

# The paper runs 5 seeds of 50 steps; fewer seeds widen the bands. `seeds: 0` leaves this out.
bayes: {seeds: 3, initial: 10, steps: 25}

figures:
  gold: digits
