"""Prose as rules: which of its words are moves, and which of its lines are rules about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, pairwise

from msgspec import DecodeError, json

from rpsls.formats.read.meaning import sentences as grammar
from rpsls.formats.read.meaning.numbers import is_result
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.sentences import BULLET, BY, SIGNS, Sentence, bare, clauses_of, knows, sentences_of
from rpsls.formats.read.meaning.sets import Found, attempt
from rpsls.formats.read.meaning.vocabulary import WIN, has, says, side_of
from rpsls.formats.read.options import Options, Unreadable, quoted, some
from rpsls.formats.read.syntax.parts import Prose, Text
from rpsls.rules.names import fold
from rpsls.text import counted

_STRING = r'"(?>[^"\\]|\\.)++"'
_QUOTED_RULE = re.compile(rf"{BULLET.pattern}({_STRING}) (.{{1,256}}?) ({_STRING})(?:{BY})?\.?\s*")

Lines = Mapping[Text, list[Sentence]]
Rules = dict[Text, list[Matchup]]


def search_prose(prose: Prose, options: Options, usual: int = WIN, captions: Sequence[str] = ()) -> list[Found]:
    """Sections that repeat a rule, or share no move, are separate rule sets. `usual` is the side of an arrow's tail."""
    lines = [line for section in prose.values() for line in section]
    rules = {line: [rule] for line in lines if (rule := _quoted_rule(line))}
    free = {line: [] if _is_row(line.text) else sentences_of(line.text) for line in lines if line not in rules}
    rules |= _under_moves(prose, free) or _bare_list(free)
    free = {line: sentences for line, sentences in free.items() if line not in rules}
    names = {name for rule in chain(*rules.values()) for name in _pair(rule)} | _names([*chain(*free.values())])
    read, skipped = _among_other_text(prose, free, names)
    rules |= read
    sections = {heading: [rule for line in each for rule in rules[line]] for heading, each in prose.items()}
    sets = {heading: found for heading, found in sections.items() if len({fold(rule.move) for rule in found}) > 2}
    said = Counter(pair for found in sets.values() for pair in {(fold(r.move), fold(r.opponent)) for r in found})
    met = Counter(name for found in sets.values() for name in {name for rule in found for name in _pair(rule)})
    if max(said.values(), default=0) < 2 and not (len(sets) > 1 and max(met.values()) == 1):
        sets = {"": [*chain(*sections.values())]}
    with_arrows = [name for name, found in sections.items() if any(SIGNS.get(r.text, WIN) is None for r in found)]
    captions = [text for name in with_arrows for text in (*captions, name, prose[name][0].text)]
    readers = ((name, partial(_read, found, skipped, usual)) for name, found in sets.items() if found)
    return [found for name, reader in readers for found in attempt(reader, options, captions, name)]


def _among_other_text(prose: Prose, free: Lines, names: set[str]) -> tuple[Rules, dict[Text, str]]:
    """Each line's rules, and the lines that were not read whole, with the reason if they look like rules."""
    parsed = {line: [clauses_of(sentence, names, line.place) for sentence in free[line]] for line in free}
    found = {line: [rule for rules, _ in parsed[line] for rule in rules] for line in free}
    sure = {line for line in free if found[line] and _opens_with(free[line][0], found[line][0], names)}
    decided = {_pair(rule) for line in sure for rule in found[line]}
    neighbours = (line for section in prose.values() for both in pairwise(section) if sure & {*both} for line in both)
    near = {line for line in neighbours if not line.text.endswith(":")}

    def counts(rule: Matchup, line: Text) -> bool:
        """Any words between two moves may be a verb. Away from the list of rules, they must at least be news."""
        if line in sure or knows(rule.text):
            return True
        pair = _pair(rule)
        return pair not in decided if pair <= names else line in near

    rules, skipped = Rules(), dict[Text, str]()
    for line, sentences in free.items():
        rules[line] = [rule for rule in found[line] if counts(rule, line)]
        if any(doubt for _, doubt in parsed[line]) or rules[line] != found[line]:
            skipped[line] = "names moves, but not all of it could be read as rules"
        elif not rules[line]:
            rule_like = any(_is_plain(sentence, strictly=True) for sentence in sentences)
            skipped[line] = "looks like a rule, but names none of the moves" if rule_like else ""
    return rules, skipped


