"""Turning users' bytes into text."""

import codecs
import math
from contextlib import suppress

from charset_normalizer import from_bytes

_UNICODE = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be"]
# Those of Windows for Japanese, Chinese, Korean, Western and Cyrillic text. The first wins a tie.
_CODE_PAGES = ["cp932", "gb18030", "big5", "euc_kr", "cp1252", "cp1251", "latin_1"]
_ESCAPES = ("punycode", "utf-7", "unicode-escape", "raw-unicode-escape")  # They can give what is no character.
_CLOSE = 0.005  # Readings whose share of unlikely characters differs by less cannot be told apart.


class Text(str):
    """Decoded text."""

    warnings: tuple[str, ...] = ()


def decode_text(data: bytes, encoding: str | None = None) -> Text:
    """Without `encoding`, it is detected."""
    if encoding:
        return Text(data.decode(encoding, errors="replace").removeprefix("\ufeff"))
    # Names can be as odd as they like, so no reading is ruled out for looking messy, and UTF-8 wins where it is one.
    readings = from_bytes(data, cp_isolation=_UNICODE + _CODE_PAGES, threshold=math.inf, preemptive_behaviour=False)
    ranked = sorted(readings, key=lambda each: (_UNICODE + _CODE_PAGES).index(each.encoding))
    best = next((each for each in ranked if each.encoding in _UNICODE[:2] and "\0" not in str(each)[:2]), min(ranked))
    text = Text(best)
    if best.encoding in _CODE_PAGES and sum(each.chaos < best.chaos + _CLOSE for each in ranked) > 1:
        text.warnings = (
            f"The text is not Unicode, and fits several encodings. It was read as {best.encoding}. "
            "If names are garbled, give encoding, or save the file as UTF-8.",
        )
    return text


def check_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        if codecs.lookup(name).name not in _ESCAPES and b"\xff".decode(name, errors="replace"):
            return name
    raise ValueError("must be the name of a text encoding, such as utf-8, shift_jis, gbk or cp1252")
