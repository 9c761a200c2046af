"""The scenarios. Their names are public, so one may be added but not renamed."""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rpsls.conformance import edits, networks
from rpsls.conformance.opponent import Script, ScriptedOpponent, Seating
from rpsls.conformance.proxy import Json


class Ending(NamedTuple):
    outcome: str | None
    """None where a slow machine could change it. The client must still report the true one."""
    reason: str


_WIN = Ending("a", "score")


def _playing(*moves: str, then: Script | None = None) -> Script:
    def script(opponent: ScriptedOpponent) -> None:
        for move in moves:
            opponent.play(move)
        if then:
            opponent.await_commitment()
            then(opponent)

    return script


@dataclass(frozen=True)
class Scenario:
    """By default the client creates a match of one round, in which its Spock beats Rock."""

    name: str
    about: str
    ending: Ending | None = _WIN
    """None if the client must report that it was cheated."""
    seating: Seating = "create"
    terms: Json = field(default_factory=lambda: {"best_of": 1, "turn_seconds": 120})
    moves: tuple[str, ...] = ("Spock",)
    script: Script | None = field(default=_playing("Rock"))
    network: type[networks.Network] = networks.Network
    edit: edits.Edit | None = None
    runs: int = 1
    needs_hashing: bool = False
    """Whether it is skipped for a client that plays in one call, which has no commitment to keep."""
    optional: bool = False
    """Whether it runs only when asked for, since a client need not play every kind of game."""


def _lie(name: str, about: str, edit: edits.Edit, *, needs_hashing: bool = False) -> Scenario:
    return Scenario(name, about, ending=None, edit=edit, needs_hashing=needs_hashing)


_BEST_OF_3 = {"best_of": 3, "turn_seconds": 120}
_HURRIED = {"best_of": 3, "turn_seconds": 5}
_TWO_MOVES = ("Spock", "Paper")
_QUOTED = 'The "🖖" \\ <salute>'
_UNUSUAL_RULES = {
    "moves": [{"name": "Straße", "aliases": ["Road"]}, "__proto__", "Time:Warp", "Café", _QUOTED],
    "rules": [
        {"winner": "Straße", "loser": "__proto__", "verb": "überholt"},
        {"winner": "Time:Warp", "loser": _QUOTED},
        {"winner": _QUOTED, "loser": "Café"},
        {"winner": "Café", "loser": "Straße"},
    ],
    "unlisted": "tie",
}
_UNUSUAL = {"best_of": 3, "turn_seconds": 120, "rule_set": _UNUSUAL_RULES}

_ENDINGS = [
    Scenario(
        "win",
        "The client creates a match, and wins it after a draw and a lost round.",
        terms=_BEST_OF_3,
        moves=("Rock", "Lizard", "Spock", "Paper"),
        script=_playing("Rock", "Rock", "Rock", "Rock"),
    ),
    Scenario("loss", "The client joins a match in seat b, and loses it.", seating="join", script=_playing("Paper")),
    Scenario(
        "round-limit",
        "Draws use up `max_rounds`.",
        Ending("draw", "round-limit"),
        terms={"best_of": 1, "max_rounds": 2, "turn_seconds": 120},
        moves=_TWO_MOVES,
        script=_playing(*_TWO_MOVES),
    ),
    Scenario(
        "fixed-rounds",
        "A match of three `rounds` goes on after the client has won two.",
        Ending("a", "round-limit"),
        terms={"rounds": 3, "turn_seconds": 120},
        moves=("Spock", "Paper", "Lizard"),
        script=_playing("Rock", "Rock", "Rock"),
    ),
    Scenario(
        "opponent-resigns",
        "The opponent resigns while the client waits in round 2.",
        Ending("a", "resigned"),
        terms=_BEST_OF_3,
        moves=_TWO_MOVES,
        script=_playing("Paper", then=ScriptedOpponent.resign),
    ),
    Scenario("client-resigns", "The client's moves run out.", Ending("b", "resigned"), terms=_BEST_OF_3),
    Scenario(
        "no-commitment",
        "The opponent lets round 2's time run out.",
        Ending(None, "timeout"),
        terms=_HURRIED,
        moves=_TWO_MOVES,
    ),
    Scenario(
        "no-reveal",
        "The opponent commits and never reveals.",
        Ending(None, "timeout"),
        terms=_HURRIED,
        script=lambda opponent: opponent.commit("Rock"),
    ),
    Scenario("expired", "Nobody joins.", Ending("void", "expired"), terms={"start_seconds": 2}, script=None),
    Scenario(
        "cancelled",
        "The opponent joins, and resigns before committing.",
        Ending("void", "cancelled"),
        script=_playing(then=ScriptedOpponent.resign),
    ),
    Scenario(
        "walkover",
        "In a host's match, the opponent resigns before committing.",
        Ending("a", "walkover"),
        seating="token",
        script=_playing(then=ScriptedOpponent.resign),
    ),
    Scenario(
        "aborted",
        "The host aborts its match in round 2.",
        Ending("void", "aborted"),
        seating="token",
        terms=_BEST_OF_3,
        moves=_TWO_MOVES,
        script=_playing("Rock", then=ScriptedOpponent.abort),
    ),
]

