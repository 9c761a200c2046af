"""The lines around the rules, which must not hold a rule that was left out."""

import re
from collections.abc import Iterator
from itertools import chain

from rpsls.formats.read.apply.matchups import Unused
from rpsls.formats.read.language.grammar import SIGNS, Parts, Sentence, clauses_of, is_name, knows, sentences_of
from rpsls.formats.read.language.vocabulary import LOSS, TIE, has, plain, says, side_of
from rpsls.formats.read.options import quoted, some
from rpsls.formats.read.shapes import Matchup, Sentences, Source
from rpsls.rules.document import RuleSet
from rpsls.rules.names import fold

_SCORE = re.compile(r"[0-9.]+(?:[-–:][0-9.]+$|[%x×])")


def unread_lines(source: Source, rule_set: RuleSet) -> Iterator[Unused]:
    """Those that could change the verdict. Where the rules are themselves prose, to name a move is enough."""
    if not source.remarks and not source.other_rules:
        return
    is_prose = isinstance(source.shape, Sentences)
    moves = [*rule_set.moves, *(move for side in rule_set.sides or () for move in side.moves)]
    names = {fold(move.name) for move in moves}
    spellings = sorted(filter(None, map(plain, names)), key=len, reverse=True)
    mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, spellings)) or '(?!)'})\b")
    wins = {(fold(rule.winner), fold(rule.loser)) for rule in rule_set.rules}
    ties = {frozenset(map(fold, tie)) for tie in rule_set.ties}

    def is_known(rule: Matchup) -> bool:
        side, pair = SIGNS.get(rule.text, side_of(rule.text)), (fold(rule.move), fold(rule.opponent))
        if side is None:  # Any words between two names may be a verb, or only a remark.
            return pair in wins or (pair[::-1] in wins if is_prose else not {*pair} <= names)
        return frozenset(pair) in ties if side == TIE else (pair[::-1] if side == LOSS else pair) in wins

    def matters(sentence: Sentence, *, is_lead_in: bool) -> bool:
        words = " ".join(plain(" ".join(piece.words)) for piece in sentence)
        rules, is_doubtful = clauses_of(sentence, names, "")
        if rules and not is_doubtful and not is_lead_in:
            return not all(map(is_known, rules))
        if has(words, "absolute") or any(parts and _is_rule(parts, is_prose=is_prose) for *_, parts in sentence):
            return True
        named = {*mention.findall(words)}
        # `Pick rock, paper or scissors` only lists the moves, and `If both pick rock, it is a tie` is always so.
        is_list = re.search(r"@(?: (?:\w{1,3} )?@){2}|@ or @", mention.sub("@", words))
        if not named or words in named or (len(named) == 1 and has(words, "mirror")):
            return False
        has_score = len(named) > 1 and any(map(_SCORE.match, chain(*(piece.words for piece in sentence))))
        return has_score or has(mention.sub("", words), "verdict") or (is_prose and not is_list and not is_lead_in)

    for line in source.remarks:
        if any(matters(sentence, is_lead_in=line.text.endswith(":")) for sentence in sentences_of(line.text)):
            yield Unused(
                "unread",
                f"{quoted((line.escaped or line.text).strip())} could be a rule, but was not read as one",
                line.place,
            )
    for rule in source.other_rules:
        if not names.isdisjoint(map(fold, rule.pair)) and not is_known(rule):
            yield Unused("unread", f"Another block has a rule about {some(rule.pair)} that was not read", rule.place)


def _is_rule(parts: Parts, *, is_prose: bool) -> bool:
    """Whether a clause is plainly a rule, though about moves that the game does not have."""
    subject, verb, other = parts
    is_verb = knows(verb) or (is_prose and verb.endswith("s"))
    return is_verb and is_name(subject) and (says(other, "everyone") or (subject.istitle() and other.istitle()))
