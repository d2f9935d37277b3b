"""Any method that is told the number of classes is a gold method."""

from pathlib import Path

import pytest

from clustune.config.loading import validate
from clustune.config.study import Study
from clustune.experiment.design import Outline
from clustune.experiment.layout import figure_layouts, method_styles, table_layout

MINE = {"algorithm": "sklearn.cluster:BisectingKMeans"}
TUNED = MINE | {"name": "mine", "space": {"n_clusters": {"int": [2, 9]}, "n_init": {"int": [1, 3]}}}
TOLD = MINE | {"fixed": {"n_clusters": "k"}, "space": {"n_init": {"int": [1, 3]}}}


def study_of(*methods):
    return validate({"name": "s", "datasets": ["iris"], "methods": [*methods]}, Path.cwd(), Study)


def names(layout):
    return [method["name"] for method in layout["methods"]]


@pytest.mark.parametrize("name", ["mine-gold", "oracle"])
def test_ones_own_is_not_ranked_but_drawn_beside_its_twin(name):
    study = study_of("hac", TOLD | {"name": name}, TUNED)
    outline, figures = Outline.of(study), figure_layouts(study)
    assert outline.gold == [name]
    assert (outline.comparison["methods"], outline.comparison["focal"]) == (["hac", "mine"], "mine")
    assert (names(figures["figure2"]), names(figures["figure3"])) == (
        ["hac", "mine"],
        ["mine", name],
    )
    assert set(names(table_layout(study))) == {"hac", "mine", name}
    styles = method_styles(study)
    assert [style["dashed"] for style in styles.values()] == [False, True, False]
    assert (styles[name]["color"] == styles["mine"]["color"]) == (name == "mine-gold")


def test_what_it_is_told_counts_and_not_its_name():
    told, untold = ({"n_clusters": count} for count in ("k", 3))
    study = study_of(
        "mbkm",  # Its init_size has a lower bound of k.
        {"name": "hac", "fixed": told},
        {"name": "birch-gold", "fixed": untold},
        MINE | {"name": "capped", "space": {"n_clusters": {"int": [2, "k"]}}},
    )
    assert Outline.of(study).gold == names(figure_layouts(study)["figure3"]) == ["hac", "capped"]
    labels = [style["label"] for style in method_styles(study).values()]
    assert [label for label in labels if "gold k" in label] == ["HAC (gold k)", "capped (gold k)"]