def _pair(rule: Matchup) -> frozenset[str]:
    return frozenset(map(fold, rule.pair))


def _opens_with(sentence: Sentence, rule: Matchup, names: set[str]) -> bool:
    return _pair(rule) <= names and bare(sentence[0].words).startswith(rule.move)


def _quoted_rule(line: Text) -> Matchup | None:
    """With both names in quotes nothing is guessed: the first wins, whatever the verb."""
    if not (match := _QUOTED_RULE.fullmatch(line.escaped or line.text)):
        return None
    try:
        first, second = json.decode(match[1], type=str), json.decode(match[3], type=str)
    except DecodeError as error:
        raise Unreadable(f"A quoted name on {line.place} is not a JSON string: {error}") from None
    return Matchup(first, second, line.place, "=" if match[2] == "ties with" else ">", match[4] or "", match[2])


def _is_row(line: str) -> bool:
    """The `win` in a chart that is aligned with spaces is no verb."""
    return "  " in line and all(map(is_result, line.split()[-2:]))


def _under_moves(prose: Prose, free: Lines) -> Rules:
    """Where moves stand as headings, each is the subject of the phrases under it, such as `soars over Bell`."""
    lines = [line for title, section in prose.items() for line in (Text(title), *filter(free.get, section))]
    pieces = {line: [p.words for s in free.get(line) or sentences_of(line.text[:99]) for p in s] for line in lines}
    labels = {line: " ".join(found[0]) for line, found in pieces.items() if len(found) == 1 and len(found[0]) < 4}
    if len(labels) < 2:
        return {}
    endings = {fold(" ".join(w[-n:])) for found in pieces.values() for w in found for n in (1, 2, 3) if len(w) > n}
    names = endings & {*map(fold, labels.values())}
    clauses: Rules = {}
    subject = ""
    for line in lines if len(names) > 1 else ():
        found, verb = [], ""
        for words in pieces[line]:
            spans = [(i, j) for j in range(len(words), 0, -1) for i in range(max(j - 3, 0), j)]
            if spans := [(i, j) for i, j in spans if fold(" ".join(words[i:j])) in names]:
                start, end = spans[0]
                verb = " ".join(words[:start]) or verb
                # A phrase that starts with a move has a subject of its own.
                if verb and not any(i == 0 < start for i, _ in spans):
                    found.append(Matchup(subject, " ".join(words[start:end]), line.place, verb))
        if found and subject and not any(fold(subject) in fold(rule.text).split() for rule in found):
            clauses[line] = found
        elif line in labels and not (line.text.endswith(":") and knows(line.text)):
            subject, clauses[line] = labels[line], []
    return clauses if sum(map(bool, clauses.values())) > max(1, len(free) / 3) else {}


