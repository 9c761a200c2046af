"""A short soak on each topology, and a planted bug for each rule, to show that the rule can fail."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
import uvloop

from tests.sizes import size
from tests.soak import planted
from tests.soak.deployment import FAULTS, TOPOLOGIES
from tests.soak.network import Loopback
from tests.soak.run import Plan, soak

pytestmark = pytest.mark.slow

HERE = Path(__file__).parent
RATE = str(size(2, thorough=4))


@pytest.mark.parametrize("kind", TOPOLOGIES)
def test_no_rule_is_broken(kind, tmp_path):
    command = [sys.executable, "-m", "tests.soak", "--topology", kind, "--rate", RATE, "--folder", tmp_path]
    run = subprocess.run(command, cwd=HERE.parents[1], capture_output=True, text=True, timeout=900)
    assert run.returncode == 0, run.stdout + run.stderr
    report = json.loads(run.stdout)
    # The faults did strike, deadlines did pass, and no reply was of an unexpected kind.
    assert {"200", "201", "404", "409", "503", "none"} == report["replies"].keys()
    assert {"plays: score", "resigns: resigned", "walks away: timeout"} <= report["results"].keys()
    assert report["matches"].keys() == {"invite", "quick match", "hosted", "abandoned", "hosted pool"}
    assert {"taken", "store-full"} <= report["replies to the greedy client"].keys()
    assert report["endings sent to webhooks"]
    if left_out := report["left out"]:
        pytest.skip("The soak passed without " + "; ".join(f"{what} ({why})" for what, why in left_out.items()))
    assert report["faults"].keys() == {
        name for name, (_, needs) in FAULTS.items() if kind != "standalone" or "replicas" not in needs
    }


@pytest.mark.parametrize(
    ("bug", "rule", "changes"),
    [
        ("write_without_comparing", "write lost", {"servers": 2}),
        ("resign_after_the_end", "result changed", {}),
        ("show_the_first_reveal", "seen early", {}),
        ("show_the_first_commitment", "seen early", {}),
        ("give_no_time_back", "lost on time", {"faults": ["freeze_a_primary_for_a_whole_turn"], "calm_seconds": 4}),
        ("record_every_round_as_a_draw", "transcript rejected", {}),
        ("announce_an_ending_twice", "ending repeated", {}),
        ("announce_nothing", "ending missed", {"feed_seconds": 5}),
        ("count_each_round_twice", "statistics wrong", {"matches": 1, "rate": 2}),
        ("post_no_webhook", "webhook missed", {"matches": 15, "feed_seconds": 5}),
        ("take_each_tap_for_a_new_player", "paired twice", {}),
        ("show_any_host_any_match", "host saw another's", {}),
        ("share_no_memory", "honest client refused", {"greedy": True, "maxmemory": 5 << 20, "rate": 3}),
        ("log_each_token", "secret logged", {"matches": 1}),
        ("crash_on_a_transcript", "match stuck", {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_bug_breaks_its_rule(tmp_path, bug, rule, changes):
    plan = {"matches": 3000, "rate": 10, "faults": [], "until": rule, "servers": 1, "greedy": False} | changes
    report = uvloop.run(soak(Plan(**plan, bug=getattr(planted, bug)), tmp_path, Loopback()))
    assert rule in report["broken"]
    assert ("server error" in report["broken"]) == bug.startswith("crash")
