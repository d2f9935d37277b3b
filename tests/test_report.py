import pandas as pd

from clustune.report.table2 import Table2


def test_table2_keeps_names_as_text_and_tells_undefined_from_missing():
    name = "=a_b|50% <i>"
    importance = pd.DataFrame(
        {"dataset": "d", "method": "m", "parameters": ["eps", "min_samples"], "share": [0.25, None]}
    )
    method = {"name": "m", "label": "M", "parameters": ["eps", "min_samples"], "built_in": True}
    datasets = [{"name": "d", "title": [name]}, {"name": "e", "title": ["e"]}]
    table = Table2.build(importance, {"datasets": datasets, "methods": [method]})
    assert table.csv().splitlines() == [
        f"Algorithm,Hyperparameter,'{name},e",
        "M,eps,25.0,missing",
        "M,minPts,undefined,missing",
    ]
    assert r"=a_b\|50% \<i\>" in table.md()
    assert r"=a\_b\textbar{}50\% \textless{}i\textgreater{}" in table.tex()
