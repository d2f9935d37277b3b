"""A method's command: its words, their placeholders, and the files that it names."""

import json
import re
import shlex
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

from clustune.core.plugins import module_file
from clustune.errors import InputError, suggest

_PLACEHOLDER = re.compile(r"\{\{(\w[\w.-]*)\}\}|\{([^\W\d][\w.-]*)\}")  # or one that is escaped
_SHELL_WORD = re.compile(r"\||\|\||&&?|;|\d?>.*|<.*")


def split_command(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError as error:
        raise InputError(f"command: {str(error).lower()}; check its quotes") from None


def check_command(command: str, space: Mapping[str, Any], fixed: Iterable[str]) -> None:
    """`space` and `fixed` hold the program's own parameters, and not those of its steps."""
    words, parameters = split_command(command), [*space, *fixed]
    lexer = shlex.shlex(command, posix=False)  # which keeps the quotes
    lexer.whitespace_split, lexer.commenters = True, ""
    for word in filter(_SHELL_WORD.fullmatch, lexer):
        raise InputError(f"command: no shell runs it, so {word!r} cannot work; put it in a script")
    used, valid = [n for word in words for n in _names(word)], ["data", "clusters", "seed"]
    for name in {"data", "clusters"} & {*parameters}:
        raise InputError(f"command: {{{name}}} stands for a file; give the parameter another name")
    for name in (name for name in used if name not in (*valid, *parameters)):
        hint = suggest(name, [*valid, *parameters])
        raise InputError(f"command: {{{name}}} is under neither space nor fixed; {hint}")
    for name in (name for name in ("data", "clusters", *parameters) if name not in used):
        raise InputError(f"command: it lacks {{{name}}}; add that as an argument")
    for name in (name for name in space if "when" in space[name] and f"{{{name}}}" in words):
        raise InputError(
            f"command: {name} is not always set, and its argument is then left out; "
            f"write it as one word with its option, as in --{name}={{{name}}}"
        )


def takes_seed(command: str) -> bool:
    return "seed" in _names(command)


def arguments(command: str, values: Mapping[str, Any]) -> list[str]:
    """A value never becomes several words. A word whose parameter has no value is left out."""

    def value(match: re.Match[str]) -> str:
        if match[1]:
            return f"{{{match[1]}}}"
        found = values[match[2]]
        return found if isinstance(found, str) else json.dumps(found)

    words = (word for word in split_command(command) if values.keys() >= {*_names(word)})
    return [_PLACEHOLDER.sub(value, word) for word in words]


def named_files(command: str, folder: Path) -> dict[str, Path]:
    """By the word that names it, the part after an option's `=`, or the module after `-m`."""
    words = [word for word in split_command(command) if not _names(word)]
    names = (name for word in words for name in (word, word.partition("=")[2]) if len(name) < 255)
    found = {name: folder / name for name in names if (folder / name).is_file()}
    for module in (word for option, word in pairwise(words) if option == "-m"):
        if path := module_file(f"{module}.__main__", folder) or module_file(module, folder):
            found[module] = path
    return found


def _names(word: str) -> list[str]:
    return [match[2] for match in _PLACEHOLDER.finditer(word) if match[2]]
