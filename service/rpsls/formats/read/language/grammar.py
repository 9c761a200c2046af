"""The grammar of a rule in words: who does what to whom."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from rpsls.formats.read.language.vocabulary import LOSS, NOTHING, TIE, WIN, WORDS, has, plain, says, side_of
from rpsls.formats.read.shapes import Matchup
from rpsls.formats.read.syntax.parts import limit
from rpsls.rules.document import MAX_PAIRS
from rpsls.rules.names import fold

BULLET = re.compile(r"^(?>[-*+•>\s]++|\d{1,5}(?:[.)](?!\d)| [-–] ))*+")
BY = r" \(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?"
SIGNS = {">": WIN, "<": LOSS, "=": TIE, "->": None, "-->": None, "→": None, "=>": None}

_ASIDE = re.compile(
    r"\((?!by [0-9])[^()]*+\)|~~[^~]++~~| (?:because|by \w+ing (?:its?|the|them|their))\b[^,.;]*+|[*`\"“”]"
    r"|\b[Aa]s (?:we|you|it|is|ever|always|usual)\b[^,.;]{0,32}+,"
)
_EMOJI = re.compile(r":[a-z_]++:|[\u200b-\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]")
_STOP = re.compile(r"(?<!\bMr)(?<!\bDr)(?<!\bSt)[.!?;](?:\s|$)|[。；]")
_JOINT = re.compile(rf"(?<![0-9]),|,(?![0-9])|[，、]|(?<!\S)(?:{WORDS['conjunction']}|AND|And|But|&)(?!\S)| (?=which )")
_SIGN = re.compile(r"(-->|[-=]?>++|<++|→)")
_LAST_ARTICLE = re.compile(" (?:the|an|el|il|l[aoe]s?)$")
_POINTS = re.compile(r" (?:\(|for )\+?([0-9.]{1,9}) (?:points?|pts|damage|dmg)\b\)?")
_WEIGHT = re.compile(f"{BY}$")
# Sentences whose words are not spaced, or are not in the order of subject, verb and object.
_REWORDED = {
    re.compile(r"(?i)^(\w[\w ]{0,63}?) vs?\.? (\w[\w ]{0,63}?)\W++\1 wins"): r"\1 beats \2",
    re.compile(r"(?i)^(\w[\w ]{0,63}?) vs?\.? (\w[\w ]{0,63}?)\W++\2 wins"): r"\2 beats \1",
    re.compile(r"(?<=[一-鿿])(克制|战胜|打败|胜过|勝過|输给|輸給|负于|[胜勝赢贏克])(?=[一-鿿])"): r" \1 ",
    re.compile(r"(?<=\w)は(\w{1,32}?)に(勝|負け)\w*"): r" \2 \1",
    re.compile(r"(?<=\w)[은는] (\w{1,32}?)(?:[을를]|에게) (이긴다|진다)"): r" \2 \1",
    re.compile(
        r"(?i)(^|[.;] )(\w[\w ]{0,63}?) and (\w[\w ]{0,63}?) (?:tie|draw|are (?:even|tied|equal))(?=[.;]|$)"
    ): r"\1\2 ties with \3",
    re.compile(r"wird von (\w{1,64}) (?:geschlagen|besiegt)"): r"verliert gegen \1",
    re.compile(r"^(\w{1,64}) ?--> ?(\w{1,64}) ?: (.+)"): r"\1 \3 \2",
}
_UNUSUAL = re.compile(r" (?:[vV][sS]?\.?|von) | (?:tie|draw|even|tied|equal)\b|-->|[\u3040-\ud7af]")
_MAX_WORDS = 24

Parts = tuple[str, str, str]  # Subject, verb and object.


class Piece(NamedTuple):
    """What stands between two commas or `and`s. Its `parts` are told from its words alone."""

    words: list[str]
    weight: str
    parts: Parts | None


Sentence = list[Piece]


def sentences_of(line: str) -> list[Sentence]:
    text = _ASIDE.sub(" ", _POINTS.sub(r" by \1", BULLET.sub("", line)))
    # Emoji only adorn a rule, unless there is just a verb between two of them.
    unadorned = _EMOJI.sub(" ", text)
    words = unadorned.strip(" .!")
    if not (words.islower() and len(text.split()) == len(words.split()) + 2 and (" " not in words or knows(words))):
        text = unadorned
    for pattern, usual in _REWORDED.items() if _UNUSUAL.search(text) else ():
        text = pattern.sub(usual, text)
    return [pieces for sentence in _STOP.split(text) if sentence and (pieces := _pieces(sentence))]


def _pieces(sentence: str) -> Sentence:
    pieces: Sentence = []
    for part in _JOINT.split(sentence):
        part, weight, *_ = *_WEIGHT.split(" ".join(" ".join(_SIGN.split(part)).split())), ""
        words = part.split()
        if ":" in part:
            # `Rules: Rock beats Scissors` starts again after its colon, which `Rock: crushes Scissors` does not.
            colon = max((i + 1 for i, word in enumerate(words[:-3]) if word.endswith(":")), default=0)
            start = colon if colon and not knows(words[colon]) else 0
            words = [word.rstrip(":") for word in words[start:] if word.strip(":")]
        if words[:1] == ["which"] and pieces and (before := pieces[-1].parts):
            words[:1] = before[2].split()
        if words:
            pieces.append(Piece(words, weight, _split(words)))
    return pieces


@lru_cache(maxsize=4096)
def knows(verb: str) -> bool:
    return verb in SIGNS or side_of(verb) is not None


def is_name(words: str) -> bool:
    return words.count(" ") < 2 and not has(words, "everyday")


def bare(words: Sequence[str]) -> str:
    """Without an article. The `La` of `La Llorona` is part of a name."""
    small = len(words) > 1 and says(words[0], "small_article") and (words[0].islower() or words[1].islower())
    return " ".join(words[1:] if small or (len(words) > 1 and says(words[0], "article")) else words)


def _split(words: Sequence[str]) -> Parts | None:
    words = bare(words).split() if len(words) > 3 else words
    if not 3 <= len(words) <= _MAX_WORDS or not (span := _verb_in(words)):
        return None
    subject, verb = " ".join(words[: span.start]), _LAST_ARTICLE.sub("", " ".join(words[span]))
    hedged = has(subject, "hedge") and (" " in subject or subject in ("is", "are"))
    return None if hedged or not _is_verb(verb) or says(verb, "particle") else (subject, verb, bare(words[span.stop :]))


def _verb_in(words: Sequence[str]) -> slice | None:
    """By a known phrase, by the capitals of the names, or else as what stands between two names of one word."""
    for length in range(min(4, len(words) - 2), 0, -1):
        for start in range(1, min(5, len(words) - length)):
            if knows(" ".join(words[start : (end := start + length)])):
                phrasal = words[end + 1 :] and says(words[start], "vivid") and says(words[end], "particle")
                return slice(start, end + bool(phrasal))
    if capitals := re.fullmatch("C+(l+)C+", "".join("C" if word[0].isupper() else "l" for word in words)):
        return slice(*capitals.span(1))
    one_verb = all(says(word, "particle", "small_article") for word in words[2:-1])
    return slice(1, len(words) - 1) if one_verb and (not words[1].istitle() or words[1].endswith("s")) else None


def is_chain(words: Sequence[str]) -> bool:
    """`Rock > Scissors > Paper`."""
    return len(words) > 3 and len(words) % 2 == 1 and all(word in SIGNS for word in words[1::2])


def clauses_of(sentence: Sentence, names: Collection[str], place: str) -> tuple[list[Matchup], bool]:
    """A sentence's rules about these moves, and whether it seems to hold one more that could not be made out."""
    clauses, subjects, waiting = list[Matchup](), list[str](), list[str]()
    verb, doubtful = "", False
    for words, weight, parts in sentence:
        if is_chain(words):
            clauses += [Matchup(words[i], words[i + 2], place, words[i + 1]) for i in range(0, len(words) - 2, 2)]
            continue
        is_plain = parts and fold(parts[0]) in names and fold(parts[2]) in names and fold(" ".join(words)) not in names
        subject, phrase, opponent = parts if parts and is_plain else _parts(words, parts, names, bool(subjects))
        if opponent and not phrase and not subjects:
            waiting.append(opponent)
            continue
        if subject:
            subjects, waiting = [*waiting, subject], []
        verb = phrase or verb
        # `Rock Paper Scissors` is a title, since its verb is a move. Two moves in a verb are two rules run together.
        made_of_moves = fold(verb) in names or sum(word in names for word in fold(verb).split()) > 1
        if not (opponent and subjects and _is_verb(verb) and (knows(verb) or not made_of_moves)):
            signs = sum(fold(word) in names for word in words) + bool(subjects or (parts and knows(parts[1])))
            only_names = all(fold(word) in names or says(word, "choice") for word in words)
            doubtful |= signs > 1 and not only_names
            subjects, waiting = [], []
        elif fold(opponent) in names or fold(opponent) not in NOTHING:
            clauses += [Matchup(name, opponent, place, verb, weight) for name in subjects]
        limit(len(clauses), MAX_PAIRS, "rules")
    return clauses, doubtful


