"""Write docs/reproduction.md from its templates, with every number from the committed tables."""

import sys
from pathlib import Path

import claims
import labels
import markdown
import pandas as pd
import text
import today
import worth
from curves import SUITES, TUNED, eom
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from shared import results

from clustune.storage.files import write_text


def means() -> pd.DataFrame:
    points = {
        "1 try": ("random", 1),
        "50 random": ("random", 50),
        "50 Bayesian": ("bayes_total", 50),
    }
    return pd.DataFrame(
        {
            f"{suite.capitalize()}: {name}": eom(*point, suite)[TUNED].mean()
            for suite in SUITES
            for name, point in points.items()
        }
    )


def main(folder: Path) -> None:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        undefined=StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"table": markdown.table, "percent": "{:z.0%}".format}
    page = environment.get_template("reproduction.md.jinja").render(
        trials=results("trials"),
        means=means(),
        claims=claims.table(),
        text=text.facts(),
        labels=labels.facts(),
        today=today.facts(),
        worth=worth.facts(),
    )
    write_text(folder / "reproduction.md", page)
    today.draw(folder / "today.png")
    worth.draw_on_figure1(folder / "one_call.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
