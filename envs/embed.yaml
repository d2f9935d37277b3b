# For the rules that embed text. No other rule needs torch.
channels: [conda-forge]
dependencies:
  - python=3.11
  - pip
  - pip:
      - beautifulsoup4==4.15.0
      - filelock==4.7.0
      - liac-arff==2.5.0
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==2.3.3
      - platformdirs==4.16.0
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - pyreadstat==1.3.9
      - sentence-transformers==6.3.0
      - torch==2.13.0
      - xopen==2.1.0
