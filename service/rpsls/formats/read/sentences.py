"""Rules in sentences, alone or among a README's other prose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec import DecodeError, json

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import Text
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.prose import heading_of, lines_of, title_of, unescaped, unmarked
from rpsls.formats.read.sets import choose
from rpsls.formats.read.words import LOSS, NOTHING, TIE, WIN, is_vivid, plain, quoted, side_of
from rpsls.rules.document import MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import counted

_STRING = r'"(?:[^"\\]|\\.)++"'
_BY = r"(?: \(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?)?"
QUOTED_RULE = re.compile(rf"({_STRING}) (.{{1,256}}?) ({_STRING}){_BY}\.?")
_BULLET = re.compile(r"^(?:[-*+•>\s]++|\d{1,5}[.)] )*+")
_ASIDE = re.compile(r"\((?!by [0-9])[^()]*+\)|:[a-z_]++:|[\"“”\u200b-\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]")
_STOP = re.compile(r"(?<!\bMr)(?<!\bDr)(?<!\bSt)[.!?;](?:\s|$)")
_JOINT = re.compile(r"((?<![0-9]),|,(?![0-9])|(?<!\S)(?:and|but|while|whereas|&)(?!\S))", re.IGNORECASE)
_WEIGHT = re.compile(r"(?<= )\(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?$")
_ARROWS = {">": WIN, "->": WIN, "→": WIN, "=>": WIN, "<": LOSS, "=": TIE}
_ARTICLES = ("the", "a", "an")
# A phrase with one of these is no plain statement of a win, unless it is a known phrase.
_HEDGE = re.compile(
    r"\b(?:is|are|was|were|be|gets?|has|have|do|does|not|never|cannot|t|no|nor|if|when|unless|or|vs|v|versus|against"
    r"|meets?|plays?|faces?|means?|then|than|to|from|by|loo?ses?|lost|ties?|draws?|may|might|should|the|of|for)\b"
)
_AFTERTHOUGHT = ("by", "with", "because", "as", "since", "in", "into", "up", "down", "apart", "too", "-", "–", "—")
_MAX_WORDS = 24


class _Rule(NamedTuple):
    subject: str
    verb: str
    side: int
    opponent: str
    weight: str | None
    place: str


class _Piece(NamedTuple):
    """What stands between two commas or `and`s."""

    words: list[str]
    weight: str | None


def read_sentences(text: str, options: Options) -> Claims | None:
    lines = lines_of(text)
    sections: dict[str, list[Text]] = defaultdict(list)
    heading = ""
    for number, line in enumerate(lines, 1):
        if (found := heading_of(line)) is not None:
            heading = found
        elif line.strip():
            sections[heading].append(Text(line, f"line {number}"))
    claims = read_lines(sections, options)
    if claims:
        claims.name = title_of(lines)
    return claims


def read_lines(sections: dict[str, list[Text]], options: Options) -> Claims | None:
    """Lines by the heading they are under. Sections that each give the same rules anew are separate rule sets."""
    exact = {line: rule for lines in sections.values() for line in lines if (rule := _quoted_rule(line))}
    free = {line: _sentences(line.text) for lines in sections.values() for line in lines if line not in exact}
    names = _names([sentence for sentences in free.values() for sentence in sentences], exact.values())

    rules: dict[str, list[_Rule]] = defaultdict(list)
    skipped: list[tuple[Text, bool]] = []
    for heading, lines in sections.items():
        for line in lines:
            parsed = [([exact[line]], False)] if line in exact else [_parse(s, names, line.place) for s in free[line]]
            found = [rule for some, _ in parsed for rule in some]
            rules[heading] += found
            if (doubtful := any(doubt for _, doubt in parsed)) or not found:
                skipped.append((line, doubtful))

    whole = {heading: found for heading, found in rules.items() if len({fold(rule.subject) for rule in found}) > 2}
    said = Counter(pair for found in whole.values() for pair in {(fold(r.subject), fold(r.opponent)) for r in found})
    if max(said.values(), default=0) < 2:
        whole = {"": [rule for found in rules.values() for rule in found]}
    return choose(((heading, _claims(found, skipped, options)) for heading, found in whole.items() if found), options)


def _quoted_rule(line: Text) -> _Rule | None:
    """With both names in quotes nothing is guessed: the first wins, whatever the verb."""
    if not (match := QUOTED_RULE.fullmatch(_BULLET.sub("", line.text).strip())):
        return None
    try:
        first, second = json.decode(match[1], type=str), json.decode(match[3], type=str)
    except DecodeError as error:
        raise Unreadable(f"A quoted name on {line.place} is not a JSON string: {error}") from None
    return _Rule(first, match[2], TIE if match[2] == "ties with" else WIN, second, match[4], line.place)


def _sentences(line: str) -> list[list[_Piece]]:
    text = _ASIDE.sub(" ", unescaped(unmarked(_BULLET.sub("", line))))
    if text.count(",") + text.count(".") > 2 * MAX_PAIRS:
        raise Unreadable(f"A line has more than {MAX_PAIRS:,} rules, which is the limit")
    sentences = []
    for sentence in filter(str.strip, _STOP.split(text)):
        pieces = []
        for part in _JOINT.split(sentence)[::2]:
            part = " ".join(re.sub(r"([-=]?>|[<→])", r" \1 ", part).split())
            weight = _WEIGHT.search(part)
            words = (part[: weight.start()] if weight else part).split()
            # `Rules: Rock beats Scissors` starts again after its colon, which `Rock: crushes Scissors` does not.
            colon = max((i + 1 for i, word in enumerate(words[:-3]) if word.endswith(":")), default=0)
            if colon and side_of(words[colon]) is not None:
                colon = 0
            if words := [word.rstrip(":") for word in words[colon:] if word != ":"]:
                pieces.append(_Piece(words, weight[1] if weight else None))
        sentences.append(pieces)
    return sentences


def _bare(words: Sequence[str]) -> str:
    return " ".join(words[1:] if len(words) > 1 and words[0].lower() in _ARTICLES else words)


def _split(words: Sequence[str]) -> tuple[str, str, str] | None:
    """Subject, verb and object, from the words alone: around the longest known phrase, or else one word each."""
    if len(words) == 3:
        return (words[0], words[1], words[2]) if _side(words[1]) is not None else None
    if len(words) <= _MAX_WORDS:
        for length in range(4, 0, -1):
            for start in range(1, min(5, len(words) - length)):
                if side_of(verb := " ".join(words[start : start + length])) is not None:
                    return _bare(words[:start]), verb, _bare(words[start + length :])
    return None


def _side(verb: str) -> int | None:
    side = _ARROWS.get(verb, side_of(verb))
    return WIN if side is None and plain(verb) and not _HEDGE.search(plain(verb)) else side


def _names(sentences: list[list[_Piece]], exact: Iterable[_Rule]) -> set[str]:
    """The moves. Prose has subjects and objects too, but only moves keep meeting one another."""
    partners: dict[str, set[str]] = defaultdict(set)
    sure = {fold(name) for rule in exact for name in (rule.subject, rule.opponent)}
    certain: set[str] = set()
    stated = 0
    for pieces in sentences:
        subject = None
        for words, _ in pieces:
            if len(words) > 3 and all(word in _ARROWS for word in words[1::2]):
                sure.update(map(fold, words[::2]))
            elif parts := _split(words):
                subject, opponent = fold(parts[0]), fold(parts[2])
                stated += 1
                certain.update((subject, opponent) if side_of(parts[1]) is not None else ())
                partners[subject].add(opponent)
                partners[opponent].add(subject)
            elif subject and len(words) <= 2:
                partners[subject].add(fold(words[-1]))
                partners[fold(words[-1])].add(subject)
    if len(sentences) == 1 and len(partners) == 2:
        return sure | set(partners)
    popular = {name for name, others in partners.items() if len(others) > 1}
    moves = {name for name in popular if len(partners[name] & popular) > (name not in certain)}
    return sure | (moves or (certain if 2 * stated > len(sentences) else set()))


def _parse(pieces: list[_Piece], names: set[str], place: str) -> tuple[list[_Rule], bool]:
    """A sentence's rules, and whether it seems to hold one more that could not be made out."""
    rules: list[_Rule] = []
    subjects: list[str] = []
    waiting: list[str] = []
    verb, doubtful = "", False
    for words, weight in pieces:
        if len(words) > 3 and len(words) % 2 and all(word in _ARROWS for word in words[1::2]):
            chain = zip(words[::2], words[1::2], words[2::2], strict=False)
            rules += [_Rule(first, arrow, _ARROWS[arrow], second, None, place) for first, arrow, second in chain]
            continue
        subject, phrase, opponent = _clause(words, names, bool(subjects))
        if opponent and not phrase and not subjects:
            waiting.append(opponent)
            continue
        if subject:
            subjects, waiting = [*waiting, subject], []
        verb = phrase or verb
        side = _side(verb) if opponent and subjects and fold(verb) not in names - {fold(phrase)} else None
        if side is not None and side_of(verb) is None and fold(verb) in names and len(pieces) == 1 and verb.istitle():
            side = None
        if side is None:
            mentioned = len({fold(word) for word in words} & names)
            doubtful |= (mentioned + bool(subjects) > 1) and mentioned < len(words)
            subjects, waiting = [], []
        elif fold(opponent) in names or fold(opponent) not in NOTHING:
            rules += [_Rule(name, verb, side, opponent, weight, place) for name in subjects]
    return rules, doubtful


