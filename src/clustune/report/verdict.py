"""A verdict in words, and its best settings as code."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clustune.analysis.verdict import Verdict

_NO_ACCURACY = (
    "Without labels this is no measure of accuracy: it only says which clusters look sound. "
    "Label a few dozen rows to learn more."
)
_SKLEARN_STEPS = {"standardize": "scale", "unit_norm": "normalize"}


def verdict_lines(verdict: "Verdict", metric: str, max_t: int) -> list[str]:
    """The first line is the headline."""
    leader = verdict.leader
    lines = _unlabelled(verdict) if "stability" in leader else _scored(verdict, metric, max_t)
    if leader["unlabelled"]:
        lines.insert(1, _NO_ACCURACY)
    if verdict.beats_chance is False:
        return lines
    if verdict.knob and verdict.knob_share:
        lines.append(
            f"The knob that matters most is {verdict.knob} ({verdict.knob_share:.0%} of the "
            f"variance of {metric}); its best tries used {leader['ranges'][verdict.knob]}."
        )
    if "stability" not in leader:
        tries, hits = leader["tries_for_best"], leader["hits"]
        rough = (
            f" (a rough figure: only {hits} came that close)"
            if hits < 5 and leader["error"]
            else ""
        )
        lines.append(
            f"It takes {tries} random {'try' if tries == 1 else 'tries'} to come within 5% of its "
            f"best random try, {leader['best_random_score']:.3f}, with 90% probability{rough}."
        )
        if listed := leader.get("portfolio"):
            lines.append(
                f"Its portfolio of {listed['tries']} settings reaches {listed['score']:.3f}; "
                f"random search takes {listed['random_tries'] or f'more than {max_t}'} to match it."
            )
    lines += _selecting(leader)
    if leader.get("partly_labelled"):
        lines.append(
            "Only the labelled rows chose and scored the tries, so expect less on the rest."
        )
    return lines


def _scored(verdict: "Verdict", metric: str, max_t: int) -> list[str]:
    leader, *others = verdict.ranked
    if verdict.beats_chance is False:
        return [
            "Nothing beats chance: no method finds these classes.",
            f"The best try of {leader['method']} has {metric} {leader['best']['score']:.3f}, and "
            "the same search does as well against shuffled labels.",
        ]
    lines = [
        f"Use {leader['method']}: expect {metric} "
        f"{leader['eom_max_t']:.3f} from the best of {max_t} tries."
    ]
    if others:
        lead = "is more than noise" if verdict.clear_lead else "is within noise, so either will do"
        lines.append(f"Its lead over {others[0]['method']} ({others[0]['eom_max_t']:.3f}) {lead}.")
    if metric in ("ARI", "AMI") and leader["eom_max_t"] < 0.1:
        lines.append("That is little above chance: the clusters hardly follow the classes.")
    return lines


def _unlabelled(verdict: "Verdict") -> list[str]:
    leader, (real, blob) = verdict.leader, verdict.leader["silhouettes"]
    strays = f" ({leader['ungrouped']:,} rows are in none)" if leader["ungrouped"] else ""
    headline = (
        f"Try {leader['method']}, with {leader['groups']} clusters{strays}."
        if verdict.beats_chance
        else f"Nothing beats chance: even {leader['method']}, the best, finds no clear clusters."
    )
    ranking = ", ".join(f"{f['method']} {f['rank']:.1f}" for f in verdict.ranked)
    return [
        headline,
        f"Mean rank under the internal indices and stability: {ranking}.",
        f"Its silhouette is {real:.2f}, against {blob:.2f} on like data without clusters, and it "
        f"agrees with itself on resampled rows at ARI {leader['stability']:.2f}.",
    ]


def _selecting(found: dict[str, Any]) -> list[str]:
    lines = []
    if found.get("best_selector"):
        score, blind = found["best_selector_score"], found["eom_1"]
        helps = (score - blind) * (found["eom_max_t"] - blind) > 0
        lines.append(
            f"Without labels, picking a try by {found['best_selector']} does best: {score:.3f}, "
            f"against {blind:.3f} for a blind pick."
            if helps
            else f"Without labels, no index picks a better try than a blind pick ({blind:.3f})."
        )
    if found.get("most_labels") and found["labels_needed"] != 0:
        count = found["labels_needed"] or f"more than {found['most_labels']}"
        lines.append(f"It takes {count} labelled rows to recover 90% of what tuning can gain.")
    return lines


def snippet(best: dict[str, Any], algorithm: str, source: dict[str, Any]) -> str:
    """Python that gives the best try's labels again."""
    params = json.loads(best["params"])
    if best["random_state"] is not None:
        params["random_state"] = best["random_state"]
    steps, reading = source["steps"], source["reading"]
    if reading and all(isinstance(step, str) for step in steps):
        options = "".join(f", {key}={value!r}" for key, value in reading.items() if key != "path")
        lines = [f"X = clustune.read_dataset({reading['path']!r}{options}).X"]
        lines += [f"X = preprocessing.{_SKLEARN_STEPS[step]}(X)" for step in steps]
        lines = ["from sklearn import preprocessing", *lines] if steps else lines
    else:
        lines = ["import numpy", f"X = numpy.load({source['matrix']!r})['X']  # preprocessed"]
    plain = all(name.isidentifier() for name in params)
    arguments = ", ".join(f"{k}={v!r}" for k, v in params.items()) if plain else f"**{params!r}"
    call = f"labels = clustune.prepare({algorithm!r}, X).cluster({arguments})"
    return "\n".join(["import clustune", *lines, call])
