"""From a file's parts to the readings that fit them. All guessing is here, and each guess is the value of an option."""

from collections.abc import Sequence
from functools import partial
from itertools import chain

from msgspec import Struct
from msgspec.structs import asdict, replace

from rpsls.formats.read.apply import matchups_of
from rpsls.formats.read.apply.cells import decoded
from rpsls.formats.read.apply.matchups import Matchups, of_graph, of_lists
from rpsls.formats.read.apply.pairs import among
from rpsls.formats.read.moves import checked, fits, named
from rpsls.formats.read.options import NotRules, Options, Unreadable, ignored
from rpsls.formats.read.propose.columns import guess_columns
from rpsls.formats.read.propose.direction import guess_direction
from rpsls.formats.read.propose.guess import Guess
from rpsls.formats.read.propose.lists import guess_key
from rpsls.formats.read.propose.meaning import guess_codes, guess_log, guess_marks, guess_scale, guess_sides
from rpsls.formats.read.propose.prose import search_prose
from rpsls.formats.read.propose.sets import Found, attempt, extended, last_resort, likely
from rpsls.formats.read.propose.tables import find_table
from rpsls.formats.read.propose.trees import search_tree
from rpsls.formats.read.shapes import OUTCOMES, Chart, Lists, Matchup, Pairs, Sentences, Source, out_of
from rpsls.formats.read.syntax.parts import Graph, Part
from rpsls.problems import Problem
from rpsls.rules.names import fold

_EXPECTED: dict[type, str] = {
    list: 'a chart with moves across and down, or columns such as "Winner" and "Loser" or "Move" and "Beats"',
    dict: 'lines such as "Rock crushes Scissors", or a table with commas, tabs or bars between its cells, not spaces',
    Graph: "arrows from each move to those that it beats",
}
_EXPECTED_IN_TREES = 'each move with those it beats, such as {"Rock": ["Scissors"]}, or records of "winner" and "loser"'


class Proposal(Struct, frozen=True):
    """A reading as far as it is settled. With no `question` its options are all there, and its cells are decoded."""

    options: Options
    matchups: Matchups = Matchups(())
    written: Sequence[str] = ()  # The cells' texts, before they were decoded.
    guesses: Sequence[Guess] = ()
    question: Guess | None = None

    def then(self, guess: Guess | None) -> "Proposal":
        if not guess or guess.is_question:
            return replace(self, question=guess)
        return replace(self, options=replace(self.options, **guess.ways[0]), guesses=[*self.guesses, guess])


def propose(source: Source, given: Options) -> Proposal:
    """Settle each open option in turn, and stop at the first that the file leaves in doubt."""
    options = replace(source.says, **{name: value for name, value in asdict(given).items() if value is not None})
    so_far = Proposal(options).then(guess_columns(source, options) or guess_key(source, options))
    if so_far.question:
        return so_far
    found = matchups_of(source, so_far.options)
    so_far = replace(so_far, written=[*dict.fromkeys(cell.text for cell in found.cells if not cell.stated)])
    so_far = so_far.then(guess_marks(found, so_far.options))
    so_far = replace(so_far, matchups=(found := replace(found, cells=decoded(found.cells, so_far.options))))
    for guess in (guess_codes, guess_log, guess_sides, guess_scale, guess_direction):
        so_far = so_far if so_far.question else so_far.then(guess(source, found, so_far.options))
    return so_far


def find_sets(parts: list[Part], options: Options) -> list[Found]:
    """An offer's options are about the shape that was found without them, so they guide the search only if need be."""
    roles = options.roles()

    def will_do(source: Source | Problem) -> bool:
        if roles and isinstance(source, Source):
            return isinstance(source.shape, Pairs) and len(among(source.shape.columns, roles)) == len(roles)
        return isinstance(source, Source) and isinstance(source.shape, Lists)

    found = _best_sets(parts, replace(options, columns=None, key=None, sides=None))
    if (roles or options.key) and not any(will_do(each) for _, each in found):
        found = _best_sets(parts, replace(options, sides=None))
    # `sides` can make a table of statistics a chart, or match the columns of a chart to its rows by position.
    sources = [each for _, each in found if isinstance(each, Source)]
    are_apart = all(each.is_last_resort and each.second_moves for each in sources)
    if (options.sides and not sources) or (options.sides is False and are_apart):
        found = _best_sets(parts, options)
    if not found:
        expected = _EXPECTED.get(type(parts[0].content), _EXPECTED_IN_TREES)
        raise Unreadable(f"Read as {parts[0].format}, the file has no rules. Expected {expected}.", "format")
    return found


