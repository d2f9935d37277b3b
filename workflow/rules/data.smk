# These run first, so that a bad file is reported before any search starts.
# A download is marked `update`, so that not even a forced run deletes it: there may be no network.


rule fetch:
    """Get a catalogue dataset as a table."""
    output:
        table=update("<store>/fetch/{source}.parquet"),
    log:
        "<logs>/{source}.fetch.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        dataset=setting("name"),
        source=setting("source"),
        network=no_rerun(study.network.model_dump()),
        allow_missing=no_rerun(study.allow_missing),
    script:
        "../scripts/fetch.py"


rule fetch_encoder:
    """Copy a sentence encoder from the hub."""
    output:
        encoder=update("<store>/fetch_encoder/{encoder}.json"),
    log:
        "<logs>/{encoder}.fetch_encoder.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/embed.yaml"
    params:
        encoder=setting("encoder"),
        network=no_rerun(study.network.model_dump()),
        allow_missing=no_rerun(study.allow_missing),
    script:
        "../scripts/fetch_encoder.py"


rule environment:
    """Build a method's own conda environment. The job that starts its trials stays outside it."""
    output:
        ready="<store>/environments/{environment}.json",
    log:
        "<logs>/{environment}.environment.log",
    priority: 2
    localrule: True
    conda:
        "../../envs/clustune.yaml"
    params:
        file=setting("file"),
    script:
        "../scripts/environment.py"


rule download:
    """Fetch all that needs a network, and stop there."""
    input:
        expand(rules.fetch.output, source=plan.data.sources),
        expand(rules.fetch_encoder.output, encoder=plan.data.encoders),
        expand(rules.environment.output, environment=plan.environments),


rule embed:
    """Turn texts into vectors, on a GPU if there is one."""
    input:
        table=expand("<store>/fetch/{source}.parquet", source=setting("sources")),
        encoder=expand("<store>/fetch_encoder/{encoder}.json", encoder=setting("encoders")),
    output:
        embeddings="<store>/embed/{texts}.npz",
    log:
        "<logs>/{texts}.embed.log",
    priority: 1
    conda:
        "../../envs/embed.yaml"
    threads: 8
    resources:
        mem_mb=memory(needs.reading),
        runtime=minutes(needs.reading),
    params:
        entry=setting("entry"),
        checksums=setting("checksums"),
        encoder_folder=setting("folder"),
        cache=setting("cache"),
        allow_missing=no_rerun(study.allow_missing),
    script:
        "../scripts/embed.py"


rule normalize:
    """Read a table into a matrix and preprocess it."""
    input:
        table=expand("<store>/fetch/{source}.parquet", source=setting("sources")),
        embeddings=expand("<store>/embed/{texts}.npz", texts=setting("texts")),
    output:
        matrix="<store>/datasets/{dataset}/matrix.npz",
    log:
        "<logs>/{dataset}.normalize.log",
    priority: 2
    conda:
        "../../envs/clustune.yaml"
    resources:
        mem_mb=memory(needs.reading),
        runtime=minutes(needs.reading),
    params:
        entry=setting("entry"),
        checksums=setting("checksums"),
        preprocess=setting("preprocess"),
        seed=setting("preprocess_seed"),
        adapts=setting("adapts"),
        allow_missing=no_rerun(study.allow_missing),
    script:
        "../scripts/normalize.py"
