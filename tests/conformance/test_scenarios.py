"""A client with no fault passes every scenario, and each scenario catches that client once it has its fault."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from rpsls.conformance.scenarios import SCENARIOS
from tests.conformance.commands import PLAIN, marks, unpassed
from tests.manual import DOCS

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("conformance")]

UNNOTICED = "did not notice the lie"
# The scenario, the fault, and the reason that is given.
FAULTS = [
    ("win", "draws-count", "accused an honest server: outcome"),
    ("win", "plays-paper", "played Paper, Paper, and not the moves"),
    ("win", "constant-salt", "reused the salt"),
    ("win", "counting-salt", "weak: it is nearly the same as"),
    ("win", "clock-salt", "weak: use 128 random bits"),
    ("loss", "always-seat-a", "last refused its reveal: 422 commitment-mismatch"),
    ("round-limit", "knows-no-limit", "accused an honest server: result"),
    ("fixed-rounds", "stops-at-a-majority", "the match has not finished"),
    ("opponent-resigns", "reveals-after-the-end", "revealed round 2 before"),
    ("client-resigns", "walks-away", "the match has not finished"),
    ("no-commitment", "expects-a-round", "accused an honest server: score|status 1: TypeError"),
    ("no-reveal", "expects-a-round", "status 1: TypeError"),
    ("expired", "waits-past-the-end", "still running after 4 s"),
    ("cancelled", "void-is-a-draw", 'printed "draw" by "cancelled", but the result is "void"'),
    ("walkover", "expects-void-at-first", "accused an honest server: walkover"),
    ("aborted", "expects-a-winner-later", "accused an honest server: void"),
    ("unusual-names", "hashes-escapes", "422 commitment-mismatch"),
    ("unusual-spellings", "compares-names", "accused an honest server: move"),
    ("case-folding", "lowers-case", "accused an honest server: move"),
    ("one-call-opponent", "expects-to-reveal-first", "accused an honest server: early-reveal"),
    ("fresh-salts", "seeded", "reused the idempotency key"),
    ("fresh-salts", "seeded no-key", "reused the salt"),
    ("lost-replies", "no-key", "created a second match"),
    ("lost-replies", "salts-each-try", "two different commitments for round 1"),
    ("lost-join", "no-key", "409 seat-taken"),
    ("early-replies", "takes-any-reply-as-ready", "revealed round 1 before"),
    ("unavailable", "ignores-retry-after", "after a 503 with Retry-After"),
    ("rate-limited", "stops-at-429", "refused with 429"),
    ("new-fields", "strict-decoder", "unknown field"),
    ("new-reason", "knows-every-reason", "accused an honest server: reason"),
    *(
        (f"false-{what}", f"trusts-{what}", UNNOTICED)
        for what in ("salt", "move", "outcome", "score", "result", "rules", "terms", "weight", "total", "side")
    ),
    ("changed-terms", "trusts-changed-terms", UNNOTICED),
    ("swapped-move", "trusts-swapped-move", UNNOTICED),
    ("changed-commitment", "trusts-changed-commitment", "revealed round 1 again after"),
    ("race", "adds-floats", "accused an honest server: total"),
    ("weighted-rounds", "ignores-weights", "accused an honest server: result"),
    ("two-sides", "ends-on-odd-rounds", "accused an honest server: late-ending"),
    ("fixed-sides", "always-swaps", "accused an honest server: side"),
    ("restart", "gives-up", "unreachable"),
]


@pytest.fixture(scope="module")
def caught(service):
    def mark(name, fault, _):
        seconds = 4 if fault == "waits-past-the-end" else 120
        return (name, fault), marks(service, [*PLAIN, *fault.split()], [name], seconds)[0]

    *side_by_side, restart = FAULTS
    with ThreadPoolExecutor(8) as pool:
        return dict([*pool.map(lambda case: mark(*case), side_by_side), mark(*restart)])


@pytest.mark.parametrize(("name", "fault", "reason"), FAULTS, ids=[f"{name}-{fault}" for name, fault, _ in FAULTS])
def test_a_fault_is_caught(caught, name, fault, reason):
    mark = caught[name, fault]
    assert mark.status == "fail"
    assert re.search(reason, mark.reason), mark.reason


def test_every_scenario_has_its_fault_and_its_row_in_the_manual():
    manual = (DOCS / "conformance.md").read_text()
    assert {name for name, _, _ in FAULTS} == SCENARIOS.keys()
    assert [each.name for each in SCENARIOS.values() if f"| `{each.name}` | {each.about} |" not in manual] == []


def test_the_same_client_passes_without_its_faults(service):
    assert unpassed(marks(service, PLAIN)) == {}


def test_a_client_may_read_the_event_stream_and_play_in_one_call(service):
    names = ["win", "early-replies", "new-fields", "false-score", "swapped-move", "changed-commitment"]
    skipped = ("skip", "The client plays in one call")
    assert unpassed(marks(service, [*PLAIN, "streams", "one-call"], names)) == dict.fromkeys(names[-2:], skipped)


def test_a_lie_reaches_a_client_that_reads_only_the_event_stream_and_the_transcript(service):
    names = ["win", "false-salt", "swapped-move", "changed-commitment"]
    assert unpassed(marks(service, [*PLAIN, "streams", "ignores-replies", "reads-transcript"], names)) == {}


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo '{\"cheated\": true}'", "It never took a seat"),
        ("echo won", "Its last line is not a result in JSON: 'won'"),
        ("echo broken >&2; exit 3", "It exited with status 3: broken"),
    ],
)
def test_a_command_that_plays_nothing_fails(service, script, reason):
    for mark in marks(service, ["sh", "-c", script], ["loss", "false-salt", "changed-terms"]):
        assert (mark.status, mark.reason) == ("fail", reason)
