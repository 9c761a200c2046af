"""The grammar of a rule in words: who does what to whom."""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from rpsls.formats.read.meaning.vocabulary import LOSS, NOTHING, TIE, WIN, WORDS, has, plain, says, side_of
from rpsls.formats.read.options import Unreadable
from rpsls.rules.document import MAX_PAIRS
from rpsls.rules.names import fold

BULLET = re.compile(r"^(?:[-*+•>\s]++|\d{1,5}(?:[.)] | [-–] ))*+")
BY = r" \(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?"
SIGNS = {">": WIN, "<": LOSS, "=": TIE, "->": None, "-->": None, "→": None, "=>": None}

_ASIDE = re.compile(
    r"\((?!by [0-9])[^()]*+\)| (?:because|by \w+ing (?:its?|the|them|their))\b[^,.;]*+"
    r"|:[a-z_]++:|[*`\"“”\u200b-\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]"
)
_STOP = re.compile(r"(?<!\bMr)(?<!\bDr)(?<!\bSt)[.!?;](?:\s|$)|[。；]")
_JOINT = re.compile(rf"(?<![0-9]),|,(?![0-9])|[，、]|(?<!\S)(?:{WORDS['conjunction']}|AND|And|But|&)(?!\S)| (?=which )")
# Chinese has no spaces, and Japanese has its verb last.
_UNSPACED = {
    re.compile(
        r"(?<=[\u4e00-\u9fff])(克制|战胜|打败|胜过|勝過|输给|輸給|负于|[胜勝赢贏克])(?=[\u4e00-\u9fff])"
    ): r" \1 ",
    re.compile(r"(?<=\w)は(\w{1,32}?)に(勝|負け)\w*"): r" \2 \1",
}
_MAX_WORDS = 24


class Clause(NamedTuple):
    """An arrow or an unknown verb has no side but what convention gives it."""

    subject: str
    verb: str | None
    side: int | None
    opponent: str
    weight: str | None = None


class Piece(NamedTuple):
    """What stands between two commas or `and`s."""

    words: list[str]
    weight: str | None


Sentence = list[Piece]


def sentences_of(line: str) -> list[Sentence]:
    text = _ASIDE.sub(" ", BULLET.sub("", line))
    for pattern, spaced in _UNSPACED.items():
        text = pattern.sub(spaced, text)
    sentences: list[Sentence] = []
    for sentence in _STOP.split(text):
        sentences.append(pieces := Sentence())
        for part in _JOINT.split(sentence):
            part = " ".join(re.sub(r"(-->|[-=]?>++|<++|→)", r" \1 ", part).split())
            weight = re.search(f"{BY}$", part)
            words = (part[: weight.start()] if weight else part).split()
            # `Rules: Rock beats Scissors` starts again after its colon, which `Rock: crushes Scissors` does not.
            colon = max((i + 1 for i, word in enumerate(words[:-3]) if word.endswith(":")), default=0)
            if (
                words := [word.rstrip(":") for word in words[0 if knows(words[colon]) else colon :] if word.strip(":")]
                if words
                else []
            ):
                if words[0] == "which" and pieces and (before := split(pieces[-1].words)):
                    words[:1] = before[2].split()
                pieces.append(Piece(words, weight[1] if weight else None))
    return list(filter(None, sentences))


def knows(verb: str) -> bool:
    return verb in SIGNS or side_of(verb) is not None


def bare(words: Sequence[str]) -> str:
    """Without an article. The `La` of `La Llorona` is part of a name."""
    small = len(words) > 1 and says(words[0], "small_article") and (words[0].islower() or words[1].islower())
    return " ".join(words[1:] if small or (len(words) > 1 and says(words[0], "article")) else words)


def split(words: Sequence[str]) -> tuple[str, str, str] | None:
    """Subject, verb and object, from the words alone: by a known phrase, by capitals, or else one word each."""
    if not 3 <= len(words) <= _MAX_WORDS:
        return None
    words = bare(words).split() if len(words) > 3 else words
    spans = ((start, start + length) for length in (4, 3, 2, 1) for start in range(1, min(5, len(words) - length)))
    span = next((span for span in spans if knows(" ".join(words[slice(*span)]))), None)
    if span and span[1] + 1 < len(words) and says(words[span[1]], "particle") and says(words[span[0]], "vivid"):
        span = span[0], span[1] + 1
    if not span and (capitals := re.fullmatch("(C+)(l+)C+", "".join("lC"[word[0].isupper()] for word in words))):
        span = capitals.span(2)
    if (
        not span
        and all(says(word, "particle") for word in words[2:-1])
        and (not words[1].istitle() or words[1][-1] == "s")
    ):
        span = 1, len(words) - 1
    if not span:
        return None
    subject, verb = " ".join(words[: span[0]]), re.sub(" (?:the|an)$", "", " ".join(words[slice(*span)]))
    hedged = not _is_verb(verb) or (has(subject, "hedge") and (" " in subject or subject in ("is", "are")))
    return None if hedged else (subject, verb, bare(words[span[1] :]))


