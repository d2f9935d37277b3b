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

_SCORES = {"eom", "expected", "low", "high", "share", "mean", "spread"}
_UNDER_HALF = 0.0004


def series(rows: pd.DataFrame, by: list[str], columns: list[str]) -> dict[str, Any]:
    """Nested mappings by the `by` columns, down to a list for each of `columns`."""
    nested: dict[str, Any] = {}
    for keys, group in rows.groupby(by, sort=False):
        level = nested
        for key in keys:
            level = level.setdefault(key, {})
        level.update({column: group[column].to_numpy() for column in columns})
    return nested


def _compact(value: Any, is_score: bool = False) -> Any:
    """Plain JSON with about four digits, which keeps 65 datasets to a few megabytes."""
    if isinstance(value, dict):
        return {key: _compact(item, key in _SCORES) for key, item in value.items()}
    if isinstance(value, list | np.ndarray):
        return [_compact(item, is_score) for item in value]
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return _short_score(float(value)) if is_score else float(f"{value:.4g}")
    return value.item() if isinstance(value, np.generic) else value


def _short_score(score: float) -> float:
    """The page rounds it to three decimals, so it must not end on a half."""
    shown = round(score, 3)
    rest = min(max(score - shown, -_UNDER_HALF), _UNDER_HALF)
    return round(shown + rest, 4) if abs(score) >= 1 else float(f"{shown + rest:.4g}")


def as_image(figure: Figure) -> str:
    content = io.BytesIO()
    with mpl.rc_context(STYLE), fonts_for(figure):
        figure.savefig(content, format="png", dpi=200)
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"


def render(data: dict[str, Any], **context: Any) -> str:
    folder = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    template = environment.from_string((folder / "page.html").read_text("utf-8"))
    script = "\n".join((folder / name).read_text("utf-8") for name in ("charts.js", "page.js"))
    return template.render(data=_compact(data), plotly=get_plotlyjs(), script=script, **context)
