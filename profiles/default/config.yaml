# Snakemake applies these to every run of this workflow, so that a killed run simply starts again.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. clustune holds one of its own, which does not.
nolock: true
# Jobs are many and alike; solving for the best packing of them costs more than it saves.
scheduler: greedy
# The rules with `run:` are short, and share the imports of Snakemake's own process.
force-use-threads: true
