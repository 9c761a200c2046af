"""From a file's parts to its rules or results. Nothing here knows the syntax of a format."""

from functools import partial
from math import comb

from rpsls.formats.read.meaning.from_graph import read_graph
from rpsls.formats.read.meaning.from_prose import search_prose
from rpsls.formats.read.meaning.from_table import read_table
from rpsls.formats.read.meaning.from_tree import search_tree
from rpsls.formats.read.meaning.moves import fits
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.sets import Found, attempt, choose, likely
from rpsls.formats.read.options import Format, NotRules, Options, Unreadable
from rpsls.formats.read.syntax.parts import Graph, Part

_PAGES = ("markdown", "sentences", "xlsx")
_EXPECTED: dict[type, str] = {
    list: 'a chart with the same moves across and down, or columns such as "Winner" and "Loser" or "Move" and "Beats"',
    dict: 'lines such as "Rock crushes Scissors", or a table with commas, tabs or bars between its cells, not spaces',
    Graph: "arrows from each move to those that it beats",
}
_EXPECTED_IN_TREES = 'each move with those it beats, such as {"Rock": ["Scissors"]}, or records of "winner" and "loser"'


def interpret(parts: list[Part], options: Options) -> tuple[Format, Rulebook]:
    """In a README, tables come first. Its prose comes next, unless a block of code has more to say."""
    found = [(part, _search(part, options)) for part in parts]
    pages = [(part.content, each) for part, sets in found if part.format in _PAGES for each in sets]
    tables, prose = ([each for content, each in pages if isinstance(content, kind)] for kind in (list, dict))
    others = [each for _, sets in found for each in likely(sets) if each not in tables and each not in prose]
    best = likely(tables) or max(prose, others, key=_size) or [each for _, sets in found for each in sets][:1]
    if not best:
        expected = _EXPECTED.get(type(parts[0].content), _EXPECTED_IN_TREES)
        raise Unreadable(f"Read as {parts[0].format}, the file has no rules. Expected {expected}.", "format")
    book = choose(best, options)
    part = next(part for part, sets in found if any(result is book for _, result in sets))
    book.name = book.name or (part.title if fits(part.title) else None)
    _warn_of_rules_left_out(book, [] if best[1:] or best is prose else prose)
    book.ignore("sheets", (other.name for other, sets in found if other.format == "xlsx" and not likely(sets)))
    return part.format, book


def _size(found: list[Found]) -> tuple[bool, float]:
    """A whole game counts for most, and a question for more than a stray sentence or two."""
    books = [book for _, book in found if isinstance(book, Rulebook)]
    whole = any(len(book.statements) >= max(3, comb(len(book.moves.drafts), 2)) for book in books)
    return whole, max((len(book.statements) or 3 for book in books), default=2.5 if found else 0)


def _search(part: Part, options: Options) -> list[Found]:
    match part.content:
        case Unreadable() as problem:
            return [(part.name, NotRules(problem.detail, problem.field))]
        case list() as rows:
            return attempt(partial(read_table, rows), options, part.captions, part.name)
        case Graph() as graph:
            return attempt(partial(read_graph, graph), options, part.captions, part.name)
        case dict() as prose:
            return search_prose(prose, options)
        case tree:
            return [(name or part.name, result) for name, result in search_tree(tree, options, part.captions)]


def _warn_of_rules_left_out(book: Rulebook, prose: list[Found]) -> None:
    read = {(said.first, said.second) for said in book.statements if not said.tie}
    for said in (said for _, other in prose if read and isinstance(other, Rulebook) for said in other.statements):
        pair = book.moves.find(said.first), book.moves.find(said.second)
        if any(pair) and pair not in read and not said.tie:
            message = f"The prose has {said.first} beating {said.second}, which the rules that were read do not"
            book.findings.warning("unread-line", message, (), said.place)
