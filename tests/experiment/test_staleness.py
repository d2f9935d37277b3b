"""An edit to our code, at any depth, changes the keys of what that code made."""

import pytest

from clustune.picking import selector
from clustune.workflow import names


@pytest.fixture(params=["the selector", "the workflow"])
def key(request, tmp_path, monkeypatch):
    monkeypatch.setattr(selector, "FILE", tmp_path / "picking" / "picker.json")
    monkeypatch.setattr(names, "PACKAGE", tmp_path)
    if request.param == "the selector":
        return selector.identity
    return lambda: names.code_digest.__wrapped__("picking")


@pytest.mark.parametrize(
    ("edited", "stale"),
    [
        ("picker.json", True),
        ("kernels/points.py", True),
        ("kernels/deeper/__init__.py", True),
        ("__pycache__/pool.cpython-311.pyc", False),
        ("kernels/__pycache__/points.nbi", False),
        ("kernels/.points.py.swp", False),
    ],
)
def test_only_an_edit_to_the_source_changes_the_key(key, tmp_path, edited, stale):
    path = tmp_path / "picking" / edited
    path.parent.mkdir(parents=True)
    path.write_text("before")
    before = key()
    path.write_text("after")
    assert (key() != before) == stale


@pytest.mark.parametrize("edited", ["kernels/tallies.py", "scoring/agreement.py"])
def test_the_selector_is_stale_after_an_edit_to_what_it_rests_on(tmp_path, monkeypatch, edited):
    monkeypatch.setattr(selector, "FILE", tmp_path / "picking" / "picker.json")
    (path := tmp_path / edited).parent.mkdir()
    path.write_text("before")
    before = selector.identity()
    path.write_text("after")
    assert selector.identity() != before
