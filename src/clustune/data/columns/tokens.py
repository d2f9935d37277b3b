"""Cut text of any script into words, or into pairs of characters where spaces do not part them."""

import re
import unicodedata
from functools import cache

_HAN_AND_KANA = "\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\U00020000-\U000323af"
_THAI_AND_NEIGHBOURS = "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3"  # Lao, Burmese, Khmer
_HANGUL = "\uac00-\ud7a3"  # Korean has spaces, but joins its particles to the word before.
_PAIRED_RUN = re.compile(f"([{_HAN_AND_KANA}{_THAI_AND_NEIGHBOURS}{_HANGUL}]+)")
_CHARACTERS_IN_A_WORD = {_HAN_AND_KANA: 2, _THAI_AND_NEIGHBOURS: 5}
# Writers may leave these out: Hebrew and Arabic vowels, Arabic's stretching, joiners, selectors.
_OPTIONAL = re.compile("[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u200c\u200d\ufe0f]")
_PLAIN_WORD = re.compile(r"\w\w+")
_PAST_THE_LAST_SCRIPT_WITH_MARKS = 0x1F000


def plain_tokens(text: str) -> list[str]:
    """Runs of letters and digits, as scikit-learn takes them."""
    return _PLAIN_WORD.findall(text.lower())


def tokens(text: str) -> list[str]:
    if text.isascii():
        return plain_tokens(text)
    text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text).lower())
    found: list[str] = []
    for place, part in enumerate(_PAIRED_RUN.split(text)):
        is_paired = place % 2
        found += _pairs(part) if is_paired else _word().findall(part)
    return found


def count_words(text: str) -> float:
    """An estimate, in scripts that have no spaces."""
    unspaced = 0.0
    for script, characters in _CHARACTERS_IN_A_WORD.items():
        text, count = re.subn(f"[{script}]", " ", text)
        unspaced += count / characters
    return unspaced + len(text.split())


def _pairs(run: str) -> list[str]:
    characters = _character().findall(run)
    return [characters[at] + characters[at + 1] for at in range(len(characters) - 1)] or characters


@cache
def _marks() -> str:
    """Combining marks, such as Hindi's vowel signs, which `\\w` does not match."""
    characters = map(chr, range(_PAST_THE_LAST_SCRIPT_WITH_MARKS))
    return "".join(c for c in characters if unicodedata.category(c).startswith("M"))


@cache
def _word() -> re.Pattern[str]:
    return re.compile(rf"\w[\w{_marks()}]+")


@cache
def _character() -> re.Pattern[str]:
    return re.compile(rf"\w[{_marks()}]*")
