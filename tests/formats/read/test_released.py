"""A file that the last release read rightly gives the same rules and findings."""

import json
import subprocess
from unittest.mock import ANY

import msgspec
import pytest

from tests.formats.read.files import CLASSIC, EVERY, reading
from tests.releases import installed

READ_ALL = """
import json, sys, msgspec, rpsls

def report(text):
    try:
        return msgspec.to_builtins(rpsls.check(text.encode()).report)
    except rpsls.Problem:
        return None

print(json.dumps({name: report(text) for name, text in json.load(sys.stdin).items()}))
"""


def is_classic(report):
    """Where it read a file wrongly, it had other moves, or took a bullet into a verb."""
    rules = [rule for rule in report["rule_set"]["rules"] if rule["verb"][0].isalpha()]
    return {f"{rule['winner']}>{rule['loser']}".lower() for rule in rules} == CLASSIC


@pytest.mark.slow
def test_files_are_read_as_they_were():
    run = subprocess.run([*installed().python, "-c", READ_ALL], input=json.dumps(EVERY).encode(), capture_output=True)
    assert run.returncode == 0, run.stderr
    reports = {name: old for name, old in json.loads(run.stdout).items() if old and old["balanced"] and is_classic(old)}
    assert len(reports) > 80
    for name, old in reports.items():
        review = reading(EVERY[name]).review
        new = json.loads(msgspec.json.encode([review.rule_set, review.findings]))
        assert new == [old["rule_set"] | {"out_of": ANY, "sides": None, "payoffs": None}, old["findings"]], name
