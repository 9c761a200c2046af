import json

import pytest

from tests.formats.read.files import BACKWARDS, CLASSIC, TREES, assumed, found, offered, reading, refusal, said, verbs


def test_the_document_keeps_all_that_it_says():
    text = (
        "id: abc\nbalanced: false\nrule_set:\n  name: Duel\n  credit: Us\n  unlisted: tie\n  ties: [[Fire, Air]]\n"
        "  moves: [Fire, {name: Water, aliases: [Eau], gesture: Ripples}, Air]\n"
        "  rules: [{winner: eau, loser: Fire, verb: is not scared of, weight: 2.5}]"
    )
    rule_set = reading(text).review.rule_set
    assert (rule_set.name, rule_set.credit) == ("Duel", "Us")
    assert (rule_set.moves[1].aliases, rule_set.moves[1].gesture) == (("Eau",), "Ripples")
    assert said(text) == {"water>fire:2.5", "air=fire", "air=water"}
    assert verbs(text) == {"water is not scared of fire"}


@pytest.mark.parametrize("name", ["move to verbs", "move to phrases", "phrases among details", "verbs as keys"])
def test_verbs_are_kept(name):
    assert verbs(TREES[name]) == {"rock crushes scissors", "paper covers rock", "scissors cuts paper"}


def test_names_stay_text():
    assert said("yes: [no]\nno: [007]\n007: [yes]") == {"yes>no", "no>007", "007>yes"}


def test_a_misspelt_opponent_is_found_with_its_line_and_the_nearest_name():
    finding = reading('{"owl": ["rat"],\n "rat": ["foxes"],\n "fox": ["owl"]}').review.findings[0]
    assert (finding.code, finding.location) == ("unknown-move", "line 2, column 10")
    assert '"fox"' in finding.message


def test_repeated_keys_are_reported_and_not_dropped():
    assert found('{"owl": ["rat"], "rat": ["fox"],\n"owl": ["fox"]}') == [("duplicate-move", "line 2, column 1")]
    text = "owl:\n  beats: [rat]\n  beats: [fox]\nrat: {beats: [fox]}\nfox: {beats: []}"
    assert found(text) == [("repeated-key", "line 3, column 3")]


def test_a_move_that_everyone_beats_needs_no_entry():
    assert said("owl: [rat, worm]\nrat: [worm]") == {"owl>rat", "owl>worm", "rat>worm"}


def test_the_two_directions_are_checked_against_each_other():
    text = "owl: {beats: [rat], loses_to: []}\nrat: {beats: [], loses_to: [owl]}"
    assert found(text) == []
    assert ("contradiction", "line 1, column 32") in found(text.replace("loses_to: []", "loses_to: [rat]"))


BY_ID = """
- {id: 1, title: rock, img: 1.png, meets: [{verb: [dents], other_id: "3"}]}
- {id: 2, title: paper, img: 2.png, meets: [{verb: [hides], other_id: "1"}]}
- {id: 3, title: scissors, img: 3.png, meets: [{verb: [snips], other_id: "2"}]}
"""


@pytest.mark.parametrize(
    "text",
    [
        BY_ID,
        '["rock", "scissors", "paper"]',
        "order:\n- rock\n- scissors\n- paper",
        "weaknessChart: {rock: scissors, scissors: paper, paper: rock}",
        "winningMoves: {rock: scissors, scissors: paper, paper: rock}",
        "defense: {chart: {rock: {scissors: 1}, scissors: {paper: 1}, paper: {rock: 1}}}",
        "rock: {damageTaken: {scissors: 2x}}\nscissors: {damageTaken: {paper: 2x}}\npaper: {damageTaken: {rock: 2x}}",
        "counters: {rock: scissors, scissors: paper, paper: rock}",
        '[["rock", "scissors"], ["scissors", "paper"], ["paper", "rock"]]',
        '{"links": [{"source": "rock", "target": "scissors"}, {"source": "scissors", "target": "paper"},'
        '{"source": "paper", "target": "rock"}]}',
    ],
)
def test_direction_is_asked_for_where_nothing_gives_it(text):
    assert refusal(text).field == "direction"
    assert said(text, direction="beats") == CLASSIC
    assert said(text, direction="loses-to") == BACKWARDS