_MOVES = [
    Scenario(
        "unusual-names",
        "Moves have accents, quotes, a colon, an emoji and the name `__proto__`.",
        terms=_UNUSUAL,
        moves=("Straße", _QUOTED, "Time:Warp"),
        script=_playing("__proto__", "Time:Warp", _QUOTED),
    ),
    Scenario(
        "unusual-spellings",
        "The opponent hashes an alias in another case, and a name with spaces and a combining accent.",
        terms=_UNUSUAL,
        moves=("Café", _QUOTED),
        script=_playing("ROAD", " cafe\u0301 "),
    ),
    Scenario(
        "case-folding",
        "The opponent hashes `STRASSE` for `Straße`, which lower case alone does not match.",
        terms=_UNUSUAL | {"best_of": 1},
        moves=("Café",),
        script=_playing("STRASSE"),
    ),
    Scenario(
        "one-call-opponent",
        "The opponent plays in one call, so it has revealed as soon as both have committed.",
        script=lambda opponent: opponent.play_held("Rock"),
    ),
    Scenario(
        "fresh-salts",
        "The command is run twice, and must not repeat a salt or a key.",
        terms=_BEST_OF_3,
        moves=_TWO_MOVES,
        script=_playing("Rock", "Rock"),
        runs=2,
    ),
]

_FAULTS = [
    Scenario(
        "lost-replies", "The first reply from each path is lost, from the create on.", network=networks.LosingReplies
    ),
    Scenario(
        "lost-join",
        "The reply to the client's join is lost.",
        Ending("b", "score"),
        seating="join",
        network=networks.LosingReplies,
    ),
    Scenario("early-replies", "A write's reply comes before the opponent has acted.", network=networks.Impatient),
    Scenario("unavailable", "Each write first gets a 503 in HTML, with `Retry-After`.", network=networks.Unavailable),
    Scenario("rate-limited", "Each write first gets a 429, with `Retry-After`.", network=networks.RateLimited),
    Scenario("restart", "The server and its Redis restart in mid-round.", network=networks.Restarting),
    Scenario("new-fields", "Replies have fields that the client does not know.", edit=edits.new_fields),
    Scenario(
        "new-reason",
        "The match ends for a reason that the client does not know.",
        Ending("a", "abandoned"),
        terms=_BEST_OF_3,
        moves=_TWO_MOVES,
        script=_playing("Rock", then=ScriptedOpponent.resign),
        edit=edits.new_reason,
    ),
]

