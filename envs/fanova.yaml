# For `importance: {backend: fanova}`. The fanova package is licensed for non-commercial use only,
# and its pyrfr has no wheel past Python 3.10.
channels: [conda-forge]
dependencies:
  - python=3.10
  - pip
  - pip:
      - cachetools==7.3.6
      - ConfigSpace==1.2.2
      - fanova==2.0.19
      - filelock==4.1.0
      - numpy==1.23.5
      - pandas==2.3.3
      - psutil==7.2.2
      - pyarrow==25.0.1
      - pydantic==2.14.4
      - pyrfr==0.9.0
      - scikit-learn==1.7.2
