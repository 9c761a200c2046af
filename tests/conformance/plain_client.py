"""A client written from the manual alone, which starts quickly. Each argument gives it a fault or another habit."""

import json
import os
import random
import sys
import time
from hashlib import sha256
from http.client import HTTPConnection, HTTPException
from unicodedata import normalize

has = sys.argv.__contains__
job = json.loads(input())
headers, seeded = {}, random.Random(1)
FIELDS = {"name", "joined", "score", "committed", "revealed", "commitment", "player", "total", "side"}
REASONS = {"score", "round-limit", "timeout", "resigned", "expired", "cancelled", "walkover", "aborted"}


def finish(answer):
    print(json.dumps(answer))
    sys.exit()


def check(what, truth):
    if not truth and not has(f"trusts-{what}"):
        finish({"cheated": what})


def secret():
    return seeded.randbytes(16).hex() if has("seeded") else os.urandom(16).hex()


def salt_for(number):
    faulty = {
        "constant-salt": "9f86d081884c7d659a2feaa0c55ad015",
        "counting-salt": f"my-clients-salt-number-{number}",
        "clock-salt": f"{time.time_ns():022}",
    }
    return next((salt for fault, salt in faulty.items() if has(fault)), secret())


def send(method, path, body=None, **more):
    connection = HTTPConnection(job["server"].removeprefix("http://"), timeout=40)
    # An iterator is sent in chunks, as some languages' clients do by default.
    connection.request(method, path, None if body is None else iter([json.dumps(body).encode()]), headers | more)
    return connection.getresponse()


def call(method, path, body=None, **more):
    for _ in range(2 if has("gives-up") else 1000):
        try:
            reply = send(method, path, body() if callable(body) else body, **more)
            content = reply.read()
        except (OSError, HTTPException):
            time.sleep(0.1)
            continue
        if reply.status == 503 or (reply.status == 429 and not has("stops-at-429")):
            time.sleep(0 if has("ignores-retry-after") else int(reply.headers["Retry-After"]))
        elif reply.status < 300:
            return json.loads(content)
        elif json.loads(content)["code"] == "wrong-phase":
            return call("GET", home)
        else:
            sys.exit(f"refused with {reply.status}")
    sys.exit("unreachable")


def until(match, ready):
    def done():
        return ready(match) or (match["result"] and not has("waits-past-the-end"))

    if has("streams") and not done():
        for line in send("GET", f"{home}/events"):
            if line.startswith(b"data: {"):
                match = json.loads(line[6:])
                if done():
                    break
    while not done():
        time.sleep(0.5 if match["result"] else 0)
        match = call("GET", f"{home}?after={match['version']}&wait=30")
    return match


def hashed(number, seat, salt, move):
    move = json.dumps(move)[1:-1] if has("hashes-escapes") else move
    return sha256(f"rpsls-v1:{terms['id']}:{terms['rule_set_id']}:{number}:{seat}:{salt}:{move}".encode()).hexdigest()


