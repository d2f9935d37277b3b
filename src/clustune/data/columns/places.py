"""Latitude and longitude, as places on the globe."""

import re
from dataclasses import dataclass

import numpy as np

from clustune.data.columns.cells import Source
from clustune.data.columns.headings import words_of
from clustune.data.columns.kind import Members, Profile, Quantity, means
from clustune.data.columns.missing_codes import CODES
from clustune.data.columns.numbers import read_numbers
from clustune.data.columns.traits import Contrast, Trait, of_shares

_LATITUDE = re.compile(r"latitud[eo]?|breitengrad|lat\b|\blat(?=d|itude)|纬度|緯度")
_LONGITUDE = re.compile(r"longitud[eo]?|längengrad|(?:long?|lng)\b|\blong?(?=d)|经度|経度")
_LOWEST = np.array([-90, -180])
_HIGHEST = np.array([90, 360])
_MOST_SLIPS = 0.01  # of the rows. With more off the globe, the columns are not in degrees.
_EARTH_RADIUS = 6371.0  # km
# A trait is the best of some discs: around so many rows, and holding these shares of all.
_CENTRES = 48
_SHARES_IN_A_DISC = (0.03, 0.1, 0.2, 0.3, 0.48)


@dataclass(frozen=True)
class Places(Quantity):
    """Its names are those of the latitude and the longitude."""

    one_scale = True
    one = "a place in degrees"

    @property
    def features(self) -> list[str]:
        return [self.name] * 3

    @property
    def description(self) -> str:
        return "places on the globe"

    @classmethod
    def among(cls, names: list[str], source: Source) -> list["Places"]:
        """The pairs of these columns of numbers whose headings differ only in the coordinate."""
        longitudes = _by_rest_of_heading(names, _LONGITUDE)
        found = []
        for rest, latitude in _by_rest_of_heading(names, _LATITUDE).items():
            if rest not in longitudes:
                continue
            pair = [latitude, longitudes[rest]]
            degrees = np.column_stack([read_numbers(source[name]) for name in pair])
            slips = _off_the_globe(degrees) & ~np.isin(degrees, CODES)
            if slips.any(axis=1).mean() <= _MOST_SLIPS:
                found.append(cls(pair))
        return found

    def read(self, source: Source) -> np.ndarray:
        degrees = np.column_stack([read_numbers(source[name]) for name in self.names])
        return np.where(_off_the_globe(degrees), np.nan, degrees)

    def encode(self, values: np.ndarray) -> np.ndarray:
        north, east = np.radians(values).T
        points = np.column_stack(
            [np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)]
        )
        points[np.isnan(east)] = np.nan
        return _EARTH_RADIUS * points

    def contrast(self, values: np.ndarray, counted: bool) -> Contrast | None:
        points = self.encode(values) / _EARTH_RADIUS
        known = np.flatnonzero(~np.isnan(points[:, 0]))
        if not len(known):
            return None
        centres = np.random.default_rng(0).permutation(known)[:_CENTRES]
        km = _EARTH_RADIUS * np.arccos(np.clip(points @ points[centres].T, -1, 1))
        radii = np.quantile(km[known], _SHARES_IN_A_DISC, axis=0)
        within = np.hstack([km <= radius for radius in radii])

        def word(place: int, inside: np.ndarray, effect: float) -> Trait:
            north, east = values[centres[place % len(centres)]]
            radius = self.written(round(radii.flat[place], 3), 3)
            disc = f"within {radius} km of {_position(north, east)}"
            sentence = of_shares(f"have {self.name} {disc}", within[:, place], inside)
            return Trait(f"near {_position(north, east)}", sentence, effect, self.name)

        return Contrast(within, word, least_effect=0.25, most_traits=1)

    def profile(self, values: np.ndarray, members: Members) -> Profile:
        x, y, z = means(self.encode(values), members).T
        degrees = np.degrees([np.arctan2(z, np.hypot(x, y)), np.arctan2(y, x)])
        return dict(zip(self.names, degrees, strict=True))


def _by_rest_of_heading(names: list[str], coordinate: re.Pattern[str]) -> dict[str, str]:
    parts = {name: coordinate.subn("", " ".join(words_of(name)), 1) for name in names}
    return {rest: name for name, (rest, found) in parts.items() if found}


def _off_the_globe(degrees: np.ndarray) -> np.ndarray:
    return (degrees < _LOWEST) | (degrees > _HIGHEST)


def _position(north: float, east: float) -> str:
    east = (east + 180) % 360 - 180
    latitude = f"{abs(north):.3f}°{'S' if north < 0 else 'N'}"
    return f"{latitude} {abs(east):.3f}°{'W' if east < 0 else 'E'}"
