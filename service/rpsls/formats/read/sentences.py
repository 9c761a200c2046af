"""Rules in sentences, alone or among a README's other prose."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec import DecodeError, json

from rpsls.formats.read.claims import Claims
from rpsls.formats.read.nodes import MAX_VALUES, Text
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.prose import heading_of, lines_of, title_of, unescaped, unmarked
from rpsls.formats.read.sets import choose
from rpsls.formats.read.words import LOSS, NOTHING, TIE, WIN, plain, quoted, side_of
from rpsls.rules.document import MAX_PAIRS
from rpsls.rules.names import fold
from rpsls.text import counted

_STRING = r'"(?:[^"\\]|\\.)++"'
_BY = r"(?: \(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?)?"
QUOTED_RULE = re.compile(rf"({_STRING}) (.{{1,256}}?) ({_STRING}){_BY}\.?")
_BULLET = re.compile(r"^(?:[-*+•>\s]++|\d{1,5}[.)] )*+")
_ASIDE = re.compile(
    r"\((?!by [0-9])[^()]*+\)| (?:because|by \w+ing (?:its?|the|them|their))\b[^,.;]*+"
    r"|:[a-z_]++:|[\"“”\u200b-\u200d\ufe0f\u2600-\u27bf\U0001f000-\U0001faff]"
)
_STOP = re.compile(r"(?<!\bMr)(?<!\bDr)(?<!\bSt)[.!?;](?:\s|$)")
_JOINT = re.compile(r"((?<![0-9]),|,(?![0-9])|(?<!\S)(?:and|but|while|whereas|&)(?!\S)| (?=which ))", re.IGNORECASE)
_WEIGHT = re.compile(r"(?<= )\(?by ([0-9]{1,9}(?:[.,][0-9]{1,20})?)\)?$")
_SIGNS = {">": WIN, "<": LOSS, "=": TIE, "->": None, "-->": None, "→": None, "=>": None}
_ARTICLES = ("the", "a", "an")
# A phrase with one of these is no plain statement of a win, unless it is a known phrase.
_HEDGE = re.compile(
    r"\b(?:is|are|was|were|be|gets?|has|have|do|does|not|never|cannot|t|no|nor|if|when|unless|or|vs|v|versus|against"
    r"|meets?|plays?|faces?|means?|then|than|to|from|by|loo?ses?|lost|ties?|draws?|may|might|should|who|whoever|which|that)\b"
)
_CONDITION = re.compile(r"\b(?:not|never|t|no|if|when|unless|whether|suppose|false)\b")
_AFTERTHOUGHT = ("by", "with", "because", "as", "since", "in", "into", "up", "down", "apart", "too", "-", "–", "—")
_MAX_WORDS = 24


class _Rule(NamedTuple):
    """An arrow or an unknown verb has no side but what convention gives it."""

    subject: str
    verb: str | None
    side: int | None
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
    prose = [line for lines in sections.values() for line in lines if line not in exact]
    if sum(line.text.count(mark) for line in prose for mark in " ,") > MAX_VALUES:
        raise Unreadable(f"The file has more than {MAX_VALUES:,} words, which is the limit")
    free = {line: _sentences(line.text) for line in prose}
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
    claims = choose(((heading, _claims(found, skipped, options)) for heading, found in whole.items() if found), options)
    with_arrows = (heading for heading, found in rules.items() if any((r.verb, r.side) == (None, None) for r in found))
    if claims:
        claims.reconsider(text for heading in with_arrows for text in (heading, sections[heading][0].text))
    return claims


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
    sentences = []
    for sentence in filter(str.strip, _STOP.split(text)):
        pieces: list[_Piece] = []
        for part in _JOINT.split(sentence)[::2]:
            part = " ".join(re.sub(r"(-->|[-=]?>|[<→])", r" \1 ", part).split())
            weight = _WEIGHT.search(part)
            words = (part[: weight.start()] if weight else part).split()
            # `Rules: Rock beats Scissors` starts again after its colon, which `Rock: crushes Scissors` does not.
            colon = max((i + 1 for i, word in enumerate(words[:-3]) if word.endswith(":")), default=0)
            if colon and side_of(words[colon]) is not None:
                colon = 0
            if words := [word.rstrip(":") for word in words[colon:] if word.strip(":")]:
                if words[0] == "which" and pieces and (before := _split(pieces[-1].words)):
                    words[:1] = before[2].split()
                pieces.append(_Piece(words, weight[1] if weight else None))
        sentences.append(pieces)
    return sentences


def _bare(words: Sequence[str]) -> str:
    return " ".join(words[1:] if len(words) > 1 and words[0].lower() in _ARTICLES else words)


def _split(words: Sequence[str]) -> tuple[str, str, str] | None:
    """Subject, verb and object, from the words alone: by a known phrase, by capitals, or else one word each."""
    if not 3 <= len(words) <= _MAX_WORDS:
        return None
    spans = [(start, start + length) for length in (4, 3, 2, 1) for start in range(1, min(5, len(words) - length))]
    known = next((span for span in spans if _knows(" ".join(words[slice(*span)]))), None)
    capitals = re.fullmatch("(C+)(l+)C+", "".join("C" if word[0].isupper() else "l" for word in words))
    single = (1, 2) if len(words) == 3 and (not words[1].istitle() or words[1].endswith("s")) else None
    if not (span := known or (capitals.span(2) if capitals else single)):
        return None
    subject, verb = _bare(words[: span[0]]), " ".join(words[slice(*span)])
    hedged = not _is_verb(verb) or (_HEDGE.search(plain(subject)) and (" " in subject or subject in ("is", "are")))
    return None if hedged else (subject, verb, _bare(words[span[1] :]))


def _knows(verb: str) -> bool:
    return verb in _SIGNS or side_of(verb) is not None


def _is_verb(phrase: str) -> bool:
    words = plain(phrase)
    return _knows(phrase) or (bool(words) and not _HEDGE.search(words) and not words.endswith((" of", " for")))


def _is_chain(words: Sequence[str]) -> bool:
    """`Rock > Scissors > Paper`."""
    return len(words) > 3 and len(words) % 2 == 1 and all(word in _SIGNS for word in words[1::2])


def _rule(subject: str, verb: str, opponent: str, weight: str | None, place: str) -> _Rule:
    if verb in _SIGNS:
        return _Rule(subject, None, _SIGNS[verb], opponent, weight, place)
    side = side_of(verb)
    return _Rule(subject, verb if side is None else verb.lower(), side, opponent, weight, place)


def _names(sentences: list[list[_Piece]], exact: Iterable[_Rule]) -> set[str]:
    """The moves. Prose has subjects and objects too, but only moves keep meeting one another."""
    sure = {fold(name) for rule in exact for name in (rule.subject, rule.opponent)}
    partners: dict[str, set[str]] = defaultdict(set)
    with_known_verb: set[str] = set()
    plain_rules = 0
    for pieces in sentences:
        subject, known = "", False
        for words, _ in pieces:
            if _is_chain(words):
                sure.update(map(fold, words[::2]))
                continue
            if parts := _split(words):
                subject, opponent, known = fold(parts[0]), fold(parts[2]), _knows(parts[1])
            elif subject and len(words) <= 3:
                opponent = fold(_bare(words[1:] if words[1:] and re.fullmatch("[a-z]+s", words[0]) else words))
            else:
                continue
            partners[subject].add(opponent)
            partners[opponent].add(subject)
            with_known_verb.update((subject, opponent) if known else ())
        plain_rules += known
    popular = {name for name, others in partners.items() if len(others) > 1}
    moves = {name for name in popular if len(partners[name] & popular) > (name not in with_known_verb)}
    # Where there is little else, even a name that comes once is a move.
    if not moves and (2 * plain_rules > len(sentences) or len(sentences) == 1 == len(partners) - 1):
        moves = with_known_verb or set(partners)
    return sure | moves | _openers(sentences)


def _openers(sentences: list[list[_Piece]]) -> set[str]:
    """In a bare list of rules, with no verbs that we know, the moves are the words that both start and end them."""
    starts = [fold(pieces[0].words[0]) for pieces in sentences if pieces]
    moves = set(starts) & {fold(piece.words[-1]) for pieces in sentences for piece in pieces if piece.words[1:]}
    return moves if len(moves) > 2 and 3 * sum(start in moves for start in starts) > 2 * len(starts) else set()


def _parse(pieces: list[_Piece], names: set[str], place: str) -> tuple[list[_Rule], bool]:
    """A sentence's rules, and whether it seems to hold one more that could not be made out."""
    rules: list[_Rule] = []
    subjects: list[str] = []
    waiting: list[str] = []
    verb, doubtful = "", False
    for words, weight in pieces:
        if _is_chain(words):
            rules += [_rule(words[i], words[i + 1], words[i + 2], None, place) for i in range(0, len(words) - 2, 2)]
            continue
        subject, phrase, opponent = _clause(words, names, bool(subjects))
        if opponent and not phrase and not subjects:
            waiting.append(opponent)
            continue
        if subject:
            subjects, waiting = [*waiting, subject], []
        verb = phrase or verb
        # `Rock Paper Scissors` is a title, since its verb is a move.
        if not (opponent and subjects and _is_verb(verb) and (_knows(verb) or fold(verb) not in names)):
            mentioned = sum(fold(word) in names for word in words)
            doubtful |= mentioned + bool(subjects) > 1 and mentioned < len(words)
            subjects, waiting = [], []
        elif fold(opponent) in names or fold(opponent) not in NOTHING:
            rules += [_rule(name, verb, opponent, weight, place) for name in subjects]
        if len(rules) > MAX_PAIRS:
            raise Unreadable(f"The sentence on {place} has more than {MAX_PAIRS:,} rules, which is the limit")
    return rules, doubtful


