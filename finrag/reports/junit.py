"""JUnit XML, which every CI service can show."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from xml.etree.ElementTree import Element, SubElement, indent, tostring

Outcome = Literal["failure", "error", "skipped"] | None
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class JUnitCase:
    """A case with no `outcome` passed."""

    name: str
    group: str
    seconds: float
    outcome: Outcome = None
    message: str = ""
    details: str = ""


def junit_xml(name: str, started: datetime, cases: Sequence[JUnitCase]) -> str:
    counts = Counter(case.outcome for case in cases)
    totals = {
        "name": name,
        "tests": str(len(cases)),
        "failures": str(counts["failure"]),
        "errors": str(counts["error"]),
        "skipped": str(counts["skipped"]),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, timestamp=f"{started:%Y-%m-%dT%H:%M:%S}")
    for case in cases:
        test = SubElement(
            suite, "testcase", name=case.name, classname=f"{name}.{case.group}", time=f"{case.seconds:.3f}"
        )
        if case.outcome:
            SubElement(test, case.outcome, message=case.message).text = case.details
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + _NOT_XML.sub("\ufffd", tostring(root, "unicode")) + "\n"
