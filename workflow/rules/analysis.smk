rule curves:
    """Estimate one dataset's EoM curves and their bands."""
    input:
        data=needs("data"),
        trials=needs("trials"),
    output:
        stored("curves", ".parquet"),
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
        script_call("curves")


rule importance:
    """Decompose the variance of one dataset's scores by fANOVA."""
    input:
        data=needs("data"),
        trials=needs("trials"),
    output:
        stored("importance", ".parquet"),
    log:
        JOB_LOG,
    group:
        dataset_group
    conda:
        plan.importance_env
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        spec=spec,
    shell:
        script_call("importance")


rule marginals:
    """Trace the score along each hyperparameter."""
    input:
        data=needs("data"),
        trials=needs("trials"),
    output:
        stored("marginals", ".json"),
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
        script_call("marginals")


rule assess:
    """Find how selectors fare with one method, and how easy it is to tune."""
    input:
        data=needs("data"),
        index=needs("index"),
        searches=needs("searches"),
    output:
        stored("assess", ".json"),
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
        script_call("assess")


rule assess_borrowed:
    """Find how easy a method is to tune, from the baseline's trials."""
    input:
        data=needs("data"),
        search=needs("search"),
    output:
        stored("assess_borrowed", ".json"),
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
        script_call("assess_borrowed")


rule aggregate:
    """Join the datasets' tables into the study's."""
    input:
        **plan.jobs["aggregate"].inputs,
    output:
        **plan.jobs["aggregate"].outputs,
    log:
        plan.log("aggregate"),
    localrule: True
    conda:
        ENV
    params:
        spec=spec_of("aggregate"),
    shell:
        script_call("aggregate")
