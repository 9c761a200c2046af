"""Our own document, as JSON and as YAML: one move, rule, tie, side or row of payoffs a line, with defaults left out."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from rpsls.formats.write.quoting import quoted
from rpsls.rules.document import PLAIN_VERB, Move, Rule, RuleSet, decimal

# What YAML 1.1 and 1.2 both take as text when it has no quotes.
_BARE_YAML = re.compile(r"(?!(?i:y|n|yes|no|on|off|true|false|null)\Z)[^\W\d_]\w*(?:[ -]\w+)*")

_Value = str | float | Sequence["_Value"] | Mapping[str, "_Value"]


def as_json(rule_set: RuleSet) -> str:
    def field(key: str, value: str | list[str]) -> str:
        written = value if isinstance(value, str) else "[\n    " + ",\n    ".join(value) + "\n  ]" if value else "[]"
        return f'  "{key}": {written}'

    return "{\n" + ",\n".join(field(*entry) for entry in _fields(rule_set, quoted)) + "\n}\n"


def as_yaml(rule_set: RuleSet) -> str:
    def field(key: str, value: str | list[str]) -> str:
        written = f" {value}" if isinstance(value, str) else "".join(f"\n  - {line}" for line in value) or " []"
        return f"{key}:{written}\n"

    return "".join(field(*entry) for entry in _fields(rule_set, _yaml_text))


def _yaml_text(text: str) -> str:
    return text if _BARE_YAML.fullmatch(text) else quoted(text)


def _fields(rule_set: RuleSet, spell: Callable[[str], str]) -> Iterator[tuple[str, str | list[str]]]:
    """The document's keys, each with its value on one line or with a line for each entry."""

    def inline(value: _Value) -> str:
        match value:
            case str():
                return spell(value)
            case float() | int():
                return decimal(value)
            case Mapping():
                return "{" + ", ".join(f"{spell(key)}: {inline(entry)}" for key, entry in value.items()) + "}"
        return f"[{', '.join(map(inline, value))}]"

    if rule_set.name:
        yield "name", inline(rule_set.name)
    if rule_set.credit:
        yield "credit", inline(rule_set.credit)
    if rule_set.out_of:
        yield "out_of", inline(rule_set.out_of)
    if rule_set.sides:
        yield "sides", [inline({"name": side.name, "moves": list(map(_move, side.moves))}) for side in rule_set.sides]
        yield "payoffs", [inline(row) for row in rule_set.payoffs or ()]
        return
    yield "moves", [inline(_move(move)) for move in rule_set.moves]
    yield "rules", [inline(_rule(rule)) for rule in rule_set.rules]
    if rule_set.ties:
        yield "ties", [inline(tie) for tie in rule_set.ties]


def _move(move: Move) -> _Value:
    more: dict[str, _Value] = {"aliases": list(move.aliases), "gesture": move.gesture or ""}
    more = {key: value for key, value in more.items() if value}
    return {"name": move.name, **more} if more else move.name


def _rule(rule: Rule) -> _Value:
    form: dict[str, _Value] = {"winner": rule.winner}
    if rule.verb != PLAIN_VERB:
        form["verb"] = rule.verb
    form["loser"] = rule.loser
    if rule.weight != 1:
        form["weight"] = rule.weight
    return form
