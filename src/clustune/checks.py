"""Checks that have to import a study's algorithms and plugins."""

from clustune.algorithms import plugin
from clustune.config import Study
from clustune.errors import InputError
from clustune.methods import BUILT_IN, LIBRARIES, Method
from clustune.plugins import load

_LIBRARY_CALLS = {
    "mbkm": "sklearn.cluster:MiniBatchKMeans",
    "hac": "clustune.algorithms.hac:library",
    "birch": "sklearn.cluster:Birch",
    "dbscan": "sklearn.cluster:DBSCAN",
    "hdbscan": "hdbscan:HDBSCAN",
}


def check_code(study: Study) -> None:
    """Refuse a plugin that does not import, or a parameter that its algorithm does not take."""
    if study.metric.function:
        load(study.metric.function)
    for entry in study.methods:
        try:
            _check_method(entry.method())
        except InputError as error:
            raise InputError(f"method {entry.name!r}: {error}") from None


def _check_method(method: Method) -> None:
    names = {*method.space, *method.fixed}
    if method.algorithm not in LIBRARIES:
        plugin.check_signature(method.algorithm, names)
    elif not names <= BUILT_IN[method.algorithm].space.keys():
        plugin.check_signature(_LIBRARY_CALLS[method.algorithm], names)
