"""report.html: one page that holds its data and its plotting library."""

import base64
import io
import math
from importlib.resources import files
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure
from plotly.offline import get_plotlyjs

from clustune.report.figures import STYLE
from clustune.report.fonts import fonts_for


def series(rows: pd.DataFrame, by: list[str], columns: list[str]) -> dict[str, Any]:
    """Nested mappings by the `by` columns, down to a list for each of `columns`."""
    nested: dict[str, Any] = {}
    for keys, group in rows.groupby(by, sort=False):
        level = nested
        for key in keys:
            level = level.setdefault(key, {})
        level.update({column: group[column].to_numpy() for column in columns})
    return nested


def _compact(value: Any) -> Any:
    """Plain JSON with four significant digits, which keeps 65 datasets to a few megabytes."""
    if isinstance(value, dict):
        return {key: _compact(item) for key, item in value.items()}
    if isinstance(value, list | np.ndarray):
        return [_compact(item) for item in value]
    if isinstance(value, float):
        return float(f"{value:.4g}") if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value


def as_image(figure: Figure) -> str:
    content = io.BytesIO()
    with mpl.rc_context(STYLE), fonts_for(figure):
        figure.savefig(content, format="png", dpi=150)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def render(data: dict[str, Any], **context: Any) -> str:
    folder = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    template = environment.from_string((folder / "page.html").read_text("utf-8"))
    script = "\n".join((folder / name).read_text("utf-8") for name in ("charts.js", "page.js"))
    return template.render(data=_compact(data), plotly=get_plotlyjs(), script=script, **context)