def normal(value):
    if isinstance(value, dict):
        defaults = [("verb", "beats"), ("weight", 1), ("unlisted", "error")]
        return {key: normal(each) for key, each in value.items() if each and (key, each) not in defaults}
    if isinstance(value, list):
        return [normal(each) for each in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def fold(name):
    if has("compares-names"):
        return name
    return (str.lower if has("lowers-case") else str.casefold)(normalize("NFKC", name)).strip()


def exact(amount):
    return amount if has("adds-floats") else round(amount, 6)


def swaps():
    return bool(rules["sides"]) and (seated["match"]["sides"] == "alternate" or has("always-swaps"))


def side_of(seat, number):
    return (seat == "b") ^ (swaps() and number % 2 == 0)


def gain_of_a(played):
    a, b = played["a"]["move"], played["b"]["move"]
    if not rules["sides"]:
        return weights.get((a, b), 0) - weights.get((b, a), 0)
    rows, columns = ([move["name"] for move in side["moves"]] for side in rules["sides"])
    if side_of("a", played["round"]):
        return -rules["payoffs"][rows.index(b)][columns.index(a)]
    return rules["payoffs"][rows.index(a)][columns.index(b)]


def terms_of(match):
    return {term: match[term] for term in ("id", "rule_set_id", "best_of", "turn_seconds", "max_rounds")}


def play(match, number, move):
    """The match once this round is over, and the opponent's commitment as it was before the reveal."""
    path, opening = f"{home}/rounds/{number}", {"move": move, "salt": salt_for(number)}

    def over(match):
        return match["last_round"] and match["last_round"]["round"] == number

    def commitment():
        if has("salts-each-try"):
            opening["salt"] = secret()
        return {"commitment": hashed(number, me, opening["salt"], move)}

    if has("one-call"):
        return until(call("PUT", f"{path}/move?wait=30", {"move": move}), over), None
    match = call("PUT", f"{path}/commitment?wait=30", commitment)
    if not has("takes-any-reply-as-ready"):
        match = until(match, lambda match: match["status"] == "revealing")
    if match["result"] and not has("reveals-after-the-end"):
        return match, None
    check("early-reveal", not (has("expects-to-reveal-first") and match["seats"][them]["revealed"]))
    kept = match["seats"][them]["commitment"]
    while True:
        if has("ignores-replies"):
            call("PUT", f"{path}/reveal", opening)
            match = until(match, lambda match: over(match) or match["seats"][them]["commitment"] != kept)
        else:
            match = call("PUT", f"{path}/reveal?wait=30", opening)
        if over(match) or match["result"]:
            return match, kept
        check("changed-commitment", match["seats"][them]["commitment"] == kept)


def count(played, kept):
    theirs = played[them]
    check("swapped-move", kept in (None, theirs["commitment"]))
    check("salt", hashed(played["round"], them, theirs["salt"], theirs["move_as_sent"]) == theirs["commitment"])
    check("move", names.get(fold(theirs["move_as_sent"])) == theirs["move"])
    if rules["sides"]:
        check("side", played[me]["side"] == rules["sides"][side_of(me, played["round"])]["name"])
    gain, draw = gain_of_a(played), me if has("draws-count") else "draw"
    check("outcome", played["outcome"] == ("a" if gain > 0 else "b" if gain else draw))
    check("weight", played["weight"] == abs(gain))
    score[played["outcome"]] += 1
    total[played["outcome"]] = exact(total[played["outcome"]] + played["weight"])


def has_won(seat, rounds):
    first_to, best_of = seated["match"]["first_to"], seated["match"]["best_of"]
    if seat == "draw" or (swaps() and rounds % 2 and not has("ends-on-odd-rounds")):
        return False
    return total[seat] >= first_to if first_to else score[seat] > best_of // 2


def check_ending(match):
    result, rounds = match["result"], sum(score.values())
    tally = score if has("ignores-weights") else total
    leader = "draw" if tally["a"] == tally["b"] else max("ab", key=tally.get)
    if has_won(leader, rounds):
        check("result", (result["outcome"], result["reason"]) == (leader, "score"))
    elif rounds == match["max_rounds"] and not has("knows-no-limit"):
        check("result", (result["outcome"], result["reason"]) == (leader, "round-limit"))
    else:
        check("result", result["reason"] not in ("score", "round-limit"))
    check("walkover", not (has("expects-void-at-first") and not rounds and result["outcome"] != "void"))
    check("void", not (has("expects-a-winner-later") and rounds and result["outcome"] == "void"))
    check("reason", not has("knows-every-reason") or result["reason"] in REASONS)


key = {} if has("no-key") else {"Idempotency-Key": secret()}
if "create" in job:
    seated = call("POST", "/v1/matches", job["create"], **key)
    check("terms", all(seated["match"].get(term, asked) == asked for term, asked in job["create"].items()))
elif "join" in job:
    seated = call("POST", f"/v1/matches/{job['join']['id']}/join", {"invite": job["join"]["invite"]}, **key)
else:
    seated = call("GET", f"/v1/matches/{job['seat']['id']}/seat", Authorization=f"Bearer {job['seat']['token']}")
headers["Authorization"] = f"Bearer {seated['token']}"
me, them = "ab" if seated["seat"] == "a" or has("always-seat-a") else "ba"
terms, score = terms_of(seated["match"]), {"a": 0, "b": 0, "draw": 0}
total = dict(score)
home = f"/v1/matches/{terms['id']}"
if has("strict-decoder") and seated["match"]["seats"]["a"].keys() - FIELDS:
    sys.exit("unknown field")

rules = call("GET", f"/v1/rule-sets/{terms['rule_set_id']}")["rule_set"]
canonical = json.dumps(normal(rules), sort_keys=True, separators=(",", ":"), ensure_ascii=False)
check("rules", sha256(canonical.encode()).hexdigest() == terms["rule_set_id"])
moves = [move for side in rules["sides"] or [rules] for move in side["moves"]]
names = {fold(typed): move["name"] for move in moves for typed in (move["name"], *move["aliases"])}
weights = {(rule["winner"], rule["loser"]): rule["weight"] for rule in rules["rules"]}

match = until(seated["match"], lambda match: match["seats"]["b"]["joined"])
for number, move in enumerate(job["moves"], 1):
    if match["result"]:
        break
    match, kept = play(match, number, "Paper" if has("plays-paper") else move)
    if has("expects-a-round") or (match["last_round"] or {}).get("round") == number:
        count(call("GET", f"{home}/transcript")["rounds"][-1] if has("reads-transcript") else match["last_round"], kept)
    check("changed-terms", terms_of(match) == terms)
    check("score", all(match["seats"][seat]["score"] == score[seat] for seat in "ab"))
    check("total", all(match["seats"][seat]["total"] == total[seat] for seat in "ab"))
    check("late-ending", match["result"] or not has_won(me, sum(score.values())))
    if has("stops-at-a-majority") and score[me] > match["rounds"] // 2:
        finish({"outcome": me, "reason": "score"})
if not match["result"]:
    if has("walks-away"):
        finish({"outcome": them, "reason": "resigned"})
    match = call("POST", f"{home}/resign")
check_ending(match)
finish(match["result"] | ({"outcome": "draw"} if has("void-is-a-draw") else {}))
