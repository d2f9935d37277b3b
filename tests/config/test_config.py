import pytest

from clustune.config.code import check_code
from clustune.config.loading import load_study
from clustune.errors import InputError
from clustune.experiment.layout import table_layout

BASE = "name: s\ndatasets: [iris]\n"


def aliases(levels, holder):
    """Each level holds the one before, in place of every @."""
    lines = (f"  - &a{n + 1} {holder.replace('@', f'*a{n}')}\n" for n in range(levels))
    return BASE + "preprocess:\n  - &a0 {x: y}\n" + "".join(lines)


def load(tmp_path, text, encoding="utf-8"):
    (tmp_path / "study.yaml").write_text(text, encoding=encoding)
    study = load_study([tmp_path / "study.yaml"])
    check_code(study, [entry.method() for entry in study.methods])
    return study


@pytest.mark.parametrize(
    "text, message",
    [
        (BASE + "metrik: ari", "unknown key 'metrik'; did you mean 'metric'?"),
        (BASE + "random: {trails: 5}", "random: unknown key 'trails'; did you mean 'trials'?"),
        (BASE + "random: {trials: 5, max_t: 6}", "max_t exceeds"),
        (BASE + "random: 5", "random: should hold keys"),
        (BASE + "methods: [dbscn]", "did you mean 'dbscan'?"),
        (BASE + "methods: [hac, hac]", "'hac' appears 2 times"),
        (BASE + "methods: [{name: dbscan, fixed: {epss: 1}}]", "did you mean 'eps'?"),
        (BASE + "methods: [{name: dbscan, space: {eps: {float: [2, 1]}}}]", "swap them"),
        (BASE + "methods: [{name: m, algorithm: 'nowhere:f'}]", "no module 'nowhere'"),
        (BASE + "methods: [{name: m, algorithm: 'sklearn.cluster:KMean'}]", "mean 'KMeans'?"),
        (BASE + "bayes: {seeds_on: {irs: 1}}", "did you mean 'iris'?"),
        (BASE + "engine: fats", "did you mean 'fast'?"),
        (BASE + "figures: {panels: [irs]}", "did you mean 'iris'?"),
        (BASE + "name: t", "line 3: 'name' is given twice"),
        (BASE + "random:\n\ttrials: 3", "line 4: indent with spaces"),
        ("name: ../out\ndatasets: [iris]", "'../out' cannot name a folder"),
        ("name: s\ndatasets: [{name: d, path: no.csv}]", "no.csv does not exist"),
        ("name: s", "datasets: this key is required"),
    ],
)
def test_a_mistake_gets_one_line_with_the_fix(tmp_path, text, message):
    with pytest.raises(InputError) as caught:
        load(tmp_path, text)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    "text, message",
    [
        (aliases(9, "[@, @, @, @, @, @, @, @, @]"), "line 10: .* at most 1,000,000 characters"),
        (aliases(25, "{a: @, b: @}"), "at most 1,000,000 characters"),
        (aliases(12, "{<<: [@, @, @, @, @, @]}"), "at most 1,000,000 characters"),
        (aliases(2000, "[@]"), "nest at most 32 deep"),
        (BASE + "methods: " + "[" * 50_000 + "]" * 50_000, "line 3: .* nest at most 32 deep"),
        (BASE + "methods:\n" + "- " * 5000, "nest at most 32 deep"),
        (BASE + "methods: &m [*m]", r"\*m holds itself"),
        (BASE + "seed: " + "9" * 5000, "line 3: this cannot be read as int"),
        (BASE + "#" * 10**6, "too long"),
    ],
    ids=["lists", "mappings", "merges", "chain", "brackets", "dashes", "circle", "digits", "long"],
)
def test_a_study_past_the_limits_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_scalars_mean_what_people_mean(tmp_path, encoding):
    text = BASE + "methods: [{name: dbscan, space: {eps: {float: [1e-6, 1]}}, fixed: {metric: no}}]"
    method = load(tmp_path, text, encoding).methods[0]
    assert method.space == {"eps": {"float": [1e-6, 1]}, "min_samples": {"int": [2, 100]}}
    assert method.fixed == {"metric": "no"}


def test_defaults_are_the_papers(tmp_path):
    study = load(tmp_path, BASE)
    assert (len(study.methods), study.random.trials, study.max_t) == (8, 250, 50)
    assert (study.bayes.seeds, study.bayes.initial, study.bayes.steps) == (5, 10, 50)


def test_without_labels_the_gold_methods_are_left_out_or_refused(tmp_path):
    (tmp_path / "x.csv").touch()
    text = "name: s\ndatasets: [{name: x, path: x.csv}]\nmetric: silhouette\n"
    shown = [method["name"] for method in table_layout(load(tmp_path, text))["methods"]]
    assert shown == ["mbkm", "hac", "birch", "dbscan", "hdbscan"]
    with pytest.raises(InputError, match="hac-gold needs the number of classes"):
        load(tmp_path, text + "methods: [hac-gold]")
