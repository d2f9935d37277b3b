rule random_search:
    """Try independent random settings of one method on one dataset."""
    input:
        data=needs("data"),
    output:
        stored("random_search", ".json"),
    log:
        JOB_LOG,
    conda:
        ENV
    params:
        spec=spec,
    shell:
        script_call("random_search")


rule bayes_search:
    """Run one seed of Bayesian search for one method on one dataset."""
    input:
        data=needs("data"),
    output:
        stored("bayes_search", ".json"),
    log:
        JOB_LOG,
    conda:
        ENV
    params:
        spec=spec,
    shell:
        script_call("bayes_search")


rule trial_table:
    """Collect one dataset's searches as Parquet."""
    input:
        searches=needs("searches"),
    output:
        stored("trial_table", ".parquet"),
    log:
        JOB_LOG,
    conda:
        ENV
    params:
        spec=spec,
    shell:
        script_call("trial_table")
