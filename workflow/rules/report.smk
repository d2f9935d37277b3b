for figure in ("figure1", "figure2", "figure3"):

    rule:
        name:
            figure
        input:
            curves=rules.aggregate.output.curves,
        output:
            **plan.jobs[figure].outputs,
        log:
            plan.log(figure),
        conda:
            ENV
        params:
            spec=spec_of(figure),
        shell:
            script_call("figure")


rule table2:
    """Tabulate the main effects."""
    input:
        importance=rules.aggregate.output.importance,
    output:
        **plan.jobs["table2"].outputs,
    log:
        plan.log("table2"),
    conda:
        ENV
    params:
        spec=spec_of("table2"),
    shell:
        script_call("table2")
