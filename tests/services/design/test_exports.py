import pytest

from rpsls.formats.write import written
from rpsls.formats.write.picture import picture
from rpsls.rules import presets
from rpsls.rules.review import review

UNFINISHED = {"moves": ["A", "B", "C"], "rules": [{"winner": "A", "loser": "B"}]}


def named(name):
    return {"name": name, "rules": [{"winner": "石头", "loser": "B"}]}


@pytest.mark.parametrize(
    ("to", "media_type", "file_name"),
    [
        ("json", "application/json", "rps-7.json"),
        ("yaml", "application/yaml", "rps-7.yaml"),
        ("csv", "text/csv; charset=utf-8", "rps-7.csv"),
        ("markdown", "text/markdown; charset=utf-8", "rps-7.md"),
        ("sentences", "text/plain; charset=utf-8", "rps-7.txt"),
        ("dot", "text/vnd.graphviz; charset=utf-8", "rps-7.gv"),
        ("svg", "image/svg+xml", "rps-7.svg"),
    ],
)
def test_both_routes_give_the_file(api, to, media_type, file_name):
    game = presets.preset("rps-7")
    expected = picture(review(game.rule_set)) if to == "svg" else written(game, to)
    posted = api.post("/v1/export", json={"rule_set_id": "rps-7", "format": to})
    for reply in posted, api.get("/v1/rule-sets/rps-7/export", params={"format": to}):
        assert (reply.status_code, reply.headers["content-type"], reply.text) == (200, media_type, expected)
        assert f'filename="{file_name}"' in reply.headers["content-disposition"]


def test_stored_set_is_exported_as_a_document_with_the_same_id(api):
    stored = api.post("/v1/rule-sets", json=named("Exported")).json()["id"]
    document = api.get(f"/v1/rule-sets/{stored}/export?format=json").json()
    assert api.post("/v1/rule-sets", json=document).json()["id"] == stored


@pytest.mark.parametrize(("to", "part"), [("csv", "Video Game,"), ("svg", ">Video Game<")])
def test_large_game_is_exported_by_a_worker(api, to, part):
    assert part in api.get(f"/v1/rule-sets/rps-101/export?format={to}").text


def test_only_a_picture_is_made_of_an_invalid_draft(api):
    assert ">No rule<" in api.post("/v1/export", json={"rule_set": UNFINISHED, "format": "svg"}).text
    refusal = api.post("/v1/export", json={"rule_set": UNFINISHED, "format": "csv"})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "invalid-rule-set")
    assert [finding["code"] for finding in refusal.json()["findings"]] == ["missing-pair"] * 2


def test_plain_picture_has_no_marks(api):
    assert "Suggested repair" in api.get("/v1/rule-sets/well/export?format=svg").text
    assert "Suggested repair" not in api.get("/v1/rule-sets/well/export?format=svg&plain=true").text


@pytest.mark.parametrize(
    ("name", "disposition"),
    [
        (None, "inline; filename=\"rules.csv\"; filename*=UTF-8''rules.csv"),
        ('../a"; b=c\\.exe', "inline; filename=\"a-b-c-exe.csv\"; filename*=UTF-8''a-b-c-exe.csv"),
        ("猜拳", "inline; filename=\"rules.csv\"; filename*=UTF-8''%E7%8C%9C%E6%8B%B3.csv"),
    ],
)
def test_name_stays_text_in_the_file_name(api, name, disposition):
    reply = api.post("/v1/export", json={"rule_set": named(name), "format": "csv"})
    assert reply.headers["content-disposition"] == disposition


@pytest.mark.parametrize(
    ("path", "status", "field"),
    [
        ("rps/export", 400, "format"),
        ("rps/export?format=png", 400, "format"),
        ("no/export?format=csv", 404, "rule_set_id"),
    ],
)
def test_refusal_names_its_field(api, path, status, field):
    reply = api.get(f"/v1/rule-sets/{path}")
    assert (reply.status_code, reply.json()["field"]) == (status, field)