def _clause(words: Sequence[str], names: set[str], continues: bool) -> tuple[str, str, str]:
    """Subject, verb and object. A piece that continues a sentence may leave out the first, or the first two."""
    if len(words) > _MAX_WORDS:
        return "", "", ""

    def name(part: Sequence[str]) -> str:
        return next((text for text in (" ".join(part), _bare(part)) if fold(text) in names), "")

    if whole := name(words):
        return "", "", whole
    start = next((end for end in range(len(words) - 2, 0, -1) if name(words[:end])), 0)
    if start or continues:
        for end in range(len(words), start + 1, -1):
            if end == len(words) or words[end].lower() in _AFTERTHOUGHT:
                for middle in range(start + 1, end):
                    if opponent := name(words[middle:end]):
                        verb = " ".join(words[start:middle])
                        parts = _split(words) if side_of(verb) is None and middle - start > 1 else None
                        # In `Rock beats Giant Lizard` the known verb ends where the name begins.
                        if parts and len(parts[2]) > len(opponent) and parts[2][0].isupper():
                            return parts
                        return parts if parts and not start else (name(words[:start]), verb, opponent)
    if (parts := _split(words)) and (fold(parts[0]) in names or fold(parts[2]) in names):
        return parts
    if continues and side_of(words[0]) is not None and 1 < len(words) <= 3:
        return "", words[0], _bare(words[1:])
    return ("", "", _bare(words)) if continues and len(_bare(words).split()) == 1 else ("", "", "")


