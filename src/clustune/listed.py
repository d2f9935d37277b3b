"""Run a portfolio: turn its relative settings into those of one method on one dataset."""

from clustune.dataset import sizes_of
from clustune.digests import canonical
from clustune.portfolio import distance_of
from clustune.search.draws import draws
from clustune.search.relative import Ruler
from clustune.space import Choice, Params, Space
from clustune.sweep import Rows, Sweep

_DIGITS = 5  # Enough for any radius, and few enough to type.


def run_listed(sweep: Sweep, listed: list[Params]) -> Rows:
    """Each setting is moved into the method's space, whose random draws fill in what it lacks."""
    space, fixed = sweep.method.resolve(sizes_of(sweep.data))
    ruler, settings = Ruler(sweep.data.X, distance_of(sweep.method)), {}
    spare = draws(space, sweep.seed, sweep.name, sweep.method.name)
    for entry, drawn in zip(listed, spare, strict=False):
        # A radius is relative to min_samples, so that has to be settled first.
        settled = fixed | _within(space, drawn | entry, drawn)
        points = {name: settled[name] for name in settled.keys() & {"min_samples"}}
        setting = _within(space, drawn | ruler.absolute(entry | points), drawn)
        settings[canonical(setting)] = setting
    return sweep.listed(settings.values(), "portfolio")


def _within(space: Space, wanted: Params, otherwise: Params) -> Params:
    setting = {}
    for name, dimension in space.items():
        value = wanted[name]
        if isinstance(dimension, Choice):
            setting[name] = value if value in dimension.values else otherwise[name]
        else:
            value = round(value) if dimension.integer else float(f"{value:.{_DIGITS}g}")
            setting[name] = min(max(value, dimension.low), dimension.high)
    return setting