def is_chain(words: Sequence[str]) -> bool:
    """`Rock > Scissors > Paper`."""
    return len(words) > 3 and len(words) % 2 == 1 and all(word in SIGNS for word in words[1::2])


def clause(subject: str, verb: str, opponent: str, weight: str | None = None) -> Clause:
    if verb in SIGNS:
        return Clause(subject, None, SIGNS[verb], opponent, weight)
    return Clause(subject, verb.lower() if knows(verb) else verb, side_of(verb), opponent, weight)


def clauses_of(sentence: Sentence, names: Collection[str]) -> tuple[list[Clause], bool]:
    """A sentence's rules about these moves, and whether it seems to hold one more that could not be made out."""
    clauses, subjects, waiting = list[Clause](), list[str](), list[str]()
    verb, doubtful = "", False
    for words, weight in sentence:
        if is_chain(words):
            clauses += [clause(*words[i : i + 3]) for i in range(0, len(words) - 2, 2)]
            continue
        subject, phrase, opponent = _parts(words, names, bool(subjects))
        if opponent and not phrase and not subjects:
            waiting.append(opponent)
            continue
        if subject:
            subjects, waiting = [*waiting, subject], []
        verb = phrase or verb
        # `Rock Paper Scissors` is a title, since its verb is a move.
        if not (opponent and subjects and _is_verb(verb) and (knows(verb) or fold(verb) not in names)):
            mentioned = sum(fold(word) in names for word in words)
            doubtful |= mentioned + bool(subjects) > 1 and mentioned < len(words)
            subjects, waiting = [], []
        elif fold(opponent) in names or fold(opponent) not in NOTHING:
            clauses += [clause(name, verb, opponent, weight) for name in subjects]
        if len(clauses) > MAX_PAIRS:
            raise Unreadable(f"A sentence has more than {MAX_PAIRS:,} rules, which is the limit")
    return clauses, doubtful


def _is_verb(phrase: str) -> bool:
    return knows(phrase) or (bool(plain(phrase)) and not has(phrase, "hedge"))


def _parts(words: Sequence[str], names: Collection[str], continues: bool) -> tuple[str, str, str]:
    """Subject, verb and object. A piece that continues a sentence may leave out the first, or the first two."""

    def name(part: Sequence[str]) -> str:
        return " ".join(part) if fold(" ".join(part)) in names else bare(part) if fold(bare(part)) in names else ""

    if len(words) > _MAX_WORDS or name(words):
        return "", "", name(words)
    parts = split(words)
    if parts and fold(parts[0]) in names and fold(parts[2]) in names:
        return parts
    start = next((end for end in range(len(words) - 2, 0, -1) if name(words[:end])), 0)
    ends = [end for end in range(len(words), start, -1) if end == len(words) or says(words[end], "afterthought")]
    spans = ((middle, end) for end in ends for middle in range(start + 1, end) if name(words[middle:end]))
    goes_on = continues and (not parts or not (knows(parts[1]) or words[0].istitle()))
    if (start or goes_on) and (span := next(spans, None)):
        verb = words[start : span[0]]
        # In `Rock beats Giant Lizard` the name is not Lizard.
        if not (verb[-1].istitle() and not verb[-1].endswith("s")):
            return name(words[:start]), " ".join(verb), name(words[slice(*span)])
    if parts and any(
        fold(one) in names and (knows(parts[1]) or not has(other, "everyday"))
        for one, other in (parts[::2], parts[::-2])
    ):
        return parts
    if len(words) > 3 and name(words[-3:-2]) and knows(words[-2]) and name(words[-1:]):
        # `As it always has Rock crushes Scissors`, but not `It is not true that ...`.
        return ("", "", "") if has(" ".join(words[:-3]), "condition") else (words[-3], words[-2], words[-1])
    if continues and 1 < len(words) <= 3 and knows(words[0]):
        return "", words[0], bare(words[1:])
    is_name = len(bare(words).split()) == 1 or all(word.istitle() for word in words)
    return "", "", bare(words) if continues and is_name else ""
