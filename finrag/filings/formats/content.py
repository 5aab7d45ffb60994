"""What a file that is not a PDF holds: HTML, Markdown, plain text, or nothing that finrag reads."""

import email
import re
import unicodedata

from finrag.errors import InputError
from finrag.files.text import to_text
from finrag.filings.formats.markdown_html import html_of
from finrag.filings.formats.plain import read_plain_text
from finrag.filings.html import read_html
from finrag.filings.layout import Layout

_ASIAN_ENCODINGS = ("cp932", "gb18030", "big5", "cp949")
"""The English pages of Japanese, Chinese and Korean issuers may be in these."""
_SAMPLE = 8192
_WEB_ARCHIVE = re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*){0,20}?content-type: *multipart/")
_HTML = re.compile(r"(?i)<(?:!doctype\s+html|html|head|body|div|p|font|span|h[1-6]|tr)[\s>]")
_PAGE_START = re.compile(r"(?i)<(?:!doctype\s+html|html)[\s>]")
_PAGE_END = re.compile(r"(?i)</(?:html|body)\s*>")
_CLOSED_BLOCK = re.compile(r"(?i)</(?:p|div|table|pre|ul|ol|h[1-6])>\s*\Z")
_DATA = re.compile(r"""\s*(?:(?P<XML><\?xml|<xbrl)|(?P<RTF>\{\\rtf)|(?P<JSON>\[?\s*\{\s*"))""")
_MARKDOWN = re.compile(r"(?m)^(?:#{1,6} +[^\s#]| {0,3}\|? *:?-{2,}:? *\|[-|: ]*$|\|(?: *:?-+:? *\|)+ *$)")


def text_of(data: bytes, name: str) -> str:
    """Decode a file, with `\\n` for every kind of line end."""
    page = _page_in(data, name) if _WEB_ARCHIVE.match(data) else data
    text = unicodedata.normalize("NFC", to_text(page, name, _ASIAN_ENCODINGS))
    if not text.strip():
        raise InputError(f"{name} is empty.")
    return text.replace("\x00", "")


def read_document(text: str, name: str) -> Layout:
    """Read one document, which is a whole file or a part of a submission."""
    if text.lstrip().startswith("<") and _HTML.search(text):
        _check_complete(text, name)
        return _read_markup(text, name)
    if data := _DATA.match(text):
        raise InputError(f"{name} holds {data.lastgroup} data, not a filing; use the filing's HTML or PDF.")
    if _MARKDOWN.search(text):
        return _read_markup(html_of(text), name)
    return _read_markup(text, name) if _PAGE_START.search(text) else read_plain_text(text)


def _read_markup(html: str, name: str) -> Layout:
    try:
        return read_html(html, read_pre=read_plain_text)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error


def _page_in(archive: bytes, name: str) -> bytes:
    """The largest page of what a browser or Word saves as one file, since a viewer puts the filing in a frame."""
    parts = email.message_from_bytes(archive).walk()
    pages = [part.get_payload(decode=True) for part in parts if "html" in part.get_content_subtype()]
    if page := max((page for page in pages if isinstance(page, bytes)), key=len, default=None):
        return page
    raise InputError(f"{name} is a web archive with no page in it. Save the page again, as HTML.")


def _check_complete(html: str, name: str) -> None:
    """A page may omit its end tags, but one that also stops inside a paragraph or table was cut short."""
    if _PAGE_START.search(html, 0, _SAMPLE) and not _PAGE_END.search(html) and not _CLOSED_BLOCK.search(html[-200:]):
        raise InputError(f"{name} is truncated: the HTML stops before its end. Download it again.")
