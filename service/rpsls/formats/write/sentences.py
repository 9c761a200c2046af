"""A game in English, one rule a line. Where a reader would have to guess at the words, the names are quoted."""

import re

from rpsls.formats.read.language.grammar import sentences_of
from rpsls.formats.read.language.vocabulary import WIN, says, side_of
from rpsls.formats.write.quoting import heading, quoted
from rpsls.rules.document import PLAIN_VERB, decimal
from rpsls.rules.game import SymmetricGame

_TIE = "ties with"

# Words that a reader takes for grammar, and verbs that it takes to say nothing of who wins.
_GRAMMAR = re.compile(
    "a|all|an|and|are|because|but|by|dr|each|else|every|everything|is|mr|na|none|nothing|null|or|st|the|to|whereas"
    "|which|while|with"
)
_ACTION = re.compile("(?!(?:does|faces|gets|means|meets|plays|unless|versus|whereas)$)[a-z]{3,}s")


def as_sentences(game: SymmetricGame) -> str:
    rule_set = game.rule_set
    names = set(filter(_is_plain_name, game.names))
    verbs = {verb for verb in {*game.verbs.values()} if _is_plain_verb(verb) and game.roster.get(verb) is None}

    def sentence(first: str, verb: str, second: str, weight: float = 1) -> str:
        if not (first in names and second in names and (verb in verbs or verb == _TIE)):
            first, second = quoted(first), quoted(second)
        return f"{first} {verb} {second}{'' if weight == 1 else f' by {decimal(weight)}'}.\n"

    # A win that is worded as a tie would read back as one.
    wins = [sentence(r.winner, PLAIN_VERB if r.verb == _TIE else r.verb, r.loser, r.weight) for r in rule_set.rules]
    scale = f"Scores are out of {decimal(rule_set.out_of)}.\n" if rule_set.out_of else ""
    return "".join([heading(rule_set.name), scale, *wins, *(sentence(a, _TIE, b) for a, b in rule_set.ties)])


def _is_plain_name(name: str) -> bool:
    grammar = _GRAMMAR.fullmatch(name.casefold()) or says(name, "conjunction", "everyday")
    return name.isalpha() and sentences_of(name) == [[([name], "", None)]] and side_of(name) is None and not grammar


def _is_plain_verb(verb: str) -> bool:
    return bool(_ACTION.fullmatch(verb)) and side_of(verb) in (None, WIN)