def _best_sets(parts: list[Part], options: Options) -> list[Found]:
    """In a README, tables come first. Its prose comes next, unless a block of code is more like a game."""
    found = [(part, [(name, _placed(each, part)) for name, each in _search(part, options)]) for part in parts]
    tables, prose, blocks = list[Found](), list[Found](), list[Found]()
    for part, sets in found:
        is_table = isinstance(part.content, list) and part.format in ("markdown", "xlsx")
        (tables if is_table else prose if isinstance(part.content, dict) else blocks).extend(sets)
    # Prose that speaks of a chart's columns is about that chart.
    spoken = {fold(move.name) for _, each in prose if isinstance(each, Source) for move in each.moves}
    sources = ((name, each) for name, each in tables if isinstance(each, Source))
    charts: list[Found] = [(name, s) for name, s in sources if any(fold(m.name) in spoken for m in s.second_moves)]
    best = likely(tables) or charts or max(prose, likely(blocks), key=_rules_per_move) or last_resort(tables + blocks)
    page = parts[0].content if isinstance(parts[0].content, dict) and best is not prose else {}
    chosen = {id(each) for _, each in best}
    left_out = [
        part.name or part.format
        for part, sets in found[bool(page) or best is prose :]
        if not any(id(x) in chosen for _, x in sets) and (sets or part.format == "xlsx")
    ]
    notes = ignored("sheets" if parts[0].format == "xlsx" else "tables and blocks", left_out)
    lines = {name: page.get(name, []) if best[1:] else [*chain(*page.values())] for name, _ in best}
    others = [rule for _, each in likely(blocks) if id(each) not in chosen for rule in _outcomes(each)]
    return [
        (name, extended(x, remarks=lines[name], other_rules=others, notes=notes) if isinstance(x, Source) else x)
        for name, x in best
    ]


def _outcomes(found: Source | Problem) -> list[Matchup]:
    """Who beats whom in a graph or in lists, read the usual way."""
    if isinstance(found, Problem) or not isinstance(shape := found.shape, Graph | Lists):
        return []
    cells = (of_graph(shape) if isinstance(shape, Graph) else of_lists(shape, Options())).cells
    return [cell for cell in cells if cell.text in OUTCOMES.values() and cell.move != cell.opponent]


def _search(part: Part, options: Options) -> list[Found]:
    match part.content:
        case Unreadable() as problem:
            return [(part.name, NotRules(problem.detail, problem.field))]
        case list() as rows:
            return attempt(partial(find_table, rows, options), part.name, captions=part.captions)
        case Graph() as graph:
            return attempt(partial(_find_graph, graph), part.name, captions=[*part.captions, *graph.captions])
        case dict() as prose:
            return search_prose(prose, options)
        case tree:
            return [(name or part.name, result) for name, result in search_tree(tree, options, part.captions)]


def _placed(found: Source | Problem, part: Part) -> Source | Problem:
    if isinstance(found, Problem):
        return found
    return replace(found, format=part.format, name=found.name or (part.title if fits(part.title) else None))


def _find_graph(graph: Graph) -> Source | None:
    name = checked(graph.name, "the top") if graph.name else None
    question = "" if graph.directed else "The graph has no arrows: in `a -- b`, does a beat b, or lose to it?"
    moves, total = named(graph.nodes.values(), once=True), out_of(graph.out_of, "the top")
    return (
        Source(graph, moves=moves, name=name, out_of=total, labels=[graph.name], question=question) if moves else None
    )


def _rules_per_move(found: list[Found]) -> float:
    """A game has a rule for each move at least, and a flowchart or a stray sentence has fewer."""

    def density(source: Source | Problem) -> float:
        match source:
            case Source(shape=Sentences(rules=rules) | Graph(edges=rules)):
                return len(rules) / max(len(source.moves), 1)
            case Source(shape=Lists(entries=entries)):
                return max(map(len, entries.values())) / max(len(source.moves), 1)
            case Source(shape=Chart() | Pairs()):
                return 0.99
        return 0.7

    return max((density(source) for _, source in found), default=0)
