import pytest

from clustune.config.loading import load_study
from clustune.errors import InputError
from clustune.experiment.checks import check_study
from clustune.workflow.baselines import Baselines


def check(project, **changes):
    study = load_study([project.write(**changes).study])
    baselines = Baselines(study)
    return "\n".join(check_study(study, baselines.unborrowed(), baselines.check_data))


@pytest.mark.parametrize(
    ("method", "message"),
    [
        ({"name": "dbscan", "space": {"eps": {"float": [-2, -1]}}}, r"check eps = -1\."),
        ({"name": "hac", "space": {"linkage": {"choice": ["wrad", "avg"]}}}, "check linkage = "),
        ({"name": "mbkm", "fixed": {"n_clusters": 151}}, "iris: .*n_clusters is at least 151"),
        ({"name": "birch", "space": {"n_clusters": {"int": [200, 300]}}}, "only 150 rows"),
        ({"name": "hdbscan", "fixed": {"metric": "eucl"}}, "check metric = 'eucl'"),
    ],
)
def test_a_parameter_that_always_fails_is_named(project, method, message):
    with pytest.raises(InputError, match=message):
        check(project, methods=[method])


def test_a_value_that_fails_among_good_ones_is_named(project):
    method = {"name": "hac", "space": {"linkage": {"choice": ["ward", "avg"]}}}
    assert "WARNING: linkage = 'avg' fails" in check(project, methods=[method])


def test_the_number_of_datasets_needed_is_said_beforehand(project):
    # With 5 methods there are 10 pairs: 10 * 2 / 2^9 is below 0.05, and 10 * 2 / 2^8 is not.
    methods = ["mbkm", "hac", "birch", "dbscan", "hdbscan"]
    assert "takes 9 independent datasets" in check(
        project, datasets=["iris", "wine"], methods=methods
    )


@pytest.mark.parametrize(
    "changes",
    [{"random": {"trials": 10**9}}, {"bayes": {"seeds": 10**6}}, {"bayes": {"steps": 10**6}}],
)
def test_a_budget_past_the_limit_is_refused(project, changes):
    with pytest.raises(InputError, match="should be less than or equal to 1000"):
        check(project, **changes)
