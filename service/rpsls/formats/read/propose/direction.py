"""Which way a file's rules run, where no word says: by convention, unless something hints against it."""

from rpsls.formats.read.apply.matchups import Matchups, has_results, keys_of
from rpsls.formats.read.language.vocabulary import LOSS, TIE, has, hints_at_losses, outcome_of, side_of_key
from rpsls.formats.read.options import FIGURES, Options, quoted, some
from rpsls.formats.read.propose.guess import Guess, ask, assume
from rpsls.formats.read.shapes import Chart, Lists, Pairs, Sentences, Source
from rpsls.rules.document import RuleSet
from rpsls.rules.names import fold
from rpsls.text import listed

# In the games that everyone knows, each move of these chains beats the next, and these rules are backwards.
_WELL_KNOWN = {"Scissors beats Rock": "rock scissors paper rock", "Fire beats Water": "grass water fire"}
_WHOSE = "Each cell is taken to be the result of its row, or its outer key, against the other move."


def depends_on_direction(found: Matchups) -> bool:
    texts = {cell.text for cell in found.cells if not cell.stated}
    return any(text and outcome_of(text) != TIE for text in texts)


def guess_direction(source: Source, found: Matchups, options: Options) -> Guess | None:
    if options.direction or not depends_on_direction(found):
        return None
    assumption, question, labels = _convention(source, found, options)
    if isinstance(source.shape, Sentences) and any(side_of_key(label) == LOSS for label in source.labels):
        return assume("direction", "loses-to", assumption.replace("to win", "to lose"))
    hints = [text for text in (*source.labels, *labels) if hints_at_losses(text, names_rows=True)]
    hints += [text for text in source.captions if hints_at_losses(text, names_rows=False)]
    if hints and not (question := source.question or question):
        question = f"The file says {quoted(hints[0])}: does a move beat those given with it, or lose to them?"
        return ask("direction", ["loses-to", "beats"], question)
    if question := source.question or question:
        return ask("direction", ["beats", "loses-to"], question)
    return assume(
        "direction", "beats", "" if any(has(x, "attacker") for x in (*source.labels, *labels)) else assumption
    )


def _convention(source: Source, found: Matchups, options: Options) -> tuple[str, str, list[str]]:
    """What is assumed, or else asked, of this shape, and the words that name whoever comes first."""
    match source.shape:
        case Chart():
            return _WHOSE, "", []
        case Pairs():
            roles = options.roles()
            if not roles.keys() & {"result", "winner", "loser", "verb", *FIGURES}:
                return "", f"Does {quoted(roles['move'])} beat {quoted(roles['opponent'])}, or lose to it?", []
            if roles.keys() & {"winner", "loser", "losses"}:
                return "", "", []
            return "" if roles.keys() & {*FIGURES} else _WHOSE, "", [roles["move"], roles.get("result", "")]
        case Lists(damage=damage) as lists if keys_of(lists, options) == [*damage]:
            said = listed([f"{quoted(key)} is {factor} {how}" for key, (factor, how) in damage.items()])
            return f"The lists are taken to be damage: {said}. Any other attack is 1×.", "", []
        case Lists() as lists:
            keys = keys_of(lists, options)
            if has_results(lists.entries[keys[0]], options):
                return _WHOSE, "", keys
            if keys[0]:
                return "", f"Does each move beat the moves under {quoted(keys[0])}, or lose to them?", []
            pairs = {cell.pair for cell in found.cells if not cell.stated}
            both = next((f"{a} and {b}" for a, b in sorted(pairs) if a != b and (b, a) in pairs), None)
            question = f"{both} list each other: does each move beat those in its list, or lose to them?"
            return "Each move is taken to beat those after it.", question if both else "", []
        case Sentences(rules=rules):
            verbs = some((r.text for r, cell in zip(rules, found.cells, strict=True) if not cell.stated), "or")
            return f"The move before {verbs} is taken to win.", "", []
    return "Each arrow is taken to point from the winner to the loser.", "", []


def doubt_direction(rule_set: RuleSet) -> Guess | None:
    """A well-known game that comes out backwards is a hint against the convention."""
    known = {
        move.name: name
        for move in rule_set.moves
        if (name := fold(move.name)) in " ".join(_WELL_KNOWN.values()).split()
    }
    wins = {(known[r.winner], known[r.loser]) for r in rule_set.rules if r.winner in known and r.loser in known}
    for backwards, chain in _WELL_KNOWN.items():
        names = chain.split()
        if all(pair in wins and pair[::-1] not in wins for pair in zip(names[1:], names, strict=False)):
            return ask("direction", ["loses-to", "beats"], f"Read the usual way, {backwards}. Is that right?")
    return None
