"""The first step of applying a reading: from a shape to its matchups."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rpsls.formats.read.language.grammar import SIGNS, knows
from rpsls.formats.read.language.numbers import is_result, most, number_of
from rpsls.formats.read.language.vocabulary import LOSS, TIE, WIN, has, phrase_of, says, side_of
from rpsls.formats.read.options import Options, ignored, quoted, some
from rpsls.formats.read.shapes import Aside, Chart, Lists, Matchup, Sentences, sides_in, texts_of
from rpsls.formats.read.syntax.parts import Edge, Graph, cell_at
from rpsls.rules.findings import Finding
from rpsls.rules.names import fold
from rpsls.text import listed

_DOES = {WIN: "beats", LOSS: "loses to", TIE: "ties with"}


class Unused(NamedTuple):
    """Something in the file that could change the verdict, and the option that says what to do with it."""

    option: str
    message: str
    place: str | None = None
    columns: Sequence[str] = ()


class Matchups(Struct, frozen=True):
    cells: Sequence[Matchup]
    how: str = ""  # Left out for a chart, which is told by its cells.
    side_names: tuple[str, str] | None = None
    is_rows: bool = False  # One after another, so they could be a log.
    one_game_each: bool = False  # In a log, a score such as 3-1 is then one win, and not a record of four games.
    is_two_way: bool = False  # Each win should be listed by both of its moves.
    unused: Sequence[Unused] = ()
    asides: Sequence[Aside] = ()
    notes: Sequence[str] = ()
    findings: Sequence[Finding] = ()


def of_chart(chart: Chart) -> Matchups:
    cells = [
        Matchup(row[0].text, opponent, (cell := cell_at(row, column)).place or row[0].place, cell.text)
        for row in chart.rows
        for column, opponent in chart.opponents.items()
    ]
    if chart.has_verbs and any(": " in text for text in texts_of(cells)):
        parts = (cell.text.partition(": ") for cell in cells)
        cells = [
            c._replace(text=text, verb=verb) if verb else c for c, (text, _, verb) in zip(cells, parts, strict=True)
        ]
    asides = [(row[0].text, row[i]) for row in chart.rows for i in range(1, len(row)) if i not in chart.opponents]
    return Matchups(cells, side_names=sides_in(chart.corner), asides=asides)


def of_sentences(sentences: Sentences) -> Matchups:
    def decided(rule: Matchup) -> Matchup:
        side = SIGNS.get(rule.text, side_of(rule.text))
        verb = "" if rule.text in SIGNS or side in (LOSS, TIE) else rule.text.lower() if knows(rule.text) else rule.text
        return rule.decided(side, verb)

    return Matchups([*map(decided, sentences.rules)], "sentences", is_rows=True)


def of_graph(graph: Graph) -> Matchups:
    """An arrow runs from winner to loser, unless its label says otherwise."""

    def decided(edge: Edge) -> Matchup:
        numeric = not edge.margin and edge.label[:1].isdigit() and number_of(edge.label) is not None
        label, weight = ("", edge.label) if numeric else (edge.label, edge.margin)
        move, opponent = graph.nodes[edge.tail.text].text, graph.nodes[edge.head.text].text
        side, verb = (WIN, label) if edge.margin else phrase_of(move, label, opponent)
        # A plain line is a tie, unless its label says who wins.
        if edge.heads == 2 or (not edge.heads and (side is None or edge.margin)):
            side, verb = TIE, None
        return Matchup(move, opponent, edge.head.place, weight=weight).decided(side, verb)

    mixed = len({edge.broken for edge in graph.edges if edge.heads == 1}) > 1
    notes = ["Dashed and dotted arrows are read as solid ones are: remove any that are not wins."] * mixed
    return Matchups([*map(decided, graph.edges)], "a graph", notes=notes)


def keys_of(lists: Lists, options: Options) -> list[str]:
    """The keys to read: the caller's, or those of attacks, or those that say who wins, or else all."""
    wanted = [key for key in lists.entries if options.key and fold(key) == fold(options.key)]
    return wanted[:1] or [*lists.damage] or [k for k in lists.entries if lists.sides[k] is not None] or [*lists.entries]


def of_lists(lists: Lists, options: Options) -> Matchups:
    keys = keys_of(lists, options)
    others = [key for key in lists.entries if key not in keys]
    if keys == [*lists.damage]:
        found = _of_attacks(lists.entries, lists.damage)
    else:
        sides = {key: None if options.key and options.direction else lists.sides[key] for key in keys}
        cells = [cell for key in keys for cell in of_list(lists.entries[key], sides[key], key, options)]
        clauses = [
            ("its opponents" if side is None else f"the moves that it {_DOES[side]}")
            + f" under {quoted(key)}" * bool(key)
            for key, side in sides.items()
        ]
        found = Matchups(cells, f"each move with {listed(clauses)}", is_two_way={WIN, LOSS} <= {*sides.values()})
    if unread := [*lists.stakes, *(() if options.key else others)]:
        return replace(found, unused=[Unused("unread", f"What is under {some(unread)} was not read")])
    return replace(found, notes=[*found.notes, *ignored("fields", others)])


def has_results(entries: Sequence[Matchup], options: Options) -> bool:
    return any(c.text for c in entries) and bool(options.codes or most(is_result(c.text) for c in entries))


def of_list(entries: Sequence[Matchup], side: int | None, key: str, options: Options) -> Sequence[Matchup]:
    """To be listed is itself a win, a loss or a tie, unless each entry has a result of its own."""
    if side is None and has_results(entries, options):
        return entries
    own_verb = key if says(key, "vivid") else None

    def decided(entry: Matchup) -> Matchup:
        if not entry.text:
            return entry.decided(side, own_verb)
        if (number := number_of(entry.text)) is not None:
            return entry._replace(weight=entry.weight or f"{number:f}").decided(side, own_verb)
        said, verb = phrase_of(entry.move, entry.text, entry.opponent)
        # Under a key, `draws` or `falls on` is only how a move wins. It takes plainer words to overrule the key.
        return entry.decided(said if said is not None and (not key or has(entry.text, "exception")) else side, verb)

    return [decided(entry) for entry in entries if not entry.text or number_of(entry.text) != 0]


def _of_attacks(entries: Mapping[str, Sequence[Matchup]], damage: Mapping[str, tuple[str, str]]) -> Matchups:
    cells, findings = dict[tuple[str, str], Matchup](), []
    for key, (factor, how) in damage.items():
        for move, other, place, *_ in entries[key]:
            pair = (move, other) if how == "dealt" else (other, move)
            if (first := cells.setdefault(pair, Matchup(*pair, place, factor))).text != factor:
                message = f"{' hits '.join(pair)} at {factor}, but at {first.text} ({first.place}), which is used"
                findings.append(Finding("unequal-damage", "warning", message, pair, place))
    return Matchups([*cells.values()], findings=findings)
