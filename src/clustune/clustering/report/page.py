"""One clustering and its alternatives, in words and as a page."""

import math
import shlex
import textwrap
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from clustune.clustering.clusters import Cluster
from clustune.clustering.report.overview import Overview

# Paul Tol's and Okabe and Ito's, which readers with colour blindness can tell apart.
_COLORS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933"),
    *("#882255", "#44AA99", "#AA4499", "#117733", "#DDCC77", "#661100"),
)
_LISTED = 12


def firmness(cluster: Cluster) -> str:
    """Hennig's bounds for a mean Jaccard index."""
    if math.isnan(cluster.stability):
        return "a cut"
    return (
        "stable" if cluster.stability >= 0.75 else "fair" if cluster.stability >= 0.6 else "shaky"
    )


def _warning(found: Overview) -> str:
    if found.has_structure:
        return ""
    return (
        "No real structure: these rows look like one cloud, with no clear gap between groups. "
        "The clusters below only cut it into convenient parts."
    )


def _headline(found: Overview) -> str:
    count = len(found.clusterings[0].clusters)
    return f"{count} cluster{'s' * (count != 1)} in {len(found.clusterings[0].labels):,} rows"


def _assign(folder: Path) -> str:
    return f"clustune assign {shlex.quote(str(folder))} NEW_FILE"


def summary(found: Overview, folder: Path) -> str:
    pick, *others = found.clusterings
    lines = [f"{_headline(found)}, picked from {found.tries:,} tries.", ""]
    lines[1:1] = filter(None, [_warning(found)])
    for number, cluster in enumerate(pick.clusters[:_LISTED]):
        start = f"{number:>3} {cluster.size:>9,} rows  {firmness(cluster):<6}  "
        known = f"[{cluster.known_class}] " if cluster.known_class else ""
        text = "".join(c if c.isprintable() else " " for c in known + cluster.brief)
        lines += textwrap.wrap(text, 100, initial_indent=start, subsequent_indent=" " * len(start))
    if (rest := len(pick.clusters) - _LISTED) > 0:
        lines.append(f"    and {rest} more")
    if noise := int((pick.labels < 0).sum()):
        lines.append(f" -1 {noise:>9,} rows  are noise")
    if others:
        counts = (f"{len(other.clusters)} ({other.relation_to(pick)})" for other in others)
        lines += ["", f"The alternatives have {', '.join(counts)} clusters."]
    lines += ["", *(f"Note: {note}" for note in found.notes)] if found.notes else []
    lines += ["", f"Open {folder}/report.html. Each row's cluster is in {folder}/clusters.csv."]
    return "\n".join([*lines, f"For new rows: {_assign(folder)}"])


def render(found: Overview, name: str, folder: Path) -> str:
    here = files(__package__)
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    data = {
        "colors": _COLORS,
        "names": found.names,
        "maps": {view: points.round(3).T.tolist() for view, points in found.maps.items()},
        "clusterings": [
            {"view": one.params["representation"], "labels": one.labels[found.shown].tolist()}
            for one in found.clusterings
        ],
    }
    return environment.from_string((here / "page.html").read_text("utf-8")).render(
        found=found,
        name=name,
        headline=_headline(found),
        warning=_warning(found),
        assign=_assign(folder),
        firmness=firmness,
        data=data,
        script=(here / "page.js").read_text("utf-8"),
    )
