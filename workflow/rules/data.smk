# These run first, so that a bad file is reported before any search starts.


rule fetch:
    """Get a catalogue dataset as a table."""
    output:
        stored("fetch", ".parquet"),
    log:
        JOB_LOG,
    priority: 2
    localrule: True
    conda:
        ENV
    params:
        spec=spec,
    shell:
        script_call("fetch")


rule normalize:
    """Read a table into a matrix and preprocess it."""
    input:
        table=needs("table"),
    output:
        stored("normalize", ".npz"),
    log:
        JOB_LOG,
    priority: 2
    conda:
        ENV
    params:
        spec=spec,
    shell:
        script_call("normalize")