def _claims(rules: list[_Rule], skipped: list[tuple[Text, bool]], options: Options) -> Claims:
    claims = Claims(options)
    mentions = [Text(r.subject, r.place) for r in rules] + [Text(r.opponent, r.place) for r in rules]
    counts = Counter(fold(name.text) for name in mentions)
    first = {fold(name.text): name for name in reversed(mentions)}
    # A name that comes once, and is nearly another, is a slip and not a move.
    for folded in sorted(counts, key=lambda folded: counts[folded] == 1):
        if counts[folded] > 1 or len(counts) < 4 or options.unlisted == "tie" or not claims.resembles_a_move(folded):
            claims.declare(first[folded])
    for rule in rules:
        side = rule.side * claims.direction() if rule.verb in ("->", "→", "=>") else rule.side
        own = side == WIN and rule.verb not in _ARROWS
        verb = rule.verb.lower() if is_vivid(rule.verb) or plain(rule.verb) == "beats" else rule.verb
        weight = float(rule.weight.replace(",", ".")) if rule.weight else None
        subject = claims.mention(Text(rule.subject, rule.place))
        claims.add(subject, side, Text(rule.opponent, rule.place), verb if own else None, weight)
    for line, doubtful in skipped:
        if doubtful:
            message = f"{quoted(line.text.strip())} names moves, but not all of it could be read as rules"
            claims.findings.warning("unread-line", message, (), line.place)
    if skipped:
        claims.notes.append(f"Passed over {counted(len(skipped), 'line')} of other text, from {skipped[0][0].place}.")
    claims.how = "sentences"
    return claims
