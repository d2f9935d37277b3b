# yaml-language-server: $schema=../workflow/schemas/study.schema.json
# UMAP with HDBSCAN on short texts. docs/comparing.md says where the data is.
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
