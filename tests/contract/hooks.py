"""Lets schemathesis finish matches and tournaments. These hooks give it secrets, hash for it, and play against it."""

import os

import httpx
import schemathesis

from tests.players import Player

API = httpx.Client(base_url=os.environ["RPSLS"], trust_env=False)
# Random terms seldom make anything that can be won in a few steps.
BODIES = {
    "create_match": {"best_of": 1},
    "create_hosted_match": {"best_of": 1, "rematch": True, "a": {"player": "a"}, "b": {"player": "b"}},
    "create_tournament": {"name": "Cup", "format": "knockout", "players": [{"player": "a"}, {"player": "b"}]},
    "enter_pool": {"best_of": 1},
}

creators, guests, invites, tournaments = {}, {}, {}, {}


def name_of(case):
    return case.operation.definition.raw["operationId"]


@schemathesis.hook
def before_call(context, case, kwargs):
    name, subject = name_of(case), (case.path_parameters or {}).get("id")
    if name in BODIES:
        case.body = dict(BODIES[name])
        case.headers.pop("Idempotency-Key", None)  # Random keys repeat.
    if tournament := tournaments.get(subject):
        case.headers["Authorization"] = f"Bearer {tournament['tokens']['a']}"
        if name == "join_tournament":
            case.body["invite"] = tournament["invite"]
            case.headers.pop("Idempotency-Key", None)
    if player := creators.get(subject):
        case.headers.update(player.headers)
        prepare_match(name, case, player, player.look())


def prepare_match(name, case, player, match):
    if name == "join_match":
        case.body["invite"] = invites.get(match["id"], case.body["invite"])
    elif name in ("commit", "play_move"):
        guest_of(player).move("rock", match["round"])
        if not match["seats"]["a"]["committed"]:
            hashed = name == "commit"
            case.body = {"commitment": player.choose("paper", match["round"])} if hashed else {"move": "paper"}
    elif name == "reveal":
        case.body = player.secrets.get(match["round"], case.body)
    elif name in ("watch_match", "get_receipt", "ask_rematch", "get_rematch"):
        # These need a finished match. schemathesis reads a stream to its end.
        guest = guest_of(player)
        player.resign()
        if name == "get_rematch":
            guest.rematch()


def guest_of(player):
    if (match_id := player.match["id"]) not in guests:
        joined = API.post(f"{player.path}/join", json={"invite": invites.get(match_id, "none")})
        guests[match_id] = Player(API, joined.json()) if joined.is_success else player
    return guests[match_id]


@schemathesis.hook
def after_call(context, case, response):
    name = name_of(case)
    if response.status_code >= 300 or name not in (*BODIES, "join_match"):
        return
    body = response.json()
    match_id = (body.get("match") or {}).get("id")
    if name == "create_match":
        creators[match_id], invites[match_id] = Player(API, body), body["invite"]
    elif name == "join_match":
        guests[match_id] = Player(API, body)
    elif name == "create_hosted_match":
        for seat, players in (("a", creators), ("b", guests)):
            players[match_id] = Player(API, {**body, "seat": seat, "token": body["tokens"][seat]})
    elif name == "create_tournament":
        tournaments[body["tournament"]["id"]] = body