def _bare_list(free: Lines) -> Rules:
    """Where every line is `X verb Y` and none says "beats", even `faces` or `steals from` is taken for a verb."""
    lines = {line: found[0][0] for line, found in free.items() if [*map(len, found)] == [1]}
    names = {fold(word) for words, *_ in lines.values() for word in (words[0], words[-1])}
    titled = all(words[len(words) // 2].istitle() for words, *_ in lines.values())
    clauses = {}
    for line, (words, weight, parts) in lines.items():
        verb = " ".join(words[1:-1])
        if parts and (not knows(parts[1]) or says(parts[1], "vivid")):
            continue
        shaped = len(words) == 3 or (len(words) == 4 and (words[0][0] + words[-1][0]).isupper())
        if parts or not shaped or not (verb.islower() or titled) or has(verb, "not_an_action") or fold(verb) in names:
            return {}
        clauses[line] = [Matchup(words[0], words[-1], line.place, verb, weight)]
    return clauses if len(lines) == len(free) > 1 else {}


def _is_plain(sentence: Sentence, strictly: bool = False) -> bool:
    """Whether a sentence is no more than `X verb Y`. Strictly, its verb must be a known one or end in s."""
    parts = sentence[0].parts
    if not parts or not (grammar.is_name(parts[0]) and grammar.is_name(parts[2])):
        return False
    return not strictly or knows(parts[1]) or (parts[1].split()[0].endswith("s") and parts[2][0].isupper())


def _names(sentences: list[Sentence]) -> set[str]:
    """The moves. Prose has subjects and objects too, but only moves keep meeting one another."""
    sure, with_known_verb, partners = set[str](), set[str](), defaultdict[str, set[str]](set)
    plain, known_verbs, seen_in = [*filter(_is_plain, sentences)], 0, defaultdict[str, set[int]](set)
    for number, sentence in enumerate(sentences):
        subject, known = "", False
        for words, _, parts in sentence:
            if grammar.is_chain(words):
                sure.update(map(fold, words[::2]))
                continue
            if parts:
                subject, opponent, known = fold(parts[0]), fold(parts[2]), knows(parts[1])
            elif subject and len(words) <= 3:
                opponent = fold(bare(words[1:] if words[1:] and re.fullmatch("[a-z]+s", words[0]) else words))
            else:
                continue
            for name, other in ((subject, opponent), (opponent, subject)):
                partners[name].add(other)
                seen_in[name].add(number)
            with_known_verb.update((subject, opponent) if known else ())
        known_verbs += known
    popular = {name for name, others in partners.items() if len(others) > 1}
    moves = {name for name in popular & with_known_verb if partners[name] & popular}
    recurring = {name for name in popular if len(seen_in[name]) > 1 or len(sentences) <= 3}
    moves |= {name for name in recurring if len(partners[name] & popular) > 1}
    # Where there is little else, even a name that comes once is a move.
    if 3 * len(plain) >= 2 * sum(len(sentence[0].words) > 2 for sentence in sentences):
        clauses = [parts for sentence in plain for *_, parts in sentence if parts and fold(parts[1]) not in moves]
        moves |= {fold(name) for parts in clauses for name in parts[::2]}
    if not moves and 2 * known_verbs > len(sentences):
        moves = with_known_verb
    # In a bare list of rules, with no verbs that we know, the moves are the words that both start and end them.
    starts = [fold(sentence[0].words[0]) for sentence in sentences]
    ends = set(starts) & {fold(words[-1]) for sentence in sentences for words, *_ in sentence if words[1:]}
    return sure | moves | (ends if len(ends) > 2 and 3 * sum(s in ends for s in starts) > 2 * len(starts) else set())


def _read(rules: list[Matchup], skipped: Mapping[Text, str], usual: int, book: Rulebook) -> bool:
    mentions = [(rule.move, rule.place) for rule in rules] + [(rule.opponent, rule.place) for rule in rules]
    counts = Counter(fold(name) for name, _ in mentions)
    first = {fold(name): Text(name, place) for name, place in reversed(mentions)}
    # A name that comes once, and is nearly one that comes often, is a slip and not a move.
    book.moves.declare(first[name] for name in counts if counts[name] > 1)
    slips_are_seen = len(counts) > 3 and book.options.unlisted != "tie"
    book.moves.declare([first[n] for n in counts if counts[n] == 1 and not (slips_are_seen and book.moves.resemble(n))])
    sides = {verb: SIGNS.get(verb, side_of(verb)) for verb in dict.fromkeys(rule.text for rule in rules)}
    unknown = some((verb for verb, side in sides.items() if side is None), "or")
    assumption = f"The move before {unknown} is taken to {'win' if usual == WIN else 'lose'}."
    for rule in rules:
        verb = None if rule.text in SIGNS else rule.text.lower() if knows(rule.text) else rule.text
        side = book.direction(assumption, usual=usual) if (said := sides[rule.text]) is None else said
        book.add(rule, side, verb if side == WIN else None)
    for line in filter(skipped.get, skipped):
        message = f"{quoted((line.escaped or line.text).strip())} {skipped[line]}"
        book.findings.warning("unread-line", message, (), line.place)
    if other := next(iter(skipped), None):
        book.notes.append(f"Passed over {counted(len(skipped), 'line')} of other text, from {other.place}.")
    book.how = "sentences"
    return True
