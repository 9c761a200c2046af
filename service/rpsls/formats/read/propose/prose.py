"""Prose as rules: which of its words are moves, and which of its lines are rules about them."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, pairwise

from msgspec import DecodeError, json

from rpsls.formats.read.language import grammar
from rpsls.formats.read.language.grammar import BULLET, BY, SIGNS, Sentence, bare, clauses_of, knows, sentences_of
from rpsls.formats.read.language.numbers import is_result
from rpsls.formats.read.language.vocabulary import WIN, has, says
from rpsls.formats.read.moves import Moves, named
from rpsls.formats.read.options import Options, Unreadable
from rpsls.formats.read.propose.sets import Found, attempt
from rpsls.formats.read.shapes import Matchup, Sentences, Source, out_of
from rpsls.formats.read.syntax.parts import Prose, Text, limit
from rpsls.rules.document import MAX_MOVES
from rpsls.rules.names import fold
from rpsls.text import counted

_OUT_OF = re.compile(r"(?i)Scores are out of ([0-9.]*[0-9])\.?")
_STRING = r'"(?>[^"\\]|\\.)++"'
_QUOTED_RULE = re.compile(rf"{BULLET.pattern}({_STRING}) (.{{1,256}}?) ({_STRING})(?:{BY})?\.?\s*")

Lines = Mapping[Text, list[Sentence]]
RulesByLine = dict[Text, list[Matchup]]


def search_prose(prose: Prose, options: Options, labels: Sequence[str] = ()) -> list[Found]:
    """Sections that repeat a rule, or share no move, are separate rule sets. `labels` are the keys over the lines."""
    lines = [line for section in prose.values() for line in section]
    totals = {line: match[1] for line in lines if (match := _OUT_OF.fullmatch(line.text))}
    rules: RulesByLine = {line: [rule] for line in lines if (rule := _quoted_rule(line))}
    rules |= {line: [] for line in totals}
    free = {line: sentences_of(line.text) if _is_prose(line.text) else [] for line in lines if line not in rules}
    title = _title(free)
    rules |= _under_moves(prose, free) or _bare_list({line: each for line, each in free.items() if line is not title})
    free = {line: [] if line is title else sentences for line, sentences in free.items() if line not in rules}
    names = {name for rule in chain(*rules.values()) for name in _pair(rule)} | _names([*chain(*free.values())])
    read, remarks = _among_other_text(prose, free, names)
    rules |= read
    sections = {heading: [rule for line in each for rule in rules[line]] for heading, each in prose.items()}
    sets = {heading: found for heading, found in sections.items() if len({fold(rule.move) for rule in found}) > 2}
    # Beside a section of rules, another's `pip install hands` has an unknown verb and none of the moves.
    in_sets = {name for found in sets.values() for rule in found for name in _pair(rule)}
    for heading in sections.keys() - sets.keys() if sets else ():
        if not any(knows(rule.text) or rule.verb or _pair(rule) & in_sets for rule in sections[heading]):
            sections[heading], remarks = [], remarks + [line for line in prose[heading] if rules[line]]
    said = Counter(pair for found in sets.values() for pair in {(fold(r.move), fold(r.opponent)) for r in found})
    met = Counter(name for found in sets.values() for name in {name for rule in found for name in _pair(rule)})
    if max(said.values(), default=0) < 2 and not (len(sets) > 1 and max(met.values()) == 1):
        sets = {"": [*chain(*sections.values())]}
    elif any(found for heading, found in sections.items() if heading not in sets):
        remarks += [line for heading, each in prose.items() if heading not in sets for line in each if rules[line]]
    with_arrows = [name for name, found in sections.items() if any(SIGNS.get(r.text, WIN) is None for r in found)]
    captions = [text for name in with_arrows for text in (name, prose[name][0].text)]
    notes = [f"Passed over {counted(len(remarks), 'line')} of other text, from {line.place}." for line in remarks[:1]]
    around = {"labels": labels if with_arrows else (), "captions": captions, "remarks": remarks, "notes": notes}
    finders = ((name, partial(_source, found, totals, options)) for name, found in sets.items() if found)
    return [found for name, find in finders for found in attempt(find, name, **around)]


def _title(free: Lines) -> Text | None:
    """A first line that shares no word with the list under it, and is not capitalised as its lines are."""
    lines = [[word for piece in chain(*found) for word in piece.words] for found in free.values()]
    if len(lines) < 3 or not all(lines) or any(map(knows, lines[0])):
        return None
    cases = [(words[0].islower(), words[len(words) // 2].islower(), words[-1].islower()) for words in lines]
    is_apart = {*map(fold, lines[0])}.isdisjoint(fold(word) for words in lines[1:] for word in words)
    is_odd = cases[0] not in cases[1:] and cases[0][1] == cases[0][2] and len({case[2] for case in cases[1:]}) == 1
    return next(iter(free)) if is_apart and is_odd and len(lines[0]) < 6 else None


def _among_other_text(prose: Prose, free: Lines, names: set[str]) -> tuple[RulesByLine, list[Text]]:
    """Each line's rules, and the lines that were not read whole."""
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

    rules = {line: [rule for rule in found[line] if counts(rule, line)] for line in free}
    whole = {line for line in free if rules[line] == found[line] != [] and all(r and not d for r, d in parsed[line])}
    return rules, [line for line in free if line not in whole]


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


