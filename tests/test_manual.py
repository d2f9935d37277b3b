"""The manual's examples run, its links lead somewhere, and its references are whole."""

import re
from pathlib import Path

import pytest
from conftest import ROOT
from customers import customers
from manual import PAGES, Reader

import clustune
from clustune.config.entries import DatasetEntry
from clustune.config.methods import MethodEntry
from clustune.config.study import Study

MINE = """
def cluster(X, n_components, reg, shape, max_iter, rank=1):
    return X[:, 0] > 0

def cost(X, labels):
    return len(set(labels))
"""


def bring_the_readers_files():
    table = customers(300)[0]
    table[:240].to_csv("customers.csv", index=False)
    table[240:].to_csv("new.csv", index=False)
    Path("mine.py").write_text(MINE)
    cells = (f"{row % 7},{row % 5},{'ab'[row % 2]},{row % 3}\n" for row in range(40))
    Path("cells.csv").write_text("x,y,type,batch\n" + "".join(cells))
    tickets = (f"Case {row},Help me,{'ab'[row % 2]}\n" for row in range(40))
    Path("tickets.csv").write_text("subject,body,team\n" + "".join(tickets))
    Path("tables").mkdir()
    Path("tables/a.csv").write_text(Path("cells.csv").read_text().replace("type", "kind"))
    Path("results").mkdir()
    Path("results/reproduction").symlink_to(ROOT / "results/reproduction")


# tests/cli/test_comparing_guide.py follows that page, and checks its answers too.
WITH_EXAMPLES = [p for p in PAGES if "```" in p.read_text() and p.name != "comparing.md"]


@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda page: page.name)
def test_its_examples_run(page, run):
    bring_the_readers_files()
    reader = Reader(run)
    reader.follow(page)
    if page.name == "clustering.md":
        *_, again, outcome, log, weighted = reader.said
        assert "Full-bodied" in again and "came again" in again
        assert "alcohol" in outcome and "nothing was found" not in outcome.lower()
        assert log.startswith("2 clusters in 9") and "weight" in weighted
    if page.name == "ranking.md":  # All but the reader's own method is borrowed.
        assert re.search(r"^random_search +65$", reader.said[-1], re.M)
    if page.name == "python.md":
        assert list(reader.names["placed"].columns) == ["cluster", "name", "confidence", "novel"]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#:]*)#?([\w-]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("command", ["cluster", "revise", "assign", "evaluate", "clean"])
def test_every_option_is_in_the_reference(command, run, capsys):
    with pytest.raises(SystemExit):
        run(command, "--help")
    options = set(re.findall(r"--[a-z-]+", capsys.readouterr().out)) - {"--help"}
    assert options
    assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs/commands.md").read_text()))


def test_every_key_and_public_name_is_in_its_reference():
    config, python = ((ROOT / f"docs/{name}.md").read_text() for name in ("config", "python"))
    keys = [*Study.model_fields, *DatasetEntry.model_fields, *MethodEntry.model_fields]
    assert [key for key in keys if not re.search(rf"`{key}[`.]|{key}:", config)] == []
    assert [name for name in clustune.__all__ if name not in python] == []
