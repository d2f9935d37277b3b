rule pick:
    """Cluster a dataset that has no labels, as `clustune cluster` does."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        encoder=expand("<store>/fetch_encoder/{encoder}.json", encoder=named("encoders")),
    output:
        picked="<store>/datasets/{dataset}/{picker}/picked.json",
    log:
        "<store>/logs/{dataset}.{picker}.pick.log",
    conda:
        ENV
    threads: 4
    resources:
        mem_mb=memory(picking),
        runtime=minutes(picking),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch("pick")


rule assess:
    """Find how selectors fare with each method in a batch, and how easy it is to tune."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index=expand("<store>/datasets/{{dataset}}/{index}/index.npz", index=named("indexes")),
        random=expand(
            "<store>/datasets/{{dataset}}/{{batch}}/random-{trials}+{tries}.json",
            trials=study.random.trials,
            tries=study.portfolio.tries,
        ),
        bayes=expand(
            "<store>/datasets/{{dataset}}/{{batch}}/bayes-{seeds}x{initial}+{steps}.json",
            seeds=bayes_seeds,
            initial=study.bayes.initial,
            steps=study.bayes.steps,
        ),
        picked=picked_of,
    output:
        assessments="<store>/datasets/{dataset}/{assessment}/{batch}.assessments.json",
    log:
        "<store>/logs/{dataset}.{batch}.{assessment}.assess.log",
    conda:
        ENV
    resources:
        mem_mb=memory(searching),
        runtime=minutes(searching),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch_within_memory("assess")


rule analyse:
    """Collect one dataset's trials, and estimate its EoM curves and its fANOVA."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        random=expand(
            "<store>/datasets/{{dataset}}/{batch}/random-{trials}+{tries}.json",
            batch=named("searched"),
            trials=study.random.trials,
            tries=study.portfolio.tries,
        ),
        bayes=expand(
            "<store>/datasets/{{dataset}}/{batch}/bayes-{seeds}x{initial}+{steps}.json",
            batch=named("searched"),
            seeds=bayes_seeds,
            initial=study.bayes.initial,
            steps=study.bayes.steps,
        ),
        borrowed=expand(
            "<store>/datasets/{{dataset}}/{loan}/borrowed-trials.json", loan=named("loans")
        ),
    output:
        trials="<store>/datasets/{dataset}/{analysis}/trials.parquet",
        curves="<store>/datasets/{dataset}/{analysis}/curves.parquet",
        cost_curves="<store>/datasets/{dataset}/{analysis}/cost_curves.parquet",
        other_curves="<store>/datasets/{dataset}/{analysis}/other_curves.parquet",
        shares="<store>/datasets/{dataset}/{analysis}/importance.parquet",
        marginals="<store>/datasets/{dataset}/{analysis}/marginals.json",
    log:
        "<store>/logs/{dataset}.{analysis}.analyse.log",
    conda:
        FANOVA_ENV if study.importance.backend == "fanova" else ENV
    resources:
        mem_mb=memory(analysing),
        runtime=minutes(analysing),
    params:
        files=files,
        settings=stored_settings,
    shell:
        launch("analyse")


rule aggregate:
    """Join the datasets' tables into the study's."""
    input:
        matrices=each("<store>/datasets/{dataset}/matrix.npz", plan.analyses),
        trials=each("<store>/datasets/{dataset}/{analysis}/trials.parquet", plan.analyses),
        curves=each("<store>/datasets/{dataset}/{analysis}/curves.parquet", plan.analyses),
        cost_curves=each("<store>/datasets/{dataset}/{analysis}/cost_curves.parquet", plan.analyses),
        importance=each("<store>/datasets/{dataset}/{analysis}/importance.parquet", plan.analyses),
        agreement=each("<store>/datasets/{dataset}/{check}/agreement.parquet", plan.checks),
    output:
        trials="<study>/trials.parquet",
        curves="<study>/curves.parquet",
        cost_curves="<study>/cost_curves.parquet",
        importance="<study>/importance.parquet",
        agreement="<study>/agreement.parquet",
        provenance="<study>/provenance.json",
    log:
        f"<store>/logs/{study.name}.aggregate.log",
    localrule: True
    params:
        files=files,
        settings=settings_of("aggregate"),
    run:
        here("aggregate", params, log)
