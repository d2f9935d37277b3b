rule prepare:
    """Build what an algorithm's trials share. On small data, the searches do it themselves."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        index="<store>/datasets/{dataset}/{index}/index.npz",
    log:
        "<store>/logs/{dataset}.{index}.prepare.log",
    priority: 1
    conda:
        ENV
    threads: index_threads
    resources:
        mem_mb=memory(indexing),
        runtime=minutes(indexing),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch_within_memory("prepare")


rule random_search:
    """Try independent random settings of each method in a batch, then those of its portfolio."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index=expand("<store>/datasets/{{dataset}}/{index}/index.npz", index=named("indexes")),
    output:
        trials="<store>/datasets/{dataset}/{batch}/random-{trials}+{tries}.json",
    log:
        "<store>/logs/{dataset}.{batch}.{trials}+{tries}.random_search.log",
    conda:
        ENV
    threads: search_threads
    resources:
        mem_mb=memory(searching),
        runtime=minutes(searching),
    params:
        files=files,
        settings=stored_settings,
        memory_raised=memory_raised("random_search"),
    shell:
        launch_within_memory("random_search")


rule bayes_search:
    """Run Bayesian search once for each method in a batch and each seed."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index=expand("<store>/datasets/{{dataset}}/{index}/index.npz", index=named("indexes")),
    output:
        trials="<store>/datasets/{dataset}/{batch}/bayes-{seeds}x{initial}+{steps}.json",
    log:
        "<store>/logs/{dataset}.{batch}.{seeds}x{initial}+{steps}.bayes_search.log",
    conda:
        ENV
    threads: search_threads
    resources:
        mem_mb=memory(searching),
        runtime=minutes(searching),
    params:
        files=files,
        settings=stored_settings,
        memory_raised=memory_raised("bayes_search"),
    shell:
        launch_within_memory("bayes_search")


rule borrow:
    """Take trials from the baseline, if its data is the same, and assess them."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        trials="<store>/datasets/{dataset}/{loan}/borrowed-trials.json",
        assessments="<store>/datasets/{dataset}/{loan}/borrowed-assessments.json",
    log:
        "<store>/logs/{dataset}.{loan}.borrow.log",
    priority: 2
    conda:
        ENV
    resources:
        mem_mb=memory(analysing),
        runtime=minutes(analysing),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch("borrow")


rule verify:
    """Repeat a few trials through the libraries, and compare."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        agreement="<store>/datasets/{dataset}/{check}/agreement.parquet",
    log:
        "<store>/logs/{dataset}.{check}.verify.log",
    conda:
        ENV
    resources:
        mem_mb=memory(verifying),
        runtime=minutes(verifying),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch("verify")
