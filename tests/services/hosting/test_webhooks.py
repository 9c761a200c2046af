"""Posting events to a host's webhooks."""

import ssl
import threading
import time
from itertools import takewhile
from secrets import token_hex

import pytest
import trustme
from standardwebhooks import Webhook, WebhookVerificationError

from rpsls.jobs import webhooks
from rpsls.store.runtime import schedules
from tests.backends import Backend, Receiver
from tests.players import ok, refusal
from tests.processes import Redis, Server, eventually, free_port
from tests.services.tournaments.cups import Cup
from tests.wire import measure

EVERYTHING = ["match.started", "round.finished", "match.finished"]


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as running:
        yield running


@pytest.fixture(scope="module")
def sender(tmp_path_factory, receiver):
    """On a Redis of its own, since every server on one shares its webhooks."""
    folder = tmp_path_factory.mktemp("sender")
    with (
        Redis(folder / "redis") as redis,
        Server(folder / "server", redis_url=redis.url, webhook_origins=receiver.origin) as server,
    ):
        yield server
    assert "secret" not in server.output()
    assert "traceback" not in server.output()


def end_a_match(backend, webhook):
    a, _ = backend.start(webhook=webhook)
    assert "secret" not in a.resign().text


def test_a_webhook_is_tried_until_it_takes_the_event_and_no_redirect_is_followed(sender, receiver):
    backend, path = Backend(sender.api), f"/hook?secret={token_hex(4)}"
    receiver.answers[path] = iter([500, 307, 200]).__next__
    before = measure(sender, "rpsls_webhooks_total", outcome="delivered")
    end_a_match(backend, receiver.origin + path)
    eventually(lambda: measure(sender, "rpsls_webhooks_total", outcome="delivered") > before)
    assert receiver.got(path) == 3 * backend.feed()
    assert receiver.got("/elsewhere") == []


def test_a_tournaments_ending_goes_to_its_webhook(sender, receiver):
    cup = Cup(sender.api, webhook=f"{receiver.origin}/cup-secret").start()
    cup.play(p1="rock", p2="paper")
    posts = eventually(lambda: len(posts := receiver.got("/cup-secret")) >= 2 and posts)
    told = {event["type"]: event for event in posts}
    assert told.keys() == {"match.finished", "tournament.finished"}
    assert told["tournament.finished"]["tournament"]["winner"] == "p2"
    assert "secret" not in str(cup.look())


def test_a_slow_receiver_holds_up_no_other(sender, receiver):
    backend, release = Backend(sender.api), threading.Event()
    receiver.answers["/slow-secret"] = lambda: release.wait(60) and 204
    for _ in range(40):
        end_a_match(backend, f"{receiver.origin}/slow-secret")
    end_a_match(backend, f"{receiver.origin}/quick-secret")
    eventually(lambda: receiver.got("/quick-secret"))
    release.set()
    eventually(lambda: len({event["id"] for event in receiver.got("/slow-secret")}) == 40, 60)


@pytest.mark.parametrize(
    "url", ["{}0/", "{}@localhost:1/", "{}.localhost/", "x{}", "", "http://[", "http://\x00", "http://xn--/", "/hook"]
)
def test_only_a_listed_origin_is_allowed(sender, receiver, url):
    assert refusal(Backend(sender.api).create(webhook=url.format(receiver.origin))) == (422, "webhook-not-allowed")


def test_events_that_await_a_retry_are_not_scheduled_again_with_each_new_one(start, receiver):
    redis = start(Redis)
    backend = Backend(start(Server, redis_url=redis.url, webhook_origins=receiver.origin).api)
    receiver.answers["/down"] = lambda: 500
    a, _ = backend.start(b=None, opponent="optimal", rounds=9, notify=EVERYTHING, webhook=f"{receiver.origin}/down")

    def tried():
        return {event["id"] for event in receiver.got("/down")}

    for number in range(1, 5):
        eventually(lambda number=number: len(tried()) == number)
        ok(a.move("rock", number))
    eventually(lambda: len(tried()) == 5)
    with redis.client.monitor() as commands:
        ok(a.move("rock", 5))
        eventually(lambda: len(tried()) == 6)
        redis.client.echo("enough")
        seen = takewhile(lambda command: "enough" not in command, (each["command"] for each in commands.listen()))
        scheduled = {command.split()[-1] for command in seen if command.startswith("ZADD") and " NX " in command}
    assert scheduled == {backend.feed()[-1]["id"]}


def be_patient():
    webhooks.TIMEOUT_SECONDS = schedules.LEASE_SECONDS = 600


