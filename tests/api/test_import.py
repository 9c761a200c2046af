import pytest

from tests.formats.read.files import WORDS


def test_a_file_gives_its_format_how_it_was_read_and_the_report(api):
    reply = api.post("/v1/import", content=WORDS).json()
    assert (reply["format"], reply["report"]["balanced"]) == ("csv", True)
    assert "Paper beats Rock (cell C2)" in reply["read_as"]
    assert api.post("/v1/rule-sets", json=reply["report"]["rule_set"]).json()["id"] == reply["report"]["id"]


def test_mistakes_are_findings_with_a_repair(api):
    reply = api.post("/v1/import", content=WORDS.replace("Paper,win", "Paper,lose"))
    report = reply.json()["report"]
    assert reply.status_code == 200
    assert [(finding["code"], finding["location"]) for finding in report["findings"]] == [("contradiction", "cell B3")]
    assert report["repair"]["status"] == "found"


def test_a_refusal_names_the_parameter_that_settles_it(api):
    order = '["Rock", "Paper", "Scissors"]'
    refused = api.post("/v1/import", content=order)
    assert (refused.status_code, refused.json()["code"], refused.json()["field"]) == (
        422,
        "ambiguous-file",
        "direction",
    )
    assert "Paper beats Rock" in api.post("/v1/import?direction=loses-to", content=order).json()["read_as"]


@pytest.mark.parametrize(
    ("query", "body", "status", "field"),
    [
        ("", "Épée beats Rock".encode("latin-1"), 422, "charset"),
        ("?format=json", WORDS, 422, "format"),
        ("", "", 422, None),
        ("?format=pdf", WORDS, 400, "format"),
        ("?directoin=beats", WORDS, 400, "directoin"),
    ],
)
def test_bad_input(api, query, body, status, field):
    reply = api.post(f"/v1/import{query}", content=body)
    assert (reply.status_code, reply.json()["field"]) == (status, field)
