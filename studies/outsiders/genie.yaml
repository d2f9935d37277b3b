channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - genieclust==1.3.0
