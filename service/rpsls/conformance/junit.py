"""A run's marks as JUnit XML, which CI services read."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rpsls.conformance.run import Mark

SUITE = "rpsls.conform"


def junit(marks: Sequence[Mark]) -> bytes:
    statuses = [mark.status for mark in marks]
    counts = {"tests": len(marks), "failures": statuses.count("fail"), "skipped": statuses.count("skip"), "errors": 0}
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", {"name": SUITE} | {name: str(count) for name, count in counts.items()})
    for mark in marks:
        case = SubElement(suite, "testcase", classname=SUITE, name=mark.scenario, time=f"{mark.seconds:.3f}")
        if mark.status != "pass":
            SubElement(case, "failure" if mark.status == "fail" else "skipped", message=_legal(mark.reason))
            SubElement(case, "system-out").text = _legal(mark.output.stdout)
            SubElement(case, "system-err").text = _legal(mark.output.stderr)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True))


def _legal(text: str) -> str:
    """XML cannot hold these characters, even escaped."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", text)
