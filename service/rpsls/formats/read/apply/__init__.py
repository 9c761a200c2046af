"""Turning one reading into rules or results. Nothing here guesses, and what was not used is given back.

A shape becomes matchups (`matchups_of`), their cells are decoded (`cells.decoded`), and they become a game (`game_of`).
"""

from msgspec.structs import replace

from rpsls.formats.read.apply.cells import spelled_alike
from rpsls.formats.read.apply.matchups import Matchups, of_chart, of_graph, of_lists, of_sentences
from rpsls.formats.read.apply.pairs import of_pairs
from rpsls.formats.read.apply.remarks import unread_lines
from rpsls.formats.read.apply.results import played
from rpsls.formats.read.apply.rules import Applied, one_chart, two_sides
from rpsls.formats.read.options import Options, ignored
from rpsls.formats.read.shapes import Chart, Lists, Pairs, Sentences, Source


def matchups_of(source: Source, options: Options) -> Matchups:
    """Of the options, only `columns` and `key` need be settled."""
    match source.shape:
        case Chart() as chart:
            found = of_chart(chart)
        case Pairs() as pairs:
            found = of_pairs(pairs, options, has_byes=not (source.moves or source.says.scale))
        case Lists() as lists:
            found = of_lists(lists, options)
        case Sentences() as sentences:
            found = of_sentences(sentences)
        case graph:
            found = of_graph(graph)
    return replace(
        found, cells=spelled_alike([*found.cells, *source.ties], source), findings=[*source.findings, *found.findings]
    )


def game_of(source: Source, found: Matchups, options: Options) -> Applied:
    """The game in matchups whose cells have been decoded."""
    if source.second_moves and not options.sides:
        rows = {move.name for move in source.moves}
        notes = [
            *found.notes,
            *ignored("columns", (move.name for move in source.second_moves if move.name not in rows)),
        ]
        found = replace(found, cells=[cell for cell in found.cells if cell.opponent in rows], notes=notes)
    game = (played if options.scale == "record" else two_sides if options.sides else one_chart)(source, found, options)
    # Prose beside results comments on them. A line among games that are sentences may be one more game.
    may_hold_rules = isinstance(source.shape, Sentences) or not game.tally
    lines = unread_lines(source, [*source.asides, *found.asides], game.review.rule_set) if may_hold_rules else ()
    unused = [each for each in found.unused if not (each.place and game.tally)]  # A log may have byes.
    return replace(game, unused=[*unused, *game.unused, *lines], notes=[*source.notes, *found.notes, *game.notes])