def test_opponents_by_id_keep_their_verbs():
    assert "rock dents scissors" in verbs(BY_ID, direction="beats")


def test_key_chooses_among_lists():
    text = "rock: {up: paper, down: scissors}\npaper: {up: scissors, down: rock}\nscissors: {up: rock, down: paper}"
    assert refusal(text).field == "key"
    assert refusal(text, key="left").field == "key"
    assert refusal(text, key="up").field == "direction"
    assert said(text, key="up", direction="loses-to") == CLASSIC


@pytest.mark.parametrize(
    "text",
    [
        "old: {a: {b: hits}, b: {}}\nnew: {b: {a: hits}, a: {}}",
        "- {name: old, rules: [{winner: a, loser: b}]}\n- {name: new, rules: [{winner: b, loser: a}]}",
        "old: {moves: [a, b], beats: {a: [b], b: []}}\nnew: {moves: [a, b], beats: {a: [], b: [a]}}",
    ],
)
def test_set_chooses_among_rule_sets(text):
    assert refusal(text).field == "set"
    assert refusal(text, set="newer").field == "set"
    assert said(text, set="NEW") == {"b>a"}


def test_sparse_multipliers():
    text = "fire: {grass: 2, water: 0.5}\nwater: {fire: 2}\ngrass: {fire: 0.5}"
    assert said(text) == {"fire>grass:1.5", "water>fire:1.5", "grass=water"}


@pytest.mark.parametrize(("text", "place"), [('{"a": /*\n*/ ["b"] "b": []}', "Line 2"), ("a: [b\nb: [a]", "Line 2")])
def test_bad_syntax_is_refused_with_its_line(text, place):
    assert refusal(text).detail.startswith(place)


def test_a_verb_holds_for_the_rest_of_its_list():
    assert said("owl: loses to rat, fox\nrat: beats fox\nfox: beats owl") == {"rat>owl", "fox>owl", "rat>fox"}


def test_keys_may_be_in_any_case():
    assert said('{"Rules": [{"Winner": "a", "Loser": "b"}], "Ties": [["a", "c"], ["b", "c"]]}') == {"a>b", "a=c", "b=c"}


def test_a_bare_1_000_is_one():
    text = '[{"winner": "a", "loser": "b", "weight": 1.000}, {"winner": "b", "loser": "c", "weight": 2.5}]'
    assert said(text, unlisted="tie") == {"a>b", "b>c:2.5", "a=c"}


def test_arrows_under_a_losing_key_point_at_the_winner():
    text = '{"loses_to": ["Scissors -> Rock", "Rock -> Paper", "Paper -> Scissors"]}'
    assert (said(text), assumed(text)) == (CLASSIC, {"direction": "loses-to"})
    assert (said(text, direction="loses-to"), said(text, direction="beats")) == (CLASSIC, BACKWARDS)


def test_an_unfinished_document_has_findings_and_is_never_a_log():
    assert found('{"moves": [{"name": "A"}, {"name": "B"}], "rules": [], "ties": []}') == [("missing-pair", None)]
    rules = [{"winner": "a", "loser": "b"}, {"winner": "b", "loser": "a"}] * 3
    assert found(json.dumps({"rules": rules}))[0][0] == "contradiction"


DOUBLE = {"ash": ["fern"], "brine": ["ash"], "fern": ["brine"], "mist": ["mist"]}
HALF = {"ash": ["ash", "brine"], "brine": ["brine", "fern"], "fern": ["fern", "ash"], "mist": []}
NONE = {"ash": [], "brine": ["mist"], "fern": [], "mist": []}


def taken(dealt):
    return {move: [other for other in dealt if move in dealt[other]] for move in dealt}


