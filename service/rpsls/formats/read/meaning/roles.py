"""Telling from headings and values which columns name the two moves, and which say how it went between them."""

import re
from collections.abc import Collection, Mapping
from itertools import combinations

from rpsls.formats.read.meaning.numbers import is_count, is_result, most, number_of
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, has, heading_for, outcome_of, plain, says, side_of_key
from rpsls.rules.names import fold

FIGURES = ("rate", "wins", "losses", "draws", "games")
# Every two columns are compared, so in a wider table the caller must say which are the moves.
_COLUMNS_COMPARED = 64

Roles = dict[str, str]  # Headings by their role.
Values = dict[str, set[str]]  # The distinct texts of each column that has only scalars.


def among(headings: Collection[str], given: Roles) -> Roles:
    """The caller's roles, for those of their headings that are here."""
    spellings = {fold(heading): heading for heading in headings} if given else {}
    return {role: spellings[fold(name)] for role, name in given.items() if fold(name) in spellings}


def figure_of(heading: str) -> str | None:
    """What a column of numbers counts."""
    words = plain(heading.replace("%", " rate "))
    figure = next((figure for figure in FIGURES if has(words, figure)), None)
    return None if figure != "rate" and re.search("rate|pct|percent", words) else figure


def as_record(figures: Mapping[str, str], book: Rulebook) -> str:
    """Figures by their role, written as a chart's cell would have them: `12-8-0`, `60% (200)` or `60%`."""
    rate = figures.get("rate", "")
    wins, losses, draws, games = (re.sub(r",(?=\d{3}\b)|\.0$", "", figures.get(role, "")) for role in FIGURES[1:])
    if not losses and wins.isdecimal() and games.isdecimal() and len(wins + games + draws) < 30:
        return f"{wins}-{int(games) - int(wins) - int(draws if draws.isdecimal() else 0)}-{draws or 0}"
    if {"wins", "losses"} <= figures.keys() and (wins or losses):
        if not (wins and losses):
            book.notes.append(f"A blank count of {'losses' if wins else 'wins'} is taken as 0.")
        return f"{wins or 0}-{losses or 0}-{draws or 0}"
    return f"{rate} ({games})" if rate and games else rate


def words_of(heading: str, *left_out: str) -> set[str]:
    return {word for word in plain(heading).split() if not says(word, *left_out)}


def roles_of(keys: list[str], values: Values, given: Roles) -> Roles:
    """The caller's roles and those that they leave open, or none if there are no two columns of moves."""
    roles = given if "move" in given else _winner_and_loser(keys) | given
    if {"winner", "loser"} <= roles.keys():
        roles = {role: key for role, key in roles.items() if role in ("winner", "loser", "result", "wins", "games")}
    else:
        roles = _move_and_opponent(values, among(values, given))
    times = None if given or not roles.keys() & {"winner", "result"} else heading_for("times", values)
    if "winner" in roles and not given and "losses" not in map(figure_of, values):
        times = times or next((key for key in values if says(key, "wins")), None)
    return roles | {"games": times} if times and most(map(is_result, values[times])) else roles


def _winner_and_loser(keys: list[str]) -> Roles:
    """`Winner` and `Loser`, or the like of `winner_deck` and `loser_deck`, which come before the players' names."""
    winners = [key for key in keys if has(key, "winner") and not figure_of(key) and not has(key, "points")]
    pairs = [(w, k) for w in winners for k in keys if has(k, "loser") and words_of(w, "winner") == words_of(k, "loser")]
    if not pairs and len(keys) == 2 and {side_of_key(key) for key in keys} == {LOSS, WIN}:
        # A move beats what is under its `Prey`, but beside `Predator` alone that column holds the losers.
        side = LOSS if "prey" in map(plain, keys) else WIN
        pairs = [(winner, loser) for winner, loser in (keys, keys[::-1]) if side_of_key(winner) == side]
    pairs.sort(key=lambda pair: (not has(pair[0], "piece"), has(pair[0], "id"), len(pair[0])))
    return {"winner": pairs[0][0], "loser": pairs[0][1]} if pairs else {}


def _move_and_opponent(values: Values, given: Roles) -> Roles:
    free = [key for key in values if values[key] and key not in given.values() and not says(key, "weight")]
    numeric = [key for key in free if most(number_of(text) is not None for text in values[key])]
    figures = [key for key in numeric if figure_of(key) or has(key, "points")]
    stated = given.get("result") or given.get("winner") or given.get("loser")
    result = stated or _result([key for key in free if key not in figures or says(key, "result")])
    fractions = [key for key in numeric if any("." in text for text in values[key])]
    others = [key for key in free if key not in (*figures, *fractions, result)]
    known = [given[role] for role in ("move", "opponent") if role in given]
    pairs = [pair for pair in combinations([*known, *others[:_COLUMNS_COMPARED]], 2) if {*known} <= {*pair}]
    if len(known) < 2:
        pairs = [pair for pair in pairs if _are_alike(*pair, values) and TIE not in map(side_of_key, pair)]
        if any(map(side_of_key, others)) or not pairs or (len(pairs) > 1 and not result and not figures):
            return {}
    move, opponent = min(pairs, key=lambda pair: (not has(" ".join(pair), "piece"), pair[0] in numeric))
    roles = {"move": opponent if move == given.get("opponent") else move, "opponent": given.get("opponent", opponent)}
    counts = {role: key for role, key in given.items() if role in FIGURES}
    found = roles | counts if counts or stated else _with_figures(roles, figures, result)
    # A record such as `12-8` says more than the rate beside it.
    has_records = result and found.keys() == {*roles, "rate"} and not counts and most(map(is_count, values[result]))
    if _suffice(found) and not has_records:
        return found
    result = result or found.get("wins")
    return roles | ({"result": result} if result else {}) | ({"games": counts["games"]} if "games" in counts else {})


def _suffice(roles: Roles) -> bool:
    return "rate" in roles or ("wins" in roles and ("losses" in roles or "games" in roles))


def _result(keys: list[str]) -> str | None:
    exact = heading_for("result", keys) or heading_for("winner", keys) or heading_for("verb", keys)
    return exact or next((key for key in keys if has(key, "winner") or has(key, "outcome")), None)


def _are_alike(a: str, b: str, values: Values) -> bool:
    """Two columns of moves have much the same texts, or headings such as `My deck` and `Opponent's deck`."""
    if any(all(outcome_of(text) is not None for text in values[key]) for key in (a, b)):
        return False
    shared = values[a] & values[b]
    twins = says(b, "opponent") or words_of(a, "seat", "opponent") == words_of(b, "seat", "opponent")
    return 2 * len(shared) >= len(values[b]) or (twins and bool(shared or has(a, "piece") or not words_of(a, "seat")))


def _with_figures(roles: Roles, figures: list[str], result: str | None) -> Roles:
    """The opponent's wins are the move's losses. Two columns of points do for both, where nothing else tells."""
    theirs = (words_of(roles["opponent"]) | {"opponent", "opp"}) - words_of(roles["move"])
    found = dict(roles)
    for key in (figures := sorted(figures, key=lambda key: bool(theirs & words_of(key)))):
        if (figure := figure_of(key)) == "wins" and ("wins" in found or theirs & words_of(key)):
            figure = "losses"
        if figure:
            found.setdefault(figure, key)
    if len(points := [key for key in figures if has(key, "points")]) > 1 and not result and not _suffice(found):
        return roles | {"wins": points[0], "losses": points[1]}
    if theirs & words_of(found.get("rate", "")) and "losses" not in found:
        found["move"], found["opponent"] = roles["opponent"], roles["move"]
    return found
