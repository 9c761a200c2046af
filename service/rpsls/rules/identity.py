"""A rule set's id: the SHA-256 of its normal form as RFC 8785 JSON, with defaults left out."""

from hashlib import sha256

from msgspec import Raw, json

from rpsls.rules.document import PLAIN_VERB, Move, Rule, RuleSet, decimal


def identify(rule_set: RuleSet) -> str:
    return sha256(canonical(rule_set)).hexdigest()


def canonical(rule_set: RuleSet) -> bytes:
    # Every key is ASCII and every number is written out below, so sorted compact JSON is RFC 8785.
    moves = [_move(move) for move in rule_set.moves]
    form = _given(name=rule_set.name, credit=rule_set.credit, moves=moves, ties=rule_set.ties)
    return json.encode(form | {"rules": [_rule(rule) for rule in rule_set.rules]}, order="sorted")


def _move(move: Move) -> dict[str, object]:
    return _given(name=move.name, aliases=move.aliases, gesture=move.gesture)


def _rule(rule: Rule) -> dict[str, object]:
    form: dict[str, object] = {"winner": rule.winner, "loser": rule.loser}
    if rule.verb != PLAIN_VERB:
        form["verb"] = rule.verb
    if rule.weight != 1:
        form["weight"] = Raw(decimal(rule.weight))
    return form


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
