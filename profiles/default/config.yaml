# Snakemake applies these to every run of this workflow.

# A killed run simply starts again. Snakemake's lock would outlive it; clustune's own does not.
rerun-incomplete: true
nolock: true
# Without `code`, which goes by a script's time and so reruns every job after a reinstall. A digest
# of the source in each job's path or params does its work, and covers the library too.
rerun-triggers: [mtime, params, input, software-env]
# Jobs are many and alike; solving for the best packing of them costs more than it saves.
scheduler: greedy
# Warnings and failures, in place of a listing of every job.
logger: clustune
