"""Lets schemathesis play seat a. These hooks give it the token, hash for it, and play seat b against it."""

import json
import os
from pathlib import Path

import httpx
import schemathesis

from tests.players import Player

API = httpx.Client(base_url=os.environ["RPSLS"], trust_env=False)
REPLIES = Path(os.environ["REPLIES"])

hosts, guests, invites = {}, {}, {}


def is_valid(case):
    return case.meta is not None and case.meta.generation.mode.is_positive


@schemathesis.auth(refresh_interval=None).apply_to(operation_id=["commit", "reveal", "resign"])
class SeatToken:
    """Tells schemathesis that these calls are authorised. The token depends on the match, which a link sets later."""

    def get(self, case, context):
        return "unknown"

    def set(self, case, data, context):
        case.headers["Authorization"] = f"Bearer {data}"


@schemathesis.hook
def before_call(context, case, kwargs):
    name = case.operation.definition.raw["operationId"]
    if case.query and is_shorter_wait_as_good(case.query.get("wait")):
        case.query["wait"] = 0.01
    if name == "create_match" and is_valid(case) and case.meta.phase.name == "stateful":
        # Random terms seldom make a match that can be won in a few steps, and random keys repeat.
        case.body = {"best_of": 1}
        case.headers.pop("Idempotency-Key", None)
    host = hosts.get((case.path_parameters or {}).get("id"))
    if not host:
        return
    match = host.look()
    if name == "watch_match":
        host.resign()  # schemathesis reads a stream to its end
    elif name == "join_match" and is_valid(case):
        case.body["invite"] = invites[match["id"]] or case.body["invite"]
    elif name in ("commit", "reveal", "resign") and is_valid(case):
        case.headers.update(host.headers)
        if name == "commit":
            commit_for_both(case, host, match)
        elif name == "reveal" and match["status"] == "revealing" and match["id"] in guests:
            guests[match["id"]].reveal(match["round"])
            case.body = host.secrets.get(match["round"], case.body)


def is_shorter_wait_as_good(wait):
    try:
        return 0 < float(wait) <= 30
    except (TypeError, ValueError):
        return False


def commit_for_both(case, host, match):
    joined = API.post(f"{host.path}/join", json={"invite": invites[match["id"]]})
    if joined.is_success:
        guests[match["id"]] = Player(API, joined.json())
    if not match["seats"]["a"]["committed"]:
        case.body = {"commitment": host.choose("paper", match["round"])}
    if match["id"] in guests and not match["seats"]["b"]["committed"]:
        guests[match["id"]].commit("rock", match["round"])


@schemathesis.hook
def after_call(context, case, response):
    name = case.operation.definition.raw["operationId"]
    is_json = "json" in response.headers.get("content-type", [""])[0] and response.content
    body = response.json() if is_json else {}
    body = body if isinstance(body, dict) else {}
    if name == "create_match" and "token" in body:
        hosts[body["match"]["id"]], invites[body["match"]["id"]] = Player(API, body), body["invite"]
    if name == "join_match" and "token" in body:
        guests[body["match"]["id"]] = Player(API, body)
    with REPLIES.open("a") as replies:
        line = {
            "operation": name,
            "status": response.status_code,
            "code": body.get("code"),
            "result": body.get("result"),
        }
        print(json.dumps(line), file=replies)
