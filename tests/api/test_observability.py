import os
import re
import signal
from contextlib import ExitStack, contextmanager
from secrets import token_hex

import httpx
import psutil
import pytest

from tests.api.operations import OPERATIONS
from tests.players import Player, Table, ok, refusal
from tests.processes import Redis, Server, eventually
from tests.wire import Wire, measure, samples

REQUESTS = "rpsls_request_seconds_count"
API_KEY = token_hex(16)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("workers")
    with (
        Redis(folder / "redis") as redis,
        Server(folder / "server", redis_url=redis.url, workers=2, api_keys=API_KEY) as running,
    ):
        running.api.headers["X-API-Key"] = API_KEY
        yield running
    assert all(line.keys() >= {"time", "level", "message"} for line in running.log())


@contextmanager
def each_worker(server):
    """A connection to each of two workers, made while the other one is stopped."""
    eventually(lambda: server.output().count("Application startup complete.") == 2)
    with ExitStack() as stack:
        found = {}
        for other in server.workers():
            api = httpx.Client(base_url=server.url, headers=server.api.headers, timeout=60, trust_env=False)
            stack.enter_context(api)
            other.suspend()
            try:
                eventually(lambda other=other: other.status() == psutil.STATUS_STOPPED)
                # A request id starts with a mark of the process that made it.
                found[api.get("/healthz").headers["x-request-id"].split("-")[0]] = api
            finally:
                other.resume()
        assert len(found) == 2
        yield list(found.values())


def line_of(server, reply):
    wanted = reply.headers["x-request-id"]
    [line] = eventually(lambda: [line for line in server.log() if line.get("request_id") == wanted])
    return line


def test_a_request_has_one_line_under_its_id(server):
    table = Table(server.api)
    line = line_of(server, table.a.reveal(secret={"move": "rock", "salt": token_hex(16)}))
    assert line.pop("ms") > 0
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT[\d:.]+Z", line.pop("time"))
    assert line.pop("request_id")
    assert line == {
        "level": "info",
        "message": "request",
        "client": "127.0.0.1",
        "operation": "reveal",
        "status": 409,
        "code": "wrong-phase",
        "match": table.a.match["id"][:8],
    }


@pytest.mark.parametrize(("given", "kept"), [("proxy-7.a_b", True), ("x" * 65, False), ('a" b', False)])
def test_a_callers_request_id_is_kept_if_it_is_plain(server, given, kept):
    reply = server.api.get("/nothing", headers={"X-Request-ID": given})
    assert (line_of(server, reply)["request_id"] == given) is kept


def test_no_secret_reaches_the_log_or_the_metrics(server):
    api, key, move = server.api, token_hex(16), "Zugzwang"
    rules = {"rules": [{"winner": move, "loser": "Other"}]}
    opened = ok(api.post("/v1/matches", json={"rule_set": rules}, headers={"Idempotency-Key": key}))
    a, invite = Player(api, opened), opened["invite"]
    b = Player(api, ok(api.post(f"{a.path}/join", json={"invite": invite})))
    ok(a.commit(move))
    ok(b.commit("Unheard"))
    ok(a.reveal())
    assert refusal(b.reveal()) == (422, "unknown-move")

    secrets = [API_KEY, key, invite, a.token, b.token, a.match["id"], *a.secrets[1].values(), *b.secrets[1].values()]
    for secret in secrets:
        api.get(f"/{secret}")
        api.get(f"/v1/rule-sets/{secret}")
        api.get(a.path, params={secret: secret}, headers={"Referer": secret, "Cookie": secret})
        api.post(f"{a.path}/join", json={secret: secret})
        api.put(f"{a.path}/rounds/{secret}/reveal", content=secret, headers={"Authorization": f"Bearer {secret}"})
        with Wire(server) as wire:
            assert b" 400 " in wire.send(f"{secret} {secret}\r\n\r\n".encode()).socket.recv(100)
    line_of(server, a.resign())
    told = server.output() + api.get("/metrics").text
    assert [secret for secret in secrets if secret in told] == []


def test_lines_from_busy_workers_stay_whole(server, threads):
    with each_worker(server) as apis:
        sent = set(threads.map(lambda n: apis[n % 2].get("/choice").headers["x-request-id"], range(200)))
    assert len(sent) == 200
    eventually(lambda: sent <= {line.get("request_id") for line in server.log()})


def test_every_worker_reports_the_sum_of_all(server):
    with each_worker(server) as apis, ExitStack() as streams:
        finished = measure(server, "rpsls_matches_finished_total", reason="score")
        for api in apis:
            table = Table(api, best_of=1)
            table.play("rock", "paper")
            ok(table.b.reveal())
            for _ in range(3):
                ok(api.post("/play", json={"player": 1}))
        texts = [api.get("/metrics").text for api in apis]
        for api in apis:
            streams.enter_context(api.stream("GET", f"{Table(api).path}/events"))
        assert measure(server, "rpsls_watchers") == 2
    assert all(f'{REQUESTS}{{operation="play",status="200"}} 6.0' in text for text in texts)
    assert measure(server, "rpsls_matches_finished_total", reason="score") == finished + 2
    assert measure(server, "rpsls_redis_up") == 1
    eventually(lambda: measure(server, "rpsls_watchers") == 0)


def test_no_request_can_add_a_label(server):
    def wander():
        for method in ("GET", "DELETE"):
            for path in ("/{}", "/v1/matches/{}", "/v1/rule-sets/{}", "/docs/assets/{}", "/healthz?{}"):
                server.api.request(method, path.format(token_hex(8)))
        server.api.get("/metrics")
        return {(sample.name, *sample.labels.items()) for sample in samples(server)}

    assert wander() == wander()
    operations = {sample.labels["operation"] for sample in samples(server) if sample.name == REQUESTS}
    assert operations <= {"unknown", *(route.name for route in OPERATIONS)}


@pytest.mark.slow
def test_a_killed_worker_keeps_its_counts_and_loses_its_watchers(start):
    server = start(Server, redis_url=start(Redis).url, workers=2)
    with each_worker(server) as apis, ExitStack() as streams:
        for api in apis:
            streams.enter_context(api.stream("GET", f"{Table(api).path}/events"))
        assert measure(server, "rpsls_watchers") == 2
        os.kill(int(re.search(r"Started server process \[(\d+)\]", server.output())[1]), signal.SIGKILL)
        eventually(lambda: measure(server, "rpsls_watchers") == 1)
        assert measure(server, REQUESTS, operation="create_match") == 2


@pytest.mark.slow
def test_trouble_is_logged_without_requests_or_passwords(start):
    password = token_hex(8)
    redis = start(Redis, "--user", "game", "on", f">{password}", "~*", "&*", "+@all")
    server = start(Server, redis_url=redis.url.replace("//", f"//game:{password}@"), access_log="off")
    ok(server.api.post("/v1/validate", content=b"{}".ljust(2**19)))
    redis.kill()
    eventually(lambda: measure(server, "rpsls_redis_up") == 0)
    assert measure(server, REQUESTS, operation="metrics") > 0
    server.stop()
    assert any(line["level"] == "error" and "Redis" in line["message"] for line in server.log())
    assert not any(line["message"] == "request" for line in server.log())
    assert password not in server.output()
