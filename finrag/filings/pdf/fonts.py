"""Whether a font is bold: by its name or, where a printer driver gave it a number instead, by its own file."""

import re
import struct
from functools import lru_cache

_BOLD_NAME = re.compile(r"bold|black|heavy|demi|semib|[-,.](?:bd|sb|b)(?:it|cn|i)?$|medium", re.IGNORECASE)
_NUMBERED = re.compile(r"(?:\w+\+)?(?:F|T|TT|Font)\d+")
_TRUETYPE_MARKS = (b"\0\1\0\0", b"true", b"OTTO")
_STYLE_OFFSET = 44
"""Of macStyle in the `head` table. Its lowest bit says bold."""


@lru_cache(maxsize=256)
def has_bold_name(name: str) -> bool:
    return bool(_BOLD_NAME.search(name))


def is_numbered(name: str) -> bool:
    """As is CIDFont+F2, from Microsoft Print to PDF."""
    return _NUMBERED.fullmatch(name) is not None


def is_bold_file(font: bytes) -> bool:
    if not font.startswith(_TRUETYPE_MARKS):
        return False
    try:
        (count,) = struct.unpack_from(">H", font, 4)
        tables = dict(struct.iter_unpack(">4s4xI4x", font[12 : 12 + 16 * count]))
        return bool(struct.unpack_from(">H", font, tables[b"head"] + _STYLE_OFFSET)[0] & 1)
    except (struct.error, KeyError):
        return False
