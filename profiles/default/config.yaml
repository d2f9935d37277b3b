# Snakemake applies these to every run of this workflow.
rerun-incomplete: true
