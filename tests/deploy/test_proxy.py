"""deploy/nginx.conf in a real nginx, before two real servers. Only its addresses and folders are changed."""

import getpass
import grp
import json
import os
import re

import httpx
import pytest
from playwright.sync_api import sync_playwright

from tests.deploy.files import DEPLOY
from tests.players import Table, ok, refusal
from tests.processes import CHROMIUM, Process, Redis, Server, eventually, free_port
from tests.wire import Wire, measure

pytestmark = pytest.mark.slow


class Proxy(Process):
    def __init__(self, folder, servers):
        user = f"user {getpass.getuser()} {grp.getgrgid(os.getgid()).gr_name};"
        super().__init__(
            folder, ["nginx", "-e", "stderr", "-p", folder, "-c", "nginx.conf", "-g", f"daemon off; {user}"]
        )
        self.servers, self.port = servers, free_port()
        self.api = httpx.Client(base_url=f"http://127.0.0.1:{self.port}", timeout=60, trust_env=False)
        spools = (f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        text = (DEPLOY / "nginx.conf").read_text()
        for old, new in {
            "api-1:8000": f"127.0.0.1:{servers[0].port}",
            "api-2:8000": f"127.0.0.1:{servers[-1].port}",
            "listen 8080": f"listen 127.0.0.1:{self.port}",
            "/tmp/nginx.pid": "nginx.pid",
            "\nhttp {": "\nhttp {" + "".join(spools),
        }.items():
            assert text.count(old) == 1
            text = text.replace(old, new)
        (self.folder / "nginx.conf").write_text(text)

    def is_ready(self):
        return self.api.get("/readyz").is_success


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, redis):
    folder, settings = tmp_path_factory.mktemp("proxy"), {"redis_url": redis.url, "trusted_proxies": "127.0.0.1"}
    with (
        Server(folder / "first", **settings) as first,
        Server(folder / "second", **settings) as second,
        Proxy(folder / "nginx", [first, second]) as running,
    ):
        yield running


def events(stream):
    return (json.loads(line.removeprefix("data:")) for line in stream.iter_lines() if line.startswith("data:"))


def test_events_come_as_they_happen(proxy):
    table = Table(proxy.api, best_of=1)
    with proxy.api.stream("GET", f"{table.path}/events", timeout=10) as stream:
        told = events(stream)
        assert next(told)["status"] == "committing"
        ok(table.a.commit("rock"))
        assert next(told)["seats"]["a"]["committed"]
        ok(table.b.resign())
        assert [match["status"] for match in told] == ["finished"]


def test_a_reply_can_be_held_for_the_longest_wait(proxy):
    assert Table(proxy.api).a.look(wait=30)["status"] == "committing"


@pytest.mark.parametrize("framed", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_the_largest_body_passes_and_a_larger_gets_the_apis_refusal(proxy, framed):
    body = b'{"a": "rock", "b": "paper"}'.ljust(8 << 20)
    assert ok(proxy.api.post("/v1/resolve", content=framed(body)))["outcome"] == "b"
    refused, direct = (each.api.post("/v1/resolve", content=framed(body + b" ")) for each in (proxy, proxy.servers[0]))
    assert refusal(refused) == (413, "too-large")
    assert refused.json() | {"detail": ""} == direct.json() | {"detail": ""}


def test_the_proxy_takes_the_headers_that_a_server_takes(proxy):
    assert proxy.api.get("/healthz", headers={"X-Long": "a" * (63 << 10)}).is_success
    assert refusal(proxy.api.get("/healthz", headers={"X-Long": "a" * 70_000})) == (400, "malformed")
    with Wire(proxy) as wire:
        assert wire.send(b"hello\r\n\r\n").refusal() == (400, "malformed")


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "//metrics", "/%6detrics", "/%2fmetrics", "/metrics?x"])
def test_metrics_are_not_public(proxy, path):
    assert proxy.servers[0].api.get(proxy.servers[0].url + path).is_success
    assert refusal(proxy.api.get(f"http://127.0.0.1:{proxy.port}{path}")) == (404, "not-found")


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (b"TRACE / HTTP/1.1\r\nHost: x\r\n\r\n", (405, "method-not-allowed")),
        (b"POST /play HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: gzip\r\n\r\n", (400, "malformed")),
        (b"GET / HTTP/2.0\r\nHost: x\r\n\r\n", (400, "malformed")),
        (b"GET /.error/busy HTTP/1.1\r\nHost: x\r\n\r\n", (404, "not-found")),
        (b"GET /metrics.html HTTP/1.1\r\nHost: x\r\n\r\n", (404, "not-found")),
    ],
)
def test_the_proxys_own_errors_are_problem_documents(proxy, sent, expected):
    with Wire(proxy) as wire:
        assert wire.send(sent).refusal() == expected


def test_both_logs_share_an_id_and_a_client_cannot_choose_its_address(proxy):
    path = Table(proxy.api).path
    wanted = proxy.api.get(path, headers={"X-Forwarded-For": "192.0.2.1"}).headers["x-request-id"]
    [line] = eventually(lambda: [x for server in proxy.servers for x in server.log() if x.get("request_id") == wanted])
    assert line["client"] == "127.0.0.1"
    # nginx logs a request after it has replied.
    assert json.loads(eventually(lambda: re.search(f".*{wanted}.*\n", proxy.output()))[0])["status"] == "200"
    assert path not in proxy.output()


def test_a_match_goes_on_when_a_server_stops(start, redis, threads):
    proxy = start(Proxy, [start(Server, redis_url=redis.url) for _ in range(2)])
    table = Table(proxy.api, best_of=1)
    held = threads.submit(table.a.commit, "rock", wait=30)
    [holder] = eventually(lambda: [server for server in proxy.servers if measure(server, "rpsls_watchers")])
    holder.process.terminate()
    eventually(lambda: ok(proxy.api.post("/play", json={"player": 1})) and holder.process.poll() is not None)
    assert ok(held.result())["seats"]["a"]["committed"]
    ok(table.b.commit("paper"))
    ok(table.a.reveal())
    assert ok(table.b.reveal())["result"]["outcome"] == "b"

    for server in proxy.servers:
        server.stop()
    refused = table.a.resign()
    assert (refusal(refused), refused.headers["retry-after"]) == ((503, "busy"), "1")
    assert "Retry-After" in refused.headers["access-control-expose-headers"]
    assert table.path not in proxy.output()


def test_an_event_source_resumes_after_the_only_server_and_its_redis_restart(start):
    redis = start(Redis)
    server = start(Server, redis_url=redis.url, ready="/healthz")
    proxy = start(Proxy, [server])
    table = Table(proxy.api, best_of=1, turn_seconds=600)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.goto(f"http://127.0.0.1:{proxy.port}/healthz")
        page.evaluate(
            """path => {
                window.source = new EventSource(path)
                source.onmessage = event => window.match = JSON.parse(event.data)
            }""",
            f"{table.path}/events",
        )
        page.wait_for_function("() => window.match")
        server.stop()
        redis.kill()
        page.wait_for_event("response")
        server.start()
        # Only the server's own replies have this header.
        page.wait_for_event("response", lambda reply: "vary" in reply.headers)
        redis.start()
        eventually(lambda: table.a.resign().is_success)
        page.wait_for_function("() => match.result")
