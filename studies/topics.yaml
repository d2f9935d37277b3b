# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# UMAP with HDBSCAN on short texts. For your own, change path, text and label.
#
# The data is on GitHub. Save each file as the path below.
#   banking77  3,080 questions of 77 kinds: banking_data/test.csv of
#              PolyAI-LDN/task-specific-datasets (Casanueva et al., 2020)
#   snippets   4,000 snippets on 8 topics: a sample of data/search_snippets of
#              rashadulrakib/short-text-clustering-enhancement (Phan et al., 2008)
name: topics

datasets:
  - name: banking77
    path: ../data/text/banking77_test.csv.gz
    label: category
    text: text
    encoder: all-MiniLM-L6-v2
  - name: snippets
    path: ../data/text/search_snippets_4000.csv.gz
    label: topic
    text: text
    encoder: all-MiniLM-L6-v2

# On rows of length 1, Euclidean neighbours are the cosine's.
preprocess: [unit_norm]

methods:
  - umap-hdbscan
  - hdbscan  # Does UMAP help?
  - leiden

random: {trials: 100}
bayes: {seeds: 0}
