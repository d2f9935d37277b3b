# The profile behind `--profile slurm`. docs/commands.md says what a site may have to change.
executor: slurm

# Submissions at a time, and the most CPUs for one. Indexes and embeddings can use up to 8.
jobs: 100
cores: 2
local-cores: 2

# Each attempt asks for more memory and time, and goes on from the trials already made.
retries: 2
latency-wait: 60

# This works with or without Slurm's accounting; the plugin's default hangs without it.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10

default-resources:
  mem_mb: 2000
  runtime: 30
  disk_mb: 1000  # Slurm is not told of it, but Snakemake's own default prints a warning.
  # slurm_partition: normal
  # slurm_account: my-project

# set-resources:
#   embed: {gpu: 1, slurm_partition: gpu}
