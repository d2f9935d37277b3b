# Laid over today.yaml: its published trials stand in for hours of work. Leave it out to run them all.
# The first has the paper's five on the sets that are not sampled. `make` takes the second from git.
baseline: [../results/reproduction, ../results/today-0.2.0]