def _is_prose(line: str) -> bool:
    """The `win` in a chart that is aligned with spaces is no verb, nor is the `beats` in `const beats = {`."""
    is_row = "  " in line and all(map(is_result, line.split()[-2:]))
    return not is_row and not re.search(r"= ?[{[(]|[{[(]$", line)


def _under_moves(prose: Prose, free: Lines) -> RulesByLine:
    """Where moves stand as headings, each is the subject of the phrases under it, such as `soars over Bell`."""
    lines = [line for title, section in prose.items() for line in (Text(title), *filter(free.get, section))]
    pieces = {line: [p.words for s in free.get(line) or sentences_of(line.text[:99]) for p in s] for line in lines}
    labels = {line: " ".join(found[0]) for line, found in pieces.items() if len(found) == 1 and len(found[0]) < 4}
    if len(labels) < 2:
        return {}
    endings = {fold(" ".join(w[-n:])) for found in pieces.values() for w in found for n in (1, 2, 3) if len(w) > n}
    names = endings & {*map(fold, labels.values())}
    clauses: RulesByLine = {}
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


def _bare_list(free: Lines) -> RulesByLine:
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


def _is_plain(sentence: Sentence) -> bool:
    """Whether a sentence is no more than `X verb Y`."""
    return (parts := sentence[0].parts) is not None and grammar.is_name(parts[0]) and grammar.is_name(parts[2])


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
                verb = 2 if words[2:] and knows(" ".join(words[:2])) else bool(re.fullmatch("[a-z]+s", words[0]))
                opponent = fold(bare(words[verb:] or words))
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
    endings = {
        fold(" ".join(w[-n:])) for sentence in sentences for w, *_ in sentence for n in (1, 2, 3) if w[n + (n > 1) :]
    }
    openings = (
        [fold(" ".join(sentence[0].words[:n])) for n in (3, 2, 1) if n == 1 or sentence[0].words[n + 1 :]]
        for sentence in sentences
    )
    starts = [next((start for start in each if start in endings), "") for each in openings]
    ends = {*starts} - {""}
    return sure | moves | (ends if len(ends) > 2 and 3 * sum(s in ends for s in starts) > 2 * len(starts) else set())


def _source(rules: list[Matchup], totals: Mapping[Text, str], options: Options) -> Source:
    sweeping = dict.fromkeys(rule for rule in rules if not rule.verb and says(rule.opponent, "everyone"))
    limit(len(sweeping), MAX_MOVES, "rules about every move")
    mentions = [(rule.move, rule.place) for rule in rules]
    mentions += [(rule.opponent, rule.place) for rule in rules if rule not in sweeping]
    counts = Counter(fold(name) for name, _ in mentions)
    first = {fold(name): Text(name, place) for name, place in reversed(mentions)}
    # A name that comes once, and is nearly one that comes often, is a slip and not a move.
    often = Moves(named(first[name] for name in counts if counts[name] > 1))
    slips_are_seen = len(counts) > 3 and options.unlisted != "tie"
    rare = (first[name] for name in counts if counts[name] == 1 and not (slips_are_seen and often.resemble(name)))
    moves = Moves([*often.listed, *named(rare)]).listed
    rules = [rule for rule in rules if rule not in sweeping]
    rules += [rule._replace(opponent=m.name) for rule in sweeping for m in moves if fold(m.name) != fold(rule.move)]
    total = next((out_of(text, line.place) for line, text in totals.items()), None)
    return Source(Sentences(rules), moves=moves, out_of=total)
