"""The text that HTML shows. An HTML parser would also take `a<b` and `List<String>` for tags."""

import html
import re

_INLINE = "a abbr b big cite code del em font i ins mark s small span strike strong sub sup tt u"
_BREAKING = (
    "article aside blockquote body br button caption center col colgroup dd div dl dt figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 head header hr html iframe img input label li link main "
    "meta nav ol option p pre section select table tbody td tfoot th thead title tr ul wbr"
)
_UNSEEN = "style|script|xml"
_OF_OFFICE = r"[a-z]:\w+"  # such as Outlook's <o:p>
_NAME = "|".join([*_INLINE.split(), *_BREAKING.split(), _UNSEEN, _OF_OFFICE])
_ATTRIBUTES = r'(?:"[^"<]*"|[^<>])*+'

# After a name of one letter, bare words are no attributes: a<b and c>d.
_TAG = re.compile(rf"</?({_NAME})(?:\s*/?|(?:(?<=\w\w)\s|\s+[\w:-]+\s*=){_ATTRIBUTES})>", re.I)
_HIDDEN = re.compile(
    rf"<!--.*?(?:-->|$)|<({_UNSEEN})\b[^<>]*>.*?(?:</\1>|$)|<(?:!doctype|\?xml)[^<>]*>", re.I | re.S
)
# A bare <div> amid words is no sign, as someone may be writing about that tag.
_SIGN_OF_HTML = re.compile(
    rf"</(?:{_NAME})>|<[bh]r\s*/?>|<(?:{_NAME})\s+[\w:-]+=[^<>]*>|^\s*<(?:p|div|html)>", re.I
)
_ENTITY = re.compile(r"&#?\w+;")  # Without its semicolon it may be part of an address: ?a=1&copy=2.
_CODE = re.compile(r"(```.*?```|`[^`\n]+`)", re.S)
_INLINE_NAMES = frozenset(_INLINE.split())


def without_markup(text: str) -> str:
    """Code between backticks stays, and so does whatever is no tag of HTML."""
    if "<" not in text and "&" not in text:
        return text
    if _is_html(text):
        return " ".join(_unescaped(_without_tags(text)).split())
    text = _unescaped(text)  # Feeds and exports escape whole pages.
    return without_markup(text) if _is_html(text) else text


def _is_html(text: str) -> bool:
    return bool(_SIGN_OF_HTML.search(_CODE.sub("code", text)))


def _without_tags(text: str) -> str:
    parts = _CODE.split(text)
    parts[::2] = [_TAG.sub(_gap, _HIDDEN.sub(" ", part)) for part in parts[::2]]
    return "".join(parts)


def _gap(tag: re.Match[str]) -> str:
    return "" if tag[1].lower() in _INLINE_NAMES else " "


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("\xa0", " ")
