"""Weak clusters join their neighbours, on pools of a few given clusterings."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score as ari

from clustune.clustering.choosing import choose
from clustune.clustering.clusters import Grouping
from clustune.clustering.notes import close_call
from clustune.clustering.request import Request
from clustune.core.partition import as_partition, cut
from clustune.picking.assigner import Assigner
from clustune.picking.guidance import Guide
from clustune.picking.joining import former_clusters
from clustune.picking.nesting import nest
from clustune.picking.pool import Candidate
from clustune.picking.views import View


def groups(sizes, places):
    """Unit Gaussians on a line, and each row's."""
    labels = np.repeat(np.arange(len(sizes)), sizes)
    points = np.random.default_rng(0).normal(size=(len(labels), 3))
    points[:, 0] += np.array(places)[labels]
    return points, labels


def picked(points, partitions, wanted=None, classes=None, **options):
    """The partitions are believed alike."""
    labels = np.array([as_partition(one, len(points)) for one in partitions], np.int16)
    candidates = [Candidate("raw", "kmeans", {}, one) for one in labels]
    pool = SimpleNamespace(views={"raw": View(points)}, candidates=candidates, labels=labels)
    classes = np.full(len(points), -1) if classes is None else classes
    guide = Guide.of(pool, np.zeros(len(labels)), classes)
    return choose(pool, guide, wanted, **options)[0][0]


@pytest.fixture
def sliver():
    """Three groups, and a fourth of 2% of the rows that lies inside the third."""
    return groups([200, 200, 190, 12], [0, 20, 40, 40])


def test_a_small_cluster_that_is_not_apart_joins_its_neighbour(sliver):
    points, four = sliver
    three = four.clip(max=2)
    assert ari(picked(points, [four, four, four, three]).labels, three) == 1


def test_a_small_cluster_that_is_stable_and_apart_stands():
    points, four = groups([200, 200, 194, 6], [0, 20, 40, 55])
    assert ari(picked(points, [four, four, four.clip(max=2)]).labels, four) == 1


def test_a_large_stable_cluster_stands_even_if_it_is_not_apart():
    points, four = groups([300, 300, 40, 40], [0, 20, 40, 41])
    assert ari(picked(points, [four, four, four.clip(max=2)]).labels, four) == 1


def test_it_stands_if_asked_for_or_labelled(sliver):
    points, four = sliver
    partitions, classes = [four, four, four.clip(max=2)], np.where(np.arange(602) % 4, -1, four)
    assert picked(points, partitions, wanted=(4, 4)).count == 4
    assert picked(points, partitions, classes=classes).count == 4
    assert picked(points, partitions, join_weak=False).count == 4


def test_many_small_groups_stay_as_they_are():
    points, labels = groups([20] * 30 + [4], 2 * np.arange(31))
    assert ari(picked(points, [labels, labels, labels.clip(max=29)]).labels, labels) == 1


def test_two_clusters_never_become_one():
    points, labels = groups([300, 6], [0, 0])
    assert picked(points, [labels]).count == 2


def test_a_joined_cluster_is_in_a_finer_level(sliver):
    points, four = sliver
    pick = picked(points, [four, four, four.clip(max=2)])
    assigner = Assigner((), points, pick.labels[None])  # whose opinions do not show it

    def shown(former):
        nesting = nest(pick.labels, assigner, 0, former)
        assert ari(cut(nesting.gaps, nesting.height)[nesting.parts], pick.labels) == 1
        levels = [cut(nesting.gaps, height)[nesting.parts] for height in nesting.heights]
        return any(np.array_equal(level == level[-1], four == 3) for level in levels)

    assert shown(former_clusters(pick)) and not shown(None)


def notes_of(counts, supports, method="kmeans", wanted=None):
    model = SimpleNamespace(
        request=Request(wanted),
        clusterings=[SimpleNamespace(method=method, support=one) for one in supports],
        as_found=lambda which: Grouping(which, np.arange(counts[which])),
    )
    return [note.text for note in close_call(model)]


def test_a_close_call_names_the_runner_up():
    assert notes_of([5, 5, 4, 9], [0.6, 0.6, 0.58, 0.58]) == [
        "the pick of 5 clusters was a close call: alternative 2, with 4 clusters, is about as good"
    ]


def test_no_close_call_if_the_pick_is_clear_or_support_did_not_decide():
    assert not notes_of([5, 4], [0.6, 0.5])
    assert not notes_of([5], [0.6])
    assert not notes_of([5, 4], [0.6, 0.6], wanted=(2, 8))
    assert not notes_of([5, 4], [0.6, 0.6], method="labels")
