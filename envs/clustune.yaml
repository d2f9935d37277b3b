# What the rules need under `snakemake --sdm conda`. clustune itself comes from the host.
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - hdbscan==0.8.44
      - matplotlib==3.11.2
      - numpy==2.4.6
      - pandas==2.3.3
      - pyarrow==27.0.0
      - scikit-learn==1.9.1
      - scikit-optimize==0.10.2
      - scipy==1.17.1
      - seaborn==0.13.2
