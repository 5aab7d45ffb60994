"""From what fonts call their glyphs to the text that a reader sees."""

import re

_REPLACEMENTS = str.maketrans(
    {
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
        "ﬅ": "st",
        "ﬆ": "st",
        "\u2010": "-",
        "\u2011": "-",
        "\ufffe": "-",  # PDFium's mark for a hyphen at the end of a line.
        "\u200b": "",
        "\ufeff": "",
        # Symbol and Wingdings, which fonts map into the private use area.
        **dict.fromkeys("\uf0b7\uf0a7\uf0d8\uf06e\uf06c\uf09f\uf0fc\uf076", "•"),
        **dict.fromkeys("\uf0fe\uf0fd\uf078", "☒"),
        **dict.fromkeys("\uf0a8\uf06f\uf071", "☐"),
        "\uf020": " ",
        "\uf02d": "-",
    }
)
_UNREADABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd\uffff]")
_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalpha())
_FEWEST_VOWELS = 0.18
"""As a share of a page's letters. English has twice as many."""
_INNER_SOFT_HYPHEN = re.compile(r"(?<=[a-z])\xad(?=[a-z])")


def readable(text: str) -> str:
    """Plain letters for ligatures, single spaces, and nothing for glyphs that have no meaning."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text
    text = _UNREADABLE.sub("", text.translate(_REPLACEMENTS))
    # Some writers draw every hyphen and minus sign as a soft hyphen.
    return " ".join(_INNER_SOFT_HYPHEN.sub("", text).replace("\xad", "-").split())


def is_garbled(text: str) -> bool:
    """Whether a page's fonts fail to say which letters their glyphs are, or name the wrong ones."""
    if len(_UNREADABLE.findall(text)) > max(20, 0.1 * len(text)):
        return True
    letters = text.encode("ascii", "ignore").translate(None, _NOT_LETTERS)
    vowels = len(letters) - len(letters.translate(None, b"aeiouAEIOU"))
    return len(letters) > max(300, len(text) / 3) and vowels < _FEWEST_VOWELS * len(letters)