def _is_verb(phrase: str) -> bool:
    return knows(phrase) or (bool(plain(phrase)) and not has(phrase, "hedge"))


def _parts(words: Sequence[str], parts: Parts | None, names: Collection[str], continues: bool) -> Parts:
    """Subject, verb and object. A piece that continues a sentence may leave out the first, or the first two."""

    def name(part: Sequence[str]) -> str:
        return " ".join(part) if fold(" ".join(part)) in names else bare(part) if fold(bare(part)) in names else ""

    if len(words) > _MAX_WORDS or name(words):
        return "", "", name(words)
    start = next((end for end in range(len(words) - 2, 0, -1) if name(words[:end])), 0)
    ends = [end for end in range(len(words), start, -1) if end == len(words) or says(words[end], "afterthought")]
    spans = ((middle, end) for end in ends for middle in range(start + 1, end) if name(words[middle:end]))
    goes_on = continues and (not parts or not (knows(parts[1]) or words[0].istitle()))
    if (start or goes_on) and (span := next(spans, None)):
        verb = words[start : span[0]]
        # In `Rock beats Giant Lizard` the name is not Lizard.
        if not (verb[-1].istitle() and not verb[-1].endswith("s")):
            return name(words[:start]), " ".join(verb), name(words[slice(*span)])
    if goes_on and len(words) == 3 and fold(words[0]).endswith("s") and name(words[1:2]) and not words[2].istitle():
        return "", words[0], words[1]  # `uses Air pockets`.
    strangers = [part for part in parts[::2] if fold(part) not in names] if parts else []
    if (
        parts
        and knows(parts[1])
        and says(parts[2], "everyone")
        and (name(words[:1]) or parts[0].istitle())
        and is_name(parts[0])
    ):
        return parts
    if parts and len(strangers) == 1 and (is_name(strangers[0]) or (knows(parts[1]) and strangers[0].istitle())):
        return parts
    if len(words) > 3 and name(words[-3:-2]) and knows(words[-2]) and name(words[-1:]):
        # `As it always has Rock crushes Scissors`, but not `It is not true that ...`.
        return ("", "", "") if has(" ".join(words[:-3]), "condition") else (words[-3], words[-2], words[-1])
    if continues and 1 < len(words) <= 3 and knows(words[0]):
        return "", words[0], bare(words[1:])
    return "", "", bare(words) if continues and (" " not in bare(words) or " ".join(words).istitle()) else ""
