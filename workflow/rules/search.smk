rule prepare:
    """Build what an algorithm's trials share. On small data, the searches do it themselves."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        index_file="<store>/datasets/{dataset}/{index}/index.npz",
    log:
        "<logs>/{dataset}.{index}.prepare.log",
    priority: 1
    conda:
        "../../envs/clustune.yaml"
    threads: index_threads
    resources:
        mem_mb=memory(needs.indexing),
        runtime=minutes(needs.indexing),
    params:
        algorithm=setting("algorithm"),
        fresh=setting("fresh"),
        memory_mb=job_memory,
    script:
        "../scripts/prepare.py"


rule random_search:
    """Try independent random settings of each method in a batch, then those of its portfolio."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index_file=expand(
            "<store>/datasets/{{dataset}}/{index}/index.npz", index=setting("indexes")
        ),
        environment=expand(rules.environment.output, environment=setting("environments")),
    output:
        trials="<store>/datasets/{dataset}/{batch}/random-{trials}+{tries}.json",
    log:
        "<logs>/{dataset}.{batch}.{trials}+{tries}.random_search.log",
    conda:
        "../../envs/clustune.yaml"
    threads: search_threads
    resources:
        mem_mb=memory(needs.searching),
        runtime=minutes(needs.searching),
    params:
        dataset=setting("name"),
        methods=setting("methods"),
        adapts=setting("adapts"),
        memory_mb=job_memory,
        memory_raised=memory_raised("random_search"),
    script:
        "../scripts/random_search.py"


rule bayes_search:
    """Run Bayesian search once for each method in a batch and each seed."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index_file=expand(
            "<store>/datasets/{{dataset}}/{index}/index.npz", index=setting("indexes")
        ),
        environment=expand(rules.environment.output, environment=setting("environments")),
    output:
        trials="<store>/datasets/{dataset}/{batch}/bayes-{seeds}x{initial}+{steps}-{model}.json",
    log:
        "<logs>/{dataset}.{batch}.{seeds}x{initial}+{steps}-{model}.bayes_search.log",
    conda:
        "../../envs/clustune.yaml"
    threads: search_threads
    resources:
        mem_mb=memory(needs.searching),
        runtime=minutes(needs.searching),
    params:
        dataset=setting("name"),
        methods=setting("methods"),
        adapts=setting("adapts"),
        memory_mb=job_memory,
        memory_raised=memory_raised("bayes_search"),
    script:
        "../scripts/bayes_search.py"


rule borrow:
    """Take trials from the baseline, if its data is the same, and assess them."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        trials="<store>/datasets/{dataset}/{loan}/borrowed-trials.json",
        assessments="<store>/datasets/{dataset}/{loan}/borrowed-assessments.json",
        cost_curves="<store>/datasets/{dataset}/{loan}/borrowed-cost_curves.parquet",
    log:
        "<logs>/{dataset}.{loan}.borrow.log",
    priority: 2
    conda:
        "../../envs/clustune.yaml"
    resources:
        mem_mb=memory(needs.analysing),
        runtime=minutes(needs.analysing),
    params:
        loan=setting("loan"),
    script:
        "../scripts/borrow.py"


rule verify:
    """Repeat a few trials through the libraries, and compare."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    output:
        agreement="<store>/datasets/{dataset}/{check}/agreement.parquet",
    log:
        "<logs>/{dataset}.{check}.verify.log",
    conda:
        "../../envs/clustune.yaml"
    resources:
        mem_mb=memory(needs.verifying),
        runtime=minutes(needs.verifying),
    params:
        dataset=setting("name"),
        methods=setting("methods"),
        adapts=setting("adapts"),
    script:
        "../scripts/verify.py"