def _clause(words: Sequence[str], names: set[str], continues: bool) -> tuple[str, str, str]:
    """Subject, verb and object. A piece that continues a sentence may leave out the first, or the first two."""
    if len(words) > _MAX_WORDS:
        return "", "", ""

    def name(part: Sequence[str]) -> str:
        return next((text for text in (" ".join(part), _bare(part)) if fold(text) in names), "")

    if whole := name(words):
        return "", "", whole
    parts = _split(words)
    if parts and fold(parts[0]) in names and fold(parts[2]) in names:
        return parts
    start = next((end for end in range(len(words) - 2, 0, -1) if name(words[:end])), 0)
    ends = [end for end in range(len(words), start, -1) if end == len(words) or words[end].lower() in _AFTERTHOUGHT]
    spans = ((middle, end) for end in ends for middle in range(start + 1, end) if name(words[middle:end]))
    goes_on = continues and (not parts or not (_knows(parts[1]) or words[0].istitle()))
    if (start or goes_on) and (span := next(spans, None)):
        verb = words[start : span[0]]
        # In `Rock beats Giant Lizard` the name is not Lizard.
        if not (verb[-1].istitle() and not verb[-1].endswith("s")):
            return name(words[:start]), " ".join(verb), name(words[slice(*span)])
    if parts and (fold(parts[0]) in names or fold(parts[2]) in names):
        return parts
    if len(words) > 3 and name(words[-3:-2]) and _knows(words[-2]) and name(words[-1:]):
        # `As it always has Rock crushes Scissors`, but not `It is not true that ...`.
        return ("", "", "") if _CONDITION.search(plain(" ".join(words[:-3]))) else (words[-3], words[-2], words[-1])
    if continues and 1 < len(words) <= 3 and _knows(words[0]):
        return "", words[0], _bare(words[1:])
    is_name = len(_bare(words).split()) == 1 or all(word.istitle() for word in words)
    return "", "", _bare(words) if continues and is_name else ""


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
        side = claims.direction() if rule.side is None else rule.side
        weight = float(rule.weight.replace(",", ".")) if rule.weight else None
        subject = claims.mention(Text(rule.subject, rule.place))
        claims.add(subject, side, Text(rule.opponent, rule.place), rule.verb if side == WIN else None, weight)
    for line, doubtful in skipped:
        if doubtful:
            message = f"{quoted(line.text.strip())} names moves, but not all of it could be read as rules"
            claims.findings.warning("unread-line", message, (), line.place)
    if skipped:
        claims.notes.append(f"Passed over {counted(len(skipped), 'line')} of other text, from {skipped[0][0].place}.")
    claims.how = "sentences"
    return claims
