"""Lets schemathesis finish matches and tournaments. These hooks give it secrets, hash for it, and play against it."""

import os
from itertools import cycle

import httpx
import schemathesis

from tests.backends import PLAYERS, Backend
from tests.players import Player, ok

API = httpx.Client(base_url=os.environ["RPSLS"], timeout=60, trust_env=False)
HOST = Backend(API, "a-host-key-for-schemathesis")
# Random terms seldom make anything that can be won in a few steps.
BODIES = {
    "create_match": {},
    "create_hosted_match": {"rematch": True, **PLAYERS},
    "create_tournament": {"name": "Cup", "format": "knockout", "players": [{"player": "a"}, {"player": "b"}]},
    "enter_pool": {"best_of": 1},
}

# New matches take these in turn. Rock and paper are moves of every side.
_SIDES = [{"name": name, "moves": ["rock", "paper"]} for name in ("Attacker", "Defender")]
_TWO_SIDED = {"sides": _SIDES, "payoffs": [[0, -1], [2.5, 0]]}
SCORINGS = cycle(
    [
        {"best_of": 1},
        {"first_to": 0.5, "rule_set": {"rules": [{"winner": "paper", "loser": "rock", "weight": 0.5}]}},
        {"first_to": 1, "rule_set": _TWO_SIDED, "sides": "fixed"},
        {"rounds": 2, "rule_set": _TWO_SIDED},
    ]
)

creators, guests, invites, tournaments = {}, {}, {}, {}
succeeded = set()


@schemathesis.hook
def before_call(context, case, kwargs):
    name, path = case.operation.definition.raw["operationId"], case.path_parameters or {}
    case.headers.pop("Idempotency-Key", None)  # Random keys repeat.
    case.body = BODIES.get(name, case.body)
    if name in ("create_match", "create_hosted_match"):
        case.body = case.body | next(SCORINGS)
    if "id" not in path:
        return
    # Where no link has led here, the id is random, and a new match or tournament takes its place. So it does until
    # the operation has succeeded once, since the one that a link leads to may be past the phase for it.
    if "tournament" in name:
        if path["id"] not in tournaments or name not in succeeded:
            path["id"] = remember(ok(HOST.ask("POST", "/tournaments", BODIES["create_tournament"])))
        case.headers["Authorization"] = f"Bearer {tournaments[path['id']]['tokens']['a']}"
        if name == "join_tournament":
            case.body = {"invite": tournaments[path["id"]]["invite"]}
        return
    if path["id"] not in creators or name not in succeeded:
        terms = next(SCORINGS)
        opened = API.post("/v1/matches", json=terms) if name == "join_match" else HOST.create(rematch=True, **terms)
        path["id"] = remember(ok(opened))
    case.headers.update(creators[path["id"]].headers)
    prepare_match(name, case, creators[path["id"]])


def prepare_match(name, case, player):
    if name == "join_match":
        case.body = {"invite": invites.get(player.match["id"], "none")}
    elif name in ("commit", "reveal", "play_move"):
        case.path_parameters["n"] = 1
        guest_of(player).move("rock")
        if name == "reveal":
            if not player.secrets:
                player.commit("paper")
            case.body = player.secrets[1]
        elif not player.secrets:
            case.body = {"commitment": player.choose("paper")} if name == "commit" else {"move": "paper"}
    elif name in ("watch_match", "get_receipt", "ask_rematch", "get_rematch"):
        # These need a finished match. schemathesis reads a stream to its end.
        guest = guest_of(player)
        player.resign()
        if name == "get_rematch":
            guest.rematch()


def guest_of(player):
    if (match_id := player.match["id"]) not in guests:
        joined = API.post(f"{player.path}/join", json={"invite": invites[match_id]})
        guests[match_id] = Player(API, joined.json()) if joined.is_success else player
    return guests[match_id]


@schemathesis.hook
def after_call(context, case, response):
    name = case.operation.definition.raw["operationId"]
    if response.status_code < 300:
        succeeded.add(name)
    if response.status_code == 201 and name in BODIES:
        remember(response.json())
    elif response.status_code == 200 and name == "join_match":
        guests[response.json()["match"]["id"]] = Player(API, response.json())


def remember(created):
    """Keep the secrets of a new match or tournament, and give its id."""
    if "tournament" in created:
        tournaments[created["tournament"]["id"]] = created
        return created["tournament"]["id"]
    match_id = created["match"]["id"]
    if "invite" in created:
        creators[match_id], invites[match_id] = Player(API, created), created["invite"]
    else:
        creators[match_id], guests[match_id] = (
            Player(API, {**created, "seat": seat, "token": created["tokens"][seat]}) for seat in "ab"
        )
    return match_id
