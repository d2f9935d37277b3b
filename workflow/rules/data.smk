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


rule fetch_encoder:
    """Copy a sentence encoder from the hub."""
    output:
        stored("fetch_encoder", ".json"),
    log:
        JOB_LOG,
    priority: 2
    localrule: True
    conda:
        EMBED_ENV
    params:
        spec=spec,
    shell:
        script_call("fetch_encoder")


rule download:
    """Fetch all that needs a network, and stop there."""
    input:
        plan.jobs.files("fetch", "fetch_encoder"),


rule embed:
    """Turn texts into vectors, on a GPU if there is one."""
    input:
        table=needs("table"),
        encoder=needs("encoder"),
    output:
        stored("embed", ".npz"),
    log:
        JOB_LOG,
    priority: 1
    conda:
        EMBED_ENV
    threads: 8
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("embed")


rule normalize:
    """Read a table into a matrix and preprocess it."""
    input:
        table=needs("table"),
        embeddings=needs("embeddings"),
    output:
        stored("normalize", ".npz"),
    log:
        JOB_LOG,
    priority: 2
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("normalize")
