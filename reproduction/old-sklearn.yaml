# The version in the authors' environment.yml.
channels: [conda-forge]
dependencies:
  - python=3.9
  - numpy<1.24
  - scikit-learn=0.24.2
