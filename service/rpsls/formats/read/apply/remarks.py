"""The lines around the rules, which must not hold a rule that was left out."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, product

from rpsls.formats.read.apply.matchups import Unused
from rpsls.formats.read.language.grammar import SIGNS, Parts, Sentence, clauses_of, is_name, knows, sentences_of
from rpsls.formats.read.language.vocabulary import LOSS, TIE, has, plain, says, side_of
from rpsls.formats.read.options import quoted, some
from rpsls.formats.read.shapes import Aside, Matchup, Sentences, Source
from rpsls.formats.read.syntax.parts import MAX_WORDS, limit, scalar, texts
from rpsls.rules.document import RuleSet
from rpsls.rules.names import fold

_SCORE = re.compile(r"[0-9.]+(?:[-–:][0-9.]+$|[%x×])")


def unread_lines(source: Source, asides: Sequence[Aside], rule_set: RuleSet) -> Iterator[Unused]:
    """Those that could change the verdict. Where the rules are themselves prose, to name a move is enough."""
    if not source.remarks and not source.other_rules and not asides:
        return
    is_prose = isinstance(source.shape, Sentences)
    moves = [*rule_set.moves, *(move for side in rule_set.sides or () for move in side.moves)]
    names = {fold(move.name) for move in moves}
    spellings = sorted(filter(None, map(plain, names)), key=len, reverse=True)
    mention = re.compile(rf"\b({'|'.join(map(re.escape, spellings)) or '(?!)'})\b")
    wins, ties = _outcomes(rule_set)
    by_spelling = {plain(name): name for name in names}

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

    def differs(sentence: Sentence, owner: str) -> bool:
        """A note is expected to speak of moves, so it must give a result between two that the rules do not."""
        rules, is_doubtful = clauses_of(sentence, names, "")
        rules = [r for r in rules if {*map(fold, r.pair)} <= names or _is_rule((r.move, r.text, r.opponent))]
        if rules and not is_doubtful:
            return not all(map(is_known, rules))
        *parts, ending = mention.split(" ".join(plain(" ".join(piece.words)) for piece in sentence))
        verbs, named = parts[::2], [by_spelling[spelling] for spelling in parts[1::2]]
        # `also beats Paper` is about the move of its row.
        said = [Matchup(a, b, "", verb) for (a, b), verb in zip(pairwise([owner, *named]), verbs, strict=True)]
        has_verdict = any(has(words, "verdict") for words in (*verbs[1:], ending) if not knows(words))
        return any(knows(rule.text) and not is_known(rule) for rule in said) or (has_verdict and len({*named}) > 1)

    cells = ((owner, note) for owner, value in asides for note in texts(value) or [scalar(value)])
    notes = [(owner, note) for owner, note in cells if mention.search(" ".join(map(plain, note.text.split())))]
    limit(sum(len(note.text.split()) for _, note in notes), MAX_WORDS, "words in notes about its moves")
    lines = [
        x for x in source.remarks if any(matters(s, is_lead_in=x.text.endswith(":")) for s in sentences_of(x.text))
    ]
    lines += [note for owner, note in notes if any(differs(s, owner) for s in sentences_of(note.text))]
    for line in lines:
        message = f"{quoted((line.escaped or line.text).strip())} could be a rule, but was not read as one"
        yield Unused("unread", message, line.place)
    for rule in source.other_rules:
        if not names.isdisjoint(map(fold, rule.pair)) and not is_known(rule):
            yield Unused("unread", f"Another block has a rule about {some(rule.pair)} that was not read", rule.place)


def _outcomes(rule_set: RuleSet) -> tuple[set[tuple[str, str]], set[frozenset[str]]]:
    """Each winner with its loser, and the pairs that tie."""
    gains = [(rule.winner, rule.loser, 1.0) for rule in rule_set.rules] + [(a, b, 0) for a, b in rule_set.ties]
    if rule_set.sides and rule_set.payoffs:
        pairs = product(*(side.moves for side in rule_set.sides))
        gains += [(a.name, b.name, gain) for (a, b), gain in zip(pairs, chain(*rule_set.payoffs), strict=False)]
    wins = {(fold(a), fold(b)) if gain > 0 else (fold(b), fold(a)) for a, b, gain in gains if gain}
    return wins, {frozenset((fold(a), fold(b))) for a, b, gain in gains if not gain}


def _is_rule(parts: Parts, *, is_prose: bool = False) -> bool:
    """Whether a clause is plainly a rule, though about moves that the game does not have."""
    subject, verb, other = parts
    is_verb = knows(verb) or (is_prose and verb.endswith("s"))
    return is_verb and is_name(subject) and (says(other, "everyone") or (subject.istitle() and other.istitle()))
