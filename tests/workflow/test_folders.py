"""A study leaves the results of `clustune cluster` alone."""

from conftest import split
from released.models import measurements


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def test_a_study_is_refused_until_a_clustering_leaves_its_folder(project):
    measurements().to_csv(project.folder / "test.csv", index=False)
    project.call("cluster", "test.csv")
    before = contents(project.results.parent)
    project.write(methods=[split()])
    for flags in ([], ["--dry-run"]):
        output = project.run(*flags, ok=False)
        assert "results/test holds what `clustune cluster` wrote" in output
        assert "rename that folder" in output and "Traceback" not in output
    assert contents(project.results.parent) == before
    assert project.take_calls() == []

    kept = project.results.rename(project.results.with_name("kept"))
    project.tables_only()
    assert len(project.table("trials")) == 8
    placed = project.call("assign", kept, "test.csv")
    assert all(line in placed for line in (kept / "clusters.csv").read_text().splitlines())
