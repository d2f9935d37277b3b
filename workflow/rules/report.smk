for figure in ("figure1", "figure2", "figure3"):

    rule:
        name:
            figure
        input:
            curves=rules.aggregate.output.curves,
        output:
            pdf=plan.jobs[figure].outputs["pdf"],
            png=report(plan.jobs[figure].outputs["png"], f"../report/{figure}.rst", "Figures"),
        log:
            plan.log(figure),
        localrule: True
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
        csv=report(plan.jobs["table2"].outputs["csv"], "../report/table2.rst", "Tables"),
        md=plan.jobs["table2"].outputs["md"],
        tex=plan.jobs["table2"].outputs["tex"],
    log:
        plan.log("table2"),
    localrule: True
    conda:
        ENV
    params:
        spec=spec_of("table2"),
    shell:
        script_call("table2")


# The plan names these rules' inputs and outputs; see clustune.plan_results.
for result, script_name in {
    "guidance": "guidance",
    "comparison": "comparison",
    "selection_figure": "diagnostics",
    "marginals_figure": "diagnostics",
    "summary": "summary",
    "page": "page",
}.items():

    rule:
        name:
            result
        input:
            **plan.jobs[result].inputs,
        output:
            **plan.jobs[result].outputs,
        log:
            plan.log(result),
        localrule: True
        conda:
            ENV
        params:
            spec=spec_of(result),
            script=script_name,
        shell:
            script_call("{params.script}")
