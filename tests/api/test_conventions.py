"""What HTTP's clients and caches expect of every route."""

import gzip
import re
from secrets import token_hex

import pytest

from tests.players import Table, ok, refusal


def test_an_idempotency_key_may_be_quoted(api):
    key = token_hex(16)
    bare, quoted = (ok(api.post("/v1/matches", headers={"Idempotency-Key": each})) for each in (key, f'"{key}"'))
    assert bare["token"] == quoted["token"]
    for wrong in (f'"{key}', '"short"', '""'):
        assert refusal(api.post("/v1/matches", headers={"Idempotency-Key": wrong})) == (400, "malformed")


@pytest.mark.parametrize("origin", [{}, {"Origin": "https://any.example"}])
def test_no_cache_keeps_a_reply_unless_it_is_a_file(api, origin):
    kept = {"/": "no-cache", "/docs/assets/swagger-ui.css": "max-age=86400"}
    for path in (Table(api).path, "/choice", "/v1/matches/unknown", "/nothing", *kept):
        headers = api.get(path, headers=origin).headers
        assert (headers["cache-control"], headers["vary"]) == (kept.get(path, "no-store"), "Origin")


@pytest.mark.parametrize("path", ["/v1/resolve", "/v1/import", "/play"])
def test_a_compressed_body_is_refused_as_such(api, path):
    reply = api.post(path, content=gzip.compress(b"{}"), headers={"Content-Encoding": "gzip"})
    assert (*refusal(reply), reply.headers["accept-encoding"]) == (415, "unsupported-encoding", "identity")


@pytest.mark.parametrize("encoding", ["identity", "UTF-8"])
def test_a_body_that_is_not_compressed_is_read(api, encoding):
    ok(api.post("/v1/resolve", json={"a": "rock", "b": "rock"}, headers={"Content-Encoding": encoding}))


def test_head_is_get_without_the_body(api):
    for path in ("/choices", "/openapi.json", "/nothing"):
        head, get = api.head(path), api.get(path)
        assert (head.status_code, head.content) == (get.status_code, b"")
        assert head.headers["content-length"] == str(len(get.content))
    assert api.head(f"{Table(api).path}/events").headers["content-type"].startswith("text/event-stream")
    assert api.get("/healthz").is_success


def test_the_busiest_route_refuses_as_the_others_do(api):
    wrong = api.get("/v1/resolve")
    assert (*refusal(wrong), wrong.headers["allow"]) == (405, "method-not-allowed", "POST")
    assert refusal(api.post("/v1/resolve?a=rock", json={"a": "rock", "b": "rock"})) == (400, "malformed")


@pytest.mark.parametrize("path", ["/docs", "/docs/"])
def test_the_docs_find_their_files_and_lead_back_to_the_page(api, path):
    page = api.get(path)
    links = [page.url.join(link) for link in re.findall(r'(?:src=|href=|url: )"([^"]+)"', page.text)]
    assert {"/", "/openapi.json", "/docs/assets/swagger-ui.css"} <= {link.path for link in links}
    assert all(api.get(link).is_success for link in links)