def test_a_slow_receiver_with_a_url_for_each_match_is_still_one_receiver(start, receiver):
    release = threading.Event()
    with Receiver() as slow:
        origins = f"{slow.origin},{receiver.origin}"
        sender = start(Server, redis_url=start(Redis).url, webhook_origins=origins, prepare=be_patient)
        backend = Backend(sender.api)
        for number in range(110):
            slow.answers[f"/{number}"] = lambda: release.wait(600) and 204
            end_a_match(backend, f"{slow.origin}/{number}")
        end_a_match(backend, f"{receiver.origin}/other")
        eventually(lambda: receiver.got("/other"))
        eventually(lambda: len(slow.posts) >= 100 and measure(sender, "rpsls_webhooks_total", outcome="retrying") >= 10)
        assert len(slow.posts) == 100
        release.set()
        eventually(lambda: len({path for path, _ in slow.posts}) == 110, 60)


def warnings(server, backend):
    host = ok(backend.ask("GET", ""))["id"]
    return [line["message"] for line in server.log() if line["level"] == "warning" and line.get("host") == host]


def test_every_kind_of_webhook_passes_the_stock_library_with_its_own_hosts_secret_only(sender, receiver):
    cup = Cup(sender.api, webhook=f"{receiver.origin}/signed", notify=EVERYTHING, metadata={"é": "🦎"}).start()
    eventually(lambda: receiver.got("/signed"))
    cup.play(p1="rock", p2="paper")
    eventually(lambda: len(receiver.got("/signed")) >= 4)
    ours, others = (Webhook(ok(each.ask("GET", ""))["webhook_secret"]) for each in (cup.host, Backend(sender.api)))
    assert {ours.verify(*post)["type"] for post in receiver.raw["/signed"]} == {*EVERYTHING, "tournament.finished"}
    with pytest.raises(WebhookVerificationError):
        others.verify(*receiver.raw["/signed"][0])


def test_410_means_stop(sender, receiver):
    backend = Backend(sender.api)
    receiver.answers["/gone-secret"] = lambda: 410
    before = measure(sender, "rpsls_webhooks_total", outcome="abandoned")
    end_a_match(backend, f"{receiver.origin}/gone-secret")
    [said] = eventually(lambda: warnings(sender, backend))
    assert said == f"The webhook of event {backend.feed()[0]['id']} failed: the status 410. It is not sent again"
    assert measure(sender, "rpsls_webhooks_total", outcome="abandoned") == before + 1


def test_retry_after_means_wait(sender, receiver):
    backend, times = Backend(sender.api), []
    receiver.answers["/later"] = lambda: (
        times.append(time.monotonic()) or (204 if times[1:] else (429, {"Retry-After": "3"}))
    )
    end_a_match(backend, f"{receiver.origin}/later")
    eventually(lambda: len(times) == 2)
    assert times[1] - times[0] >= 3


def test_the_log_says_that_a_retry_after_ended_the_tries(sender, receiver):
    backend = Backend(sender.api)
    receiver.answers["/much-later"] = lambda: (503, {"Retry-After": "90000"})
    end_a_match(backend, f"{receiver.origin}/much-later")
    [said] = eventually(lambda: warnings(sender, backend))
    assert said.endswith("the status 503, with a Retry-After of 90000 s. It is not sent again")


def test_any_failure_is_a_failed_try_that_is_logged_with_its_cause(start, receiver, tmp_path, monkeypatch):
    authority, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    tls.verify_mode = ssl.CERT_REQUIRED
    receiver.answers["/mail-secret"] = lambda: (302, {"Location": "mailto:secret"})
    with Receiver(tls) as wants_certificate:
        origins = [wants_certificate.origin, receiver.origin, f"http://127.0.0.1:{free_port()}"]
        server = start(Server, redis_url=start(Redis).url, webhook_origins=",".join(origins))
        backends = [Backend(server.api) for _ in origins]
        for backend, origin in zip(backends, origins, strict=True):
            end_a_match(backend, f"{origin}/mail-secret")
        eventually(lambda: all(len(warnings(server, backend)) >= 2 for backend in backends))
    said = [" ".join(warnings(server, backend)) for backend in backends]
    assert "CERTIFICATE_VERIFY_FAILED" not in said[0]
    assert "a redirect, which is not followed" in said[1]
    assert "ConnectError (Connection refused). It is sent again in" in said[2]
    assert measure(server, "rpsls_webhooks_total", outcome="retrying") >= 6
    assert "secret" not in server.output()
    assert "traceback" not in server.output()


def test_only_the_proxy_that_is_set_for_webhooks_is_used(start, receiver, monkeypatch):
    with Receiver() as proxy:
        for name, value in (
            ("HTTP_PROXY", proxy.origin),
            ("ALL_PROXY", "socks5://127.0.0.1:1"),
            ("NO_PROXY", "fd00::/8"),
        ):
            monkeypatch.setenv(name, value)
            monkeypatch.setenv(name.lower(), value)
        for path, settings in ("/direct", {}), ("/by-proxy", {"webhook_proxy": proxy.origin}):
            server = start(Server, redis_url=start(Redis).url, webhook_origins=receiver.origin, **settings)
            end_a_match(Backend(server.api), receiver.origin + path)
        eventually(lambda: receiver.got("/direct") and proxy.posts)
        assert list(proxy.raw) == [f"{receiver.origin}/by-proxy"]
