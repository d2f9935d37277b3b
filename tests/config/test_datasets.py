"""A dataset's entry, and the name that the store gives its matrix."""

from pathlib import Path

import pytest

from clustune.config.entries import DatasetEntry
from clustune.config.loading import validate
from clustune.config.study import Study
from clustune.errors import InputError
from clustune.workflow.plan import Plan


def entry(**keys):
    return validate({"name": "iris", **keys}, Path.cwd(), DatasetEntry).model_dump()


def test_keys_that_are_not_set_stay_out_of_the_digest():
    assert not {"dates", "missing_codes"} & entry().keys()
    assert entry(dates=None, missing_codes=[]) == entry()


@pytest.mark.parametrize(
    "given, read",
    [
        (98, [98]),
        ([98, -0.5, "refused"], [98, -0.5, "refused"]),
        ({"Q*": -1, 2: [9, "none"]}, {"Q*": [-1], "2": [9, "none"]}),
    ],
)
def test_missing_codes_are_for_all_columns_or_for_some(given, read):
    assert entry(missing_codes=given)["missing_codes"] == read


@pytest.mark.parametrize(
    "keys, message",
    [
        ({"missing_codes": [[98]]}, r"missing_codes: \[98\] is no number or word"),
        ({"missing_codes": {"a": None}}, "None is no number or word"),
        ({"dates": "dayfirst"}, "did you mean 'day-first'"),
    ],
)
def test_other_values_are_refused(keys, message):
    with pytest.raises(InputError, match=message):
        entry(**keys)


def test_a_dataset_is_read_again_when_they_are_set(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def folder(**keys):
        study = validate({"name": "s", "datasets": [{"name": "iris", **keys}]}, tmp_path, Study)
        return Plan(study).analyses[0]["dataset"]

    assert len({folder(), folder(dates="day-first"), folder(missing_codes=[98])}) == 3
