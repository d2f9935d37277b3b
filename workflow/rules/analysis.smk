# A batch's searches at this study's budgets.
RANDOM = expand(
    rules.random_search.output,
    trials=study.random.trials,
    tries=study.portfolio.tries,
    allow_missing=True,
)
BAYES = expand(
    rules.bayes_search.output,
    initial=study.bayes.initial,
    steps=study.bayes.steps,
    model=study.bayes_model,
    allow_missing=True,
)
OTHER_METRICS = [metric.slug for metric in study.other_metrics]


rule pick:
    """Cluster a dataset that has no labels, as `clustune cluster` does."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        encoder=expand("<store>/fetch_encoder/{encoder}.json", encoder=setting("encoders")),
    output:
        picked="<store>/datasets/{dataset}/{picker}/picked.json",
    log:
        "<logs>/{dataset}.{picker}.pick.log",
    conda:
        "../../envs/clustune.yaml"
    threads: 4
    resources:
        mem_mb=memory(needs.picking),
        runtime=minutes(needs.picking),
    params:
        entry=setting("entry"),
        checksums=setting("checksums"),
        encoder_folder=setting("folder"),
        seed=study.seed,
        allow_missing=no_rerun(study.allow_missing),
    script:
        "../scripts/pick.py"


rule assess:
    """Find how selectors fare with each method in a batch, and how easy it is to tune."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        index_file=expand(
            "<store>/datasets/{{dataset}}/{index}/index.npz", index=setting("indexes")
        ),
        random=RANDOM,
        bayes=expand(BAYES, seeds=bayes_seeds, allow_missing=True),
        picked=lambda wildcards: each(
            rules.pick.output.picked, [j for j in plan.picks if j["dataset"] == wildcards.dataset]
        ),
    output:
        assessments="<store>/datasets/{dataset}/{assessment}/{batch}.assessments.json",
    log:
        "<logs>/{dataset}.{batch}.{assessment}.assess.log",
    conda:
        "../../envs/clustune.yaml"
    resources:
        mem_mb=memory(needs.searching),
        runtime=minutes(needs.searching),
    params:
        dataset=setting("name"),
        methods=setting("methods"),
        adapts=setting("adapts"),
        own_file=setting("own_file"),
        max_t=study.max_t,
        selection=study.selection,
        memory_mb=job_memory,
    script:
        "../scripts/assess.py"


rule analyse:
    """Collect one dataset's trials, and estimate its EoM curves and its fANOVA."""
    input:
        matrix="<store>/datasets/{dataset}/matrix.npz",
        random=expand(RANDOM, batch=setting("batches"), allow_missing=True),
        bayes=expand(BAYES, batch=setting("batches"), seeds=bayes_seeds, allow_missing=True),
        borrowed=expand(rules.borrow.output.trials, loan=setting("loans"), allow_missing=True),
        borrowed_costs=expand(
            rules.borrow.output.cost_curves, loan=setting("loans"), allow_missing=True
        ),
    output:
        trials="<store>/datasets/{dataset}/{analysis}/trials.parquet",
        curves="<store>/datasets/{dataset}/{analysis}/curves.parquet",
        cost_curves="<store>/datasets/{dataset}/{analysis}/cost_curves.parquet",
        other_curves="<store>/datasets/{dataset}/{analysis}/other_curves.parquet",
        encoded="<store>/datasets/{dataset}/{analysis}/encoded_trials.parquet",
        importance="<store>/datasets/{dataset}/{analysis}/forest.parquet",
        marginals="<store>/datasets/{dataset}/{analysis}/marginals.json",
    log:
        "<logs>/{dataset}.{analysis}.analyse.log",
    conda:
        "../../envs/clustune.yaml"
    resources:
        mem_mb=memory(needs.analysing),
        runtime=minutes(needs.analysing),
    params:
        dataset=setting("name"),
        methods=setting("methods"),
        metric=study.tuned_metric,
        other_metrics=study.other_metrics,
        max_t=study.max_t,
        bayes=study.bayes,
        bands=study.bands,
        importance=study.importance,
        seed=study.seed,
    script:
        "../scripts/analyse.py"


rule fanova:
    """Estimate the importance with the package that the paper used."""
    input:
        trials="<store>/datasets/{dataset}/{analysis}/encoded_trials.parquet",
    output:
        importance="<store>/datasets/{dataset}/{analysis}/{backend,fanova(-main)?}.parquet",
    log:
        "<logs>/{dataset}.{analysis}.{backend}.log",
    conda:
        "../../envs/fanova.yaml"
    resources:
        mem_mb=2000,
        runtime=60,
    params:
        seed=study.seed,
        pairs=lambda wildcards: wildcards.backend == "fanova",
    script:
        "../scripts/fanova_package.py"


rule aggregate:
    """Join the datasets' tables into the study's."""
    input:
        matrices=each(rules.normalize.output.matrix, plan.analyses),
        trials=each(rules.analyse.output.trials, plan.analyses),
        curves=each(rules.analyse.output.curves, plan.analyses),
        cost_curves=each(rules.analyse.output.cost_curves, plan.analyses),
        importance=each(
            "<store>/datasets/{dataset}/{analysis}/{backend}.parquet",
            plan.analyses,
            backend=study.importance.file_stem,
        ),
        agreement=each(rules.verify.output.agreement, plan.checks),
    output:
        trials="<study>/trials.parquet",
        curves="<study>/curves.parquet",
        cost_curves="<study>/cost_curves.parquet",
        importance="<study>/importance.parquet",
        agreement="<study>/agreement.parquet",
        provenance="<study>/provenance.json",
    log:
        f"<logs>/{study.name}.aggregate.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        provenance=plan.provenance(),
        datasets={job["dataset"]: plan.names[job["dataset"]] for job in plan.analyses},
        relative_paths=study.relative_paths,
        other_metrics=OTHER_METRICS,
    script:
        "../scripts/aggregate.py"


rule other_metric:
    """Join the datasets' curves by a metric that was not tuned on."""
    input:
        curves=each(rules.analyse.output.other_curves, plan.analyses),
        provenance="<study>/provenance.json",
    output:
        curves="<study>/{metric,\\w+}/curves.parquet",
    log:
        f"<logs>/{study.name}.{{metric}}.other_metric.log",
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    script:
        "../scripts/other_metric.py"
