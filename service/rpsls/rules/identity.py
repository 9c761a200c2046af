"""A rule set's id: the SHA-256 of its normal form as RFC 8785 JSON, with defaults left out."""

from hashlib import sha256

from msgspec import Raw, json

from rpsls.rules.document import PLAIN_VERB, Move, Rule, RuleSet, decimal


def identify(rule_set: RuleSet) -> str:
    return sha256(canonical(rule_set)).hexdigest()


def canonical(rule_set: RuleSet) -> bytes:
    # Every key is ASCII and every number is written out below, so sorted compact JSON is RFC 8785.
    form = _given(name=rule_set.name, credit=rule_set.credit, out_of=rule_set.out_of and _number(rule_set.out_of))
    if rule_set.sides:
        form["sides"] = [{"name": side.name, "moves": list(map(_move, side.moves))} for side in rule_set.sides]
        form["payoffs"] = [list(map(_number, row)) for row in rule_set.payoffs or ()]
    else:
        form |= _given(moves=list(map(_move, rule_set.moves)), ties=rule_set.ties)
        form["rules"] = list(map(_rule, rule_set.rules))
    return json.encode(form, order="sorted")


def _move(move: Move) -> dict[str, object]:
    return _given(name=move.name, aliases=move.aliases, gesture=move.gesture)


def _rule(rule: Rule) -> dict[str, object]:
    form: dict[str, object] = {"winner": rule.winner, "loser": rule.loser}
    if rule.verb != PLAIN_VERB:
        form["verb"] = rule.verb
    if rule.weight != 1:
        form["weight"] = _number(rule.weight)
    return form


def _number(value: float) -> Raw:
    return Raw(decimal(value))


def _given(**fields: object) -> dict[str, object]:
    return {name: value for name, value in fields.items() if value}
