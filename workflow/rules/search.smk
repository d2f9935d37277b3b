rule prepare:
    """Build what an algorithm's trials share, for every seed and variant."""
    input:
        data=needs("data"),
    output:
        stored("prepare", ".npz"),
    log:
        JOB_LOG,
    priority: 1
    group:
        dataset_group
    conda:
        ENV
    threads: index_threads
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("prepare")


rule random_search:
    """Try independent random settings of one method on one dataset."""
    input:
        data=needs("data"),
        index=needs("index"),
    output:
        stored("random_search", ".json"),
    log:
        JOB_LOG,
    group:
        dataset_group
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("random_search")


rule bayes_search:
    """Run one seed of Bayesian search for one method on one dataset."""
    input:
        data=needs("data"),
        index=needs("index"),
    output:
        stored("bayes_search", ".json"),
    log:
        JOB_LOG,
    group:
        dataset_group
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("bayes_search")


rule portfolio_search:
    """Try the settings that did best on other datasets."""
    input:
        data=needs("data"),
        index=needs("index"),
    output:
        stored("portfolio_search", ".json"),
    log:
        JOB_LOG,
    group:
        dataset_group
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("portfolio_search")


rule borrow:
    """Take a dataset's trials from the baseline, if its data is the same."""
    input:
        data=needs("data"),
    output:
        stored("borrow", ".json"),
    log:
        JOB_LOG,
    priority: 2
    group:
        dataset_group
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("borrow")


rule trial_table:
    """Collect one dataset's searches as Parquet."""
    input:
        searches=needs("searches"),
    output:
        stored("trial_table", ".parquet"),
    log:
        JOB_LOG,
    group:
        dataset_group
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("trial_table")


rule verify:
    """Repeat a few trials through the libraries, and compare."""
    input:
        data=needs("data"),
    output:
        stored("verify", ".parquet"),
    log:
        JOB_LOG,
    conda:
        ENV
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("verify")
