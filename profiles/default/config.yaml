# Snakemake applies these to every run of this workflow, so that a killed run simply starts again.
rerun-incomplete: true
# Snakemake's lock outlives a killed run. clustune holds one of its own, which does not.
nolock: true
# Jobs are many and alike; solving for the best packing of them costs more than it saves.
scheduler: greedy
# Weighing every ready job each time one finishes takes a core of its own in a large study.
scheduler-subsample: 200
