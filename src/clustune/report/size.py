"""A figure in print: its size, how much fits into it, and what tells curves apart in grey."""

import math
import textwrap
from typing import NamedTuple

MARKERS = "os^DvPX*<>pd"
_POINTS_PER_INCH = 72
# In ems, with its labels. Two narrow panels side by side keep a column's figure on one page.
_PANEL, NARROWEST_PANEL = 14, 12


class Size(NamedTuple):
    """By default it fits, unscaled, across a page of A4 or letter with the usual margins."""

    width: float = 6.25  # inches
    font_size: float = 8  # points

    @property
    def em(self) -> float:
        """In inches."""
        return self.font_size / _POINTS_PER_INCH

    @property
    def ems(self) -> float:
        return self.width / self.em

    @property
    def small(self) -> float:
        """The font size of ticks, legends and notes."""
        return self.font_size - 1

    def grid(self, count: int, each: float = 1) -> tuple[int, int]:
        """How many go across and down, of so many things that are `each` panels wide."""
        panels = max(self.ems // _PANEL, min(self.ems // NARROWEST_PANEL, 2))
        down = math.ceil(count / max(panels // each, 1))
        return math.ceil(count / down), down


def ems(text: str) -> float:
    """Roughly how wide its longest line is. Measuring would take a renderer and its fonts."""
    return max(sum(map(_letter_ems, line)) for line in text.split("\n"))


def _letter_ems(letter: str) -> float:
    if letter in "mwMW%@" or letter > "\u2000":
        return 1
    return 0.38 if letter in "ijlftrI .,:;()/-" else 0.74 if letter.isupper() else 0.64


def wrapped(text: str, room: float) -> str:
    """In lines of at most `room` ems, broken at a space, a hyphen or a slash if there is one."""
    letters = len(text)
    while ems(lines := _filled(text, max(letters, 1))) > room and letters > 1:
        letters = min(letters - 1, int(room / _letter_ems("i")))
    return lines


def _filled(text: str, letters: int) -> str:
    # textwrap breaks at a space, but not at a slash.
    spaced = text.replace("/", "/ ")
    return textwrap.fill(spaced, letters + text.count("/")).replace("/ ", "/")


def line_count(text: str) -> int:
    return text.count("\n") + 1
