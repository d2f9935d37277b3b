channels: [conda-forge]
dependencies:
  - r-cluster=2.1.8.3
