# Laid over studies/reproduction.yaml: Table 2 by the package that the paper used. It needs
# `--sdm conda`. The package takes a minute over one method's pairs, so those are our forest's.
importance: {backend: fanova, pairs: false}
