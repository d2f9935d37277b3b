# For `importance: {backend: fanova}`. The fanova package is licensed for non-commercial use only,
# and its pyrfr has no wheel past Python 3.10.
channels: [conda-forge]
dependencies:
  - python=3.10
  - pip
  - pip:
      - ConfigSpace==1.2.2
      - fanova==2.0.19
      - numpy==1.23.5
      - pandas==2.3.3
      - pyarrow==25.0.1
      - pyrfr==0.9.0
