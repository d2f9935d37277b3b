import pandas as pd
import pytest

from clustune.analysis.verdict import decide
from clustune.core.findings import Assessment, Chance, Ease, Pick, Picked
from clustune.report.summary import recommendation_lines
from clustune.report.verdict import picked_lines, verdict_lines

SHARES = pd.DataFrame({"method": "b", "parameters": ["x", "y", "x:y"], "share": [0.1, 0.3, 0.6]})


def assessed(method, eom, error=0.0, **parts):
    ease = Ease(0, eom, error, eom, 1, 1, 1, 0, [], {"x": "1", "y": "2"})
    return Assessment("d", method, ease, Pick({}, eom), **parts)


@pytest.mark.parametrize(("lead", "clear"), [(0.097, False), (0.099, True)])
def test_a_lead_is_clear_beyond_two_errors_over_trials_and_rows(lead, clear):
    # The errors add up to 0.05, and 1.96 of those are 0.098.
    rivals = [
        assessed("a", 0.5, 0.03, chance=Chance(0.5, 0.1, 0.0, False)),
        assessed("b", 0.5 + lead, 0.0, chance=Chance(0.6, 0.1, 0.04, False)),
    ]
    verdict = decide(rivals, SHARES, 1)
    assert (verdict.leader.method, verdict.clear_lead, verdict.beats_chance) == ("b", clear, True)
    assert (verdict.knob, verdict.knob_share) == ("y", 0.3)
    assert decide(rivals, SHARES, -1).leader.method == "a"


def test_methods_that_score_alike_tie():
    rivals = [assessed("a", 0.9), assessed("b", 1 - 1e-7), assessed("c", 1.0), assessed("d", 1.0)]
    verdict = decide(rivals, SHARES, 1)
    assert ([found.method for found in verdict.tied], verdict.clear_lead) == (list("cdb"), False)
    headline = verdict_lines(verdict, "ARI", 50, {"c": (1, 1)})[0]
    assert headline.startswith("Use c, d or b, which tie: expect ARI 1.000")
    assert list(recommendation_lines([verdict, decide(rivals[:2], SHARES, 1)])) == [
        "The recommended method is b on 1 dataset.",
        "The best methods tie on 1 dataset.",
    ]


def test_any_methods_luck_on_shuffled_classes_counts_against_the_leader():
    rivals = [
        assessed("a", 0.1, chance=Chance(0.1, 0.25, 0, False)),
        assessed("b", 0.2, chance=Chance(0.2, 0.05, 0, False)),
    ]
    assert decide(rivals, SHARES, 1).beats_chance is False


def test_without_labels_methods_go_by_their_nearness_to_the_pickers_clusters():
    rivals = [assessed("a", 0.9, ari_with_picker=0.5), assessed("b", 0.1, ari_with_picker=0.8)]
    picked = Picked([1, 2, 3], [0, 1, 2], ["stable", "shaky", "stable"], has_structure=True)
    verdict = decide(rivals, SHARES, 1, picked)
    assert (verdict.leader.method, verdict.beats_chance, verdict.knob) == ("b", True, None)
    assert picked_lines(verdict, picked, "silhouette")[:3] == [
        "There are 3 clusters in 3 rows, by the picker of `clustune cluster`.",
        "On resampled rows, 2 are stable and 1 is shaky.",
        "The try that comes nearest to them is of b, at ARI 0.800.",
    ]
    assert not list(recommendation_lines([verdict]))
