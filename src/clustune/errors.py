"""What users are told: errors and notes, each a cause and its remedies.

A remedy that takes an option is held as a `Setting`, which each `Caller` words for its own user.
"""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from enum import IntEnum
from typing import Any


@dataclass(frozen=True)
class Setting:
    """Give a key of a study's dataset this value. With no value, take the key away."""

    key: str
    value: Any = None
    purpose: str = ""  # such as "if it is an item"


Remedy = str | Setting


class Caller:
    """One who writes a study in YAML. Other callers word settings in their own way."""

    def advise(self, setting: Setting) -> str | None:
        """None if this caller has no such option."""
        if setting.value is None:
            return f"remove {setting.key}"
        plain = isinstance(setting.value, str) and setting.value.isalnum()
        written = setting.value if plain else json.dumps(setting.value, ensure_ascii=False)
        return f"set {setting.key}: {written}"

    def word(self, cause: str, remedies: Iterable[Remedy]) -> str:
        ways = []
        for remedy in remedies:
            if isinstance(remedy, str):
                ways.append(remedy)
            elif advice := self.advise(remedy):
                ways.append(f"{advice} {remedy.purpose}".rstrip())
        if len(ways) > 1:
            ways[-1] = f"or {ways[-1]}"
        return f"{cause}; {', '.join(ways)}" if ways else cause


STUDY = Caller()


class InputError(ValueError):
    """A problem that the user can fix. The message names the cause and the fix.

    >>> import clustune
    >>> clustune.expected_max([0.1, 0.4], 3)
    Traceback (most recent call last):
    clustune.errors.InputError: t must be a whole number from 1 to 2, the number of scores
    """

    caller = STUDY

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause)
        self.cause = cause
        self.remedies = remedies

    def __str__(self) -> str:
        return self.caller.word(self.cause, self.remedies)


@contextmanager
def spoken_to(caller: Caller) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.caller = caller
        raise


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"clustune: {describe(error)}")


@contextmanager
def blame(name: str) -> Iterator[None]:
    """Start the message of any input error with the name of its file or dataset."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error.cause}", *error.remedies) from error.__cause__


class Rank(IntEnum):
    """Notes are given in this order."""

    CHANGES = 0  # what was left out, or taken for something else than it seems
    USUAL = 1
    ROUTINE = 2  # what anyone would expect


@dataclass(frozen=True)
class Remark:
    """A note with remedies, or one that is said once of all the columns that stand for its {}."""

    text: str
    columns: Iterable[str] = ()
    remedies: tuple[Remedy, ...] = ()
    rank: Rank = Rank.USUAL


@dataclass(frozen=True)
class LeftOut(Remark):
    """Says that its columns are not clustered on. Its text is "left out {} " and the reason."""

    rank: Rank = Rank.CHANGES

    @property
    def reason(self) -> str:
        return self.text.partition("{}")[2].strip(", ")


Note = str | Remark


def worded(notes: Iterable[Note], caller: Caller) -> list[str]:
    remarks = [Remark(note) if isinstance(note, str) else note for note in notes]
    remarks.sort(key=lambda remark: remark.rank)
    lines = []
    for text, remark in {remark.text: remark for remark in remarks}.items():
        columns = [name for other in remarks if other.text == text for name in other.columns]
        cause = text.replace("{}", listed(columns, 6), 1) if columns else text
        lines.append(caller.word(cause, remark.remedies))
    return lines


def suggest(word: object, valid: Iterable[str]) -> str:
    """Point to the valid name nearest to `word`, or list some if none is near."""
    by_folded = {name.casefold(): name for name in valid}
    if nearest := get_close_matches(str(word).casefold(), by_folded, n=1, cutoff=0.5):
        return f"did you mean {by_folded[nearest[0]]!r}?"
    return f"choose from {listed(by_folded.values())}"


def listed(names: Iterable[object], most: int = 12) -> str:
    quoted = [repr(str(name)) for name in names]
    rest = f" and {len(quoted) - most} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + rest


def describe(error: BaseException) -> str:
    """An exception on one line."""
    text = " ".join(str(error).split())[:500]
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}"