def by_move(lists):
    return {move: {key: each[move] for key, each in lists.items()} for move in DOUBLE}


@pytest.mark.parametrize(
    "tree",
    [
        by_move({"strengths": DOUBLE, "weaknesses": HALF, "immunes": NONE}),
        by_move({"weakness": taken(DOUBLE), "resistance": taken(HALF), "immune": taken(NONE)}),
        by_move({"strongAgainst": DOUBLE, "weakAgainst": HALF, "weakTo": taken(DOUBLE), "immuneTo": taken(NONE)}),
        by_move(
            {"damage": by_move({"double_damage_to": DOUBLE, "half_damage_from": taken(HALF), "no_damage_to": NONE})}
        ),
        by_move({"2": DOUBLE, "0.5": HALF, "0": NONE}),
        {"super effective": DOUBLE, "not very effective": HALF, "no effect": NONE},
    ],
)
def test_lists_of_attacks_are_multipliers(tree):
    wins = {"ash>fern:1.5", "fern>brine:1.5", "brine>ash:1.5", "mist>brine"}
    assert said(json.dumps(tree)) == wins | {"ash=mist", "fern=mist"}
    assert found(json.dumps(tree)) == []


def test_a_plain_value_among_the_moves_records_is_named():
    assert 'Ignored keys: "well"' in reading(TREES["records by name"] + "\nwell: deep").read_as


def test_a_record_with_no_name_is_refused_with_its_place():
    text = "- {name: rock, beats: [paper]}\n- {beats: [rock]}"
    assert refusal(text).detail == 'The entry at line 2, column 3 has no move under "name"'


@pytest.mark.parametrize("key", ["wins", "victory", "winning outcomes"])
def test_an_opponent_may_follow_its_verb_or_a_blank(key):
    rules = {"rock": ["dents", "scissors"], "scissors": [" ", "paper"], "paper": ["hides", "rock"]}
    text = json.dumps([{"item": move, key: [rule]} for move, rule in rules.items()])
    assert verbs(text) == {"rock dents scissors", "scissors beats paper", "paper hides rock"}


def test_a_blank_entry_is_a_warning():
    text = BY_ID.replace('"3"}]', '"3"}, {verb: [""], other_id: ""}]')
    assert (said(text, direction="beats"), found(text, direction="beats")[0][0]) == (CLASSIC, "unread-line")


def test_cells_that_are_objects_offer_each_of_their_figures():
    text = "Ant: {Bee: {mean: 0.3, std: 0.1}}\nBee: {Ant: {mean: -0.3, std: 0.1}}"
    assert said(text, **offered(text)[0]) == {"ant>bee:0.3"}


def test_lists_that_name_each_other_may_run_either_way():
    text = "ant: [bee]\nbee: [cat, ant]\ncat: [ant]"
    assert (refusal(text).field, found(text, direction="beats")[0][0]) == ("direction", "contradiction")


def test_notes_are_no_rule_set_but_must_agree_with_it():
    text = f"_comment: It has no immunities.\nhands: {TREES['flow']}\nnotes: [Ask before you edit, {{}}]"
    assert said(text.replace("{}", "rock > scissors > paper > rock")) == CLASSIC
    assert refusal(text.replace("{}", "rock beats paper")).field == "unread"


def test_a_list_of_moves_under_another_key_is_asked_about():
    text = "owl: {beats: [rat], stuns: [fox]}\nrat: {beats: [fox], stuns: [owl]}\nfox: {beats: [owl]}"
    assert (refusal(text).field, said(text, key="beats")) == ("unread", {"owl>rat", "rat>fox", "fox>owl"})


def test_the_document_in_a_transcript_is_its_rule_set():
    rounds = [{"a": {"move": "Rock"}, "b": {"move": "Paper"}, "winner": "b"}] * 2
    assert said(json.dumps({"match": {"rounds": rounds}, "rule_set": json.loads(TREES["document"])})) == CLASSIC
