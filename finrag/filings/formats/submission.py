"""EDGAR's full submissions: a header, the main document, and attachments of which few are worth reading."""

import re
from collections.abc import Iterator
from dataclasses import replace

from finrag.errors import InputError
from finrag.filings.formats.content import read_document
from finrag.filings.layout import Grid, Layout
from finrag.filings.model import Paragraph

_START = re.compile(r"(?m)^<(?:SEC-DOCUMENT|IMS-DOCUMENT|SEC-HEADER|SUBMISSION|DOCUMENT)>")
_DOCUMENT = re.compile(r"<DOCUMENT>\s*<TYPE>(?P<type>[^\n<]*)(?s:.{0,2000}?)<TEXT>")
_WANTED_EXHIBIT = re.compile(r"EX-(?:99|13)\b.*")
_WANTED_OF_A_10_K_OR_Q = re.compile(r"EX-(?:99(?:\.0?1)?|13\b.*)")
"""Their later EX-99s may be an investee's accounts, which would be taken for the filer's."""
_UUENCODED = re.compile(r"\s*(?:<PDF>\s*)?begin \d{3} ")
_XBRL_WRAPPER = re.compile(r"\A\s*<XBRL>\s*")
_HEADER_FACTS = {
    "EntityRegistrantName": "COMPANY CONFORMED NAME",
    "EntityCentralIndexKey": "CENTRAL INDEX KEY",
    "DocumentType": "CONFORMED SUBMISSION TYPE",
    "DocumentPeriodEndDate": "CONFORMED PERIOD OF REPORT",
    "CurrentFiscalYearEndDate": "FISCAL YEAR END",
    "EntityInformationFormerLegalOrRegisteredName": "FORMER CONFORMED NAME",
}


def is_submission(text: str) -> bool:
    return bool(_START.search(text, 0, 2000))


def read_submission(text: str, name: str) -> Layout:
    """The main document, then the exhibits that hold its figures (EX-13 and EX-99), paged as one."""
    blocks: list[Paragraph | Grid] = []
    facts: dict[str, str] = {}
    warnings: list[str] = []
    pages = 0
    for kind, body in _wanted_documents(text, name):
        part = read_document(body, name)
        if blocks:
            blocks.append(Paragraph(pages, f"Exhibit {kind.removeprefix('EX-')}", heading=True))
        blocks += [replace(block, page_index=block.page_index + pages) for block in part.blocks]
        facts = {**part.facts, **facts}
        warnings += part.warnings
        pages += part.pages
    return Layout(tuple(blocks), pages, _header_facts(text.partition("<DOCUMENT>")[0]) | facts, tuple(warnings))


def _wanted_documents(text: str, name: str) -> Iterator[tuple[str, str]]:
    documents = list(_DOCUMENT.finditer(text))
    if not documents or "</TEXT>" not in text[documents[-1].end() :]:
        raise InputError(f"{name} is truncated: the submission stops inside a document. Download it again.")
    wanted = _WANTED_OF_A_10_K_OR_Q if documents[0]["type"].strip().startswith("10-") else _WANTED_EXHIBIT
    for document in documents:
        kind = document["type"].strip()
        if document is documents[0] or wanted.fullmatch(kind):
            body = text[document.end() : text.find("</TEXT>", document.end())]
            if not _UUENCODED.match(body):
                yield kind, _XBRL_WRAPPER.sub("", body).rstrip().removesuffix("</XBRL>")


def _header_facts(header: str) -> dict[str, str]:
    """The header's fields, under the names that XBRL gives them."""
    found = {fact: re.search(rf"{field}:[ \t]*(\S.*)", header) for fact, field in _HEADER_FACTS.items()}
    return {fact: match[1].strip() for fact, match in found.items() if match}
