"""Write docs/reproduction.md and ranking.md, with every number from the committed tables."""

import sys
from pathlib import Path

import claims
import labels
import markdown
import old_version
import ranking
import text
import today
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from shared import results

from clustune.storage.files import write_text


def main(folder: Path) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"table": markdown.table, "percent": "{:z.0%}".format}
    facts = {
        "trials": results("trials"),
        "claims": claims.table(),
        "text": text.facts(),
        "old": old_version.facts(),
        "labels": labels.facts(),
        "today": today.facts(),
        "ranking": ranking.facts(),
    }
    for page in ("reproduction.md", "ranking.md"):
        write_text(folder / page, environment.get_template(f"{page}.jinja").render(facts))
    today.draw(folder / "today.png")
    ranking.draw_on_figure1(folder / "one_call.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
