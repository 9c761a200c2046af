"""Commands to test, and a run of one."""

import sys
from pathlib import Path

from rpsls.conformance.run import conform
from rpsls.conformance.scenarios import SCENARIOS

PLAIN = [sys.executable, "-S", str(Path(__file__).with_name("plain_client.py"))]


def marks(service, command, names=SCENARIOS, seconds=120):
    return list(conform(command, [SCENARIOS[name] for name in names], service, seconds, jobs=6))


def unpassed(marks):
    return {mark.scenario: (mark.status, mark.reason) for mark in marks if mark.status != "pass"}
