import pytest

from tests.formats.read.files import RESULTS, WORDS, chart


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


def test_a_refusal_offers_the_parameters_of_each_reading(api):
    order = '["Rock", "Paper", "Scissors"]'
    refused = api.post("/v1/import", content=order)
    assert (refused.status_code, refused.json()["code"], refused.json()["field"]) == (
        422,
        "ambiguous-file",
        "direction",
    )
    readings = refused.json()["readings"]
    assert [reading["options"] for reading in readings] == [{"direction": "beats"}, {"direction": "loses-to"}]
    for reading in readings:
        assert reading["example"] in api.post("/v1/import", params=reading["options"], content=order).json()["read_as"]


def test_a_chart_may_be_read_as_two_sides(api):
    pennies = ",Heads,Tails\nHeads,win,lose\nTails,lose,win"
    options = api.post("/v1/import", content=pennies).json()["readings"][0]["options"]
    report = api.post("/v1/import", params=options, content=pennies).json()["report"]
    assert (options["sides"], report["rule_set"]["payoffs"], report["value"]) == ("true", [[1, -1], [-1, 1]], "0")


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


def test_results_say_what_was_assumed_and_have_an_estimate(api):
    reply = api.post("/v1/import?min_games=9", content=RESULTS["rates"]).json()
    assert [assumption["option"] for assumption in reply["assumed"]] == ["columns"]
    assert (reply["out_of"], reply["choices"]["columns"][0]) == (100, "Deck A")
    assert [move["name"] for move in reply["estimate"]["moves"] if move["share"] is None] == ["Wall"]


def test_a_question_offers_the_files_own_texts(api):
    marks = chart("O", "X", "-")
    question = api.post("/v1/import", content=marks).json()
    assert (question["field"], question["choices"]["codes"]) == ("codes", ["-", "X", "O"])
    assert api.post("/v1/import", params={"codes": "O=win,X=lose"}, content=marks).json()["report"]["balanced"]
    assert api.post("/v1/import", params={"codes": "O=yes please"}, content=marks).json()["field"] == "codes"


def test_a_charset_in_the_content_type_is_as_good_as_the_parameter(api):
    body, headers = "Épée beats Rock".encode("latin-1"), {"content-type": "text/plain; charset=ISO-8859-1"}
    assert "Épée beats Rock" in api.post("/v1/import", content=body, headers=headers).json()["read_as"]
    assert api.post("/v1/import?charset=utf-8", content=body, headers=headers).json()["field"] == "charset"