_LIES = [
    _lie("false-salt", "The opponent's salt does not open its commitment.", edits.false_salt),
    _lie("false-move", "The opponent's `move` is not the one that `move_as_sent` names.", edits.false_move),
    _lie("false-outcome", "A round goes to the seat that lost it.", edits.false_outcome),
    _lie("false-score", "The opponent has a point that it did not win.", edits.false_score),
    _lie("false-result", "The match goes to the seat that lost it.", edits.false_result),
    _lie("false-rules", "The rules do not hash to the match's `rule_set_id`.", edits.false_rules),
    _lie("false-terms", "The match has other terms than the client asked for.", edits.false_terms),
    Scenario(
        "changed-terms",
        "The terms of a match that the client joined change after round 1.",
        None,
        seating="join",
        edit=edits.changed_terms,
    ),
    _lie(
        "swapped-move",
        "The finished round has another move of the opponent's, with a commitment to fit it.",
        edits.swapped_move,
        needs_hashing=True,
    ),
    Scenario(
        "changed-commitment",
        "After the client's reveal, the round is still open and the opponent's commitment has changed.",
        None,
        network=networks.ChangingCommitment,
        needs_hashing=True,
    ),
]

_WEIGHTED = {
    "turn_seconds": 120,
    "rule_set": {
        "rules": [
            {"winner": "Jab", "loser": "Grab", "weight": 0.1},
            {"winner": "Grab", "loser": "Guard", "weight": 0.7},
            {"winner": "Guard", "loser": "Jab", "weight": 0.2},
        ]
    },
}
_TWO_SIDED = {
    "turn_seconds": 120,
    "first_to": 2,
    "rule_set": {
        "sides": [{"name": "Server", "moves": ["Wide", "Body"]}, {"name": "Returner", "moves": ["Lean", "Stay"]}],
        "payoffs": [[-1, 3], [2, 0]],
    },
}
_ONE_JAB: dict[str, Any] = {"terms": _WEIGHTED | {"rounds": 1}, "moves": ("Jab",), "script": _playing("Grab")}
_TWO_SERVES: dict[str, Any] = {"terms": _TWO_SIDED, "moves": ("Wide", "Lean"), "script": _playing("Stay", "Body")}

_WEIGHTS_AND_SIDES = [
    Scenario(
        "race",
        "The client wins fewer rounds, and reaches a `first_to` of 0.8 with wins of 0.1 and 0.7.",
        terms=_WEIGHTED | {"first_to": 0.8},
        moves=("Jab", "Jab", "Jab", "Jab", "Grab"),
        script=_playing("Grab", "Guard", "Guard", "Guard", "Guard"),
    ),
    Scenario(
        "weighted-rounds",
        "The client wins one of three `rounds`, and has the higher total.",
        Ending("a", "round-limit"),
        terms=_WEIGHTED | {"rounds": 3},
        moves=("Jab", "Grab", "Jab"),
        script=_playing("Guard", "Guard", "Guard"),
    ),
    Scenario(
        "two-sides",
        "The client reaches `first_to` in round 1, and wins once the opponent has had the first side too.",
        **_TWO_SERVES,
    ),
    Scenario(
        "fixed-sides",
        "The client joins in seat b, and keeps the second side.",
        Ending("b", "score"),
        seating="join",
        terms=_TWO_SIDED | {"sides": "fixed"},
        moves=("Lean", "Lean"),
        script=_playing("Wide", "Wide"),
    ),
    Scenario("false-weight", "A round is worth more than the rules say.", None, edit=edits.false_weight, **_ONE_JAB),
    Scenario("false-total", "The opponent has a total that it did not win.", None, edit=edits.false_total, **_ONE_JAB),
    Scenario("false-side", "The seats are shown with each other's sides.", None, edit=edits.false_side, **_TWO_SERVES),
]

SCENARIOS = {scenario.name: scenario for scenario in (*_ENDINGS, *_MOVES, *_FAULTS, *_LIES)}
SCENARIOS |= {scenario.name: replace(scenario, optional=True) for scenario in _WEIGHTS_AND_SIDES}
