"""A game as a Graphviz digraph that lays itself out in a circle."""

from math import cos, sin, tau

from rpsls.rules.document import PLAIN_VERB, decimal
from rpsls.rules.game import SymmetricGame

_STYLE = (
    "layout=neato",
    "outputorder=edgesfirst",
    'size="40,40"',
    "node [fontname=Helvetica, style=filled, fillcolor=aliceblue]",
    "edge [fontname=Helvetica, fontsize=12, color=gray60]",
    # This tells our reader that the tail wins, whatever the verbs and the graph's name may suggest.
    'edge [margin_won="1"]',
)


def as_dot(game: SymmetricGame) -> str:
    rule_set, size = game.rule_set, len(game.names)
    ids = {name: _id(name) for name in game.names}
    # In inches: room for the moves side by side, and for verbs between them.
    widest = 0.5 + 0.1 * max(map(len, game.names))
    radius = max(widest * size / 5, min(0.6 * size, 6))

    lines = list(_STYLE)
    if rule_set.out_of:
        lines.append(f'out_of="{decimal(rule_set.out_of)}"')
    for position, name in enumerate(game.names):
        angle = tau * position / size
        # Graphviz shows a node's id, but expands entities in it and keeps ids that start with % for itself.
        label = f", label={_label(name)}" if "&" in name or name[0] == "%" else ""
        lines.append(f'{ids[name]} [pos="{radius * sin(angle):.2f},{radius * cos(angle):.2f}!"{label}]')
    for rule in rule_set.rules:
        attributes = [] if rule.verb == PLAIN_VERB else [f"label={_label(rule.verb)}"]
        if rule.weight != 1:
            attributes += [f'margin_won="{decimal(rule.weight)}"', f'xlabel="by {decimal(rule.weight)}"']
        lines.append(f"{ids[rule.winner]} -> {ids[rule.loser]}" + (f" [{', '.join(attributes)}]" if attributes else ""))
    lines += [f"{ids[first]} -> {ids[second]} [dir=none, style=dotted]" for first, second in rule_set.ties]

    title = f"{_id(rule_set.name)} " if rule_set.name else ""
    return f"digraph {title}{{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _id(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _label(text: str) -> str:
    return _id(text.replace("&", "&amp;"))
