from pathlib import Path

import pytest
from conftest import ROOT

from clustune.storage.folders import holds_clustering, holds_study
from clustune.storage.housekeeping import register


@pytest.mark.parametrize(
    ("files", "clustering", "study"),
    [
        ([], False, False),
        (["notes.txt", "mine.parquet"], False, False),
        (["model.npz", "clusters.csv", "report.html"], True, False),
        (["evaluate.yaml"], False, True),
        (["trials.parquet"], False, True),
        (["model.npz", "provenance.json"], True, True),
    ],
)
def test_a_folder_is_known_by_its_files(tmp_path, files, clustering, study):
    for name in files:
        (tmp_path / name).touch()
    assert (holds_clustering(tmp_path), holds_study(tmp_path)) == (clustering, study)


def test_published_results_are_a_study():
    assert holds_study(ROOT / "results/reproduction")


def test_a_study_holds_its_folder_from_its_start_until_the_folder_is_deleted(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("results/wines")
    register("wines", [])
    assert holds_study(folder) and holds_study(folder.resolve())
    folder.rmdir()
    assert not holds_study(folder)
    folder.mkdir()
    (folder / "model.npz").touch()
    assert not holds_study(folder)
