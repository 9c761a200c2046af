"""Telling from headings and values which columns name the two moves, and which say how it went between them."""

from itertools import combinations

from rpsls.formats.read.meaning.columns import FIGURES, Roles, figure_of
from rpsls.formats.read.meaning.numbers import most, number_of
from rpsls.formats.read.meaning.vocabulary import LOSS, TIE, WIN, has, heading_for, outcome_of, plain, says, side_of_key

# Every two columns are compared, so in a wider table the caller must say which are the moves.
_COLUMNS_COMPARED = 64

Values = dict[str, set[str]]
"""The distinct texts of each column that has only scalars."""


def words_of(heading: str, *left_out: str) -> set[str]:
    return {word for word in plain(heading).split() if not says(word, *left_out)}


def winner_and_loser(keys: list[str]) -> Roles:
    """`Winner` and `Loser`, or the like of `winner_deck` and `loser_deck`, which come before the players' names."""
    winners = [key for key in keys if has(key, "winner") and not figure_of(key) and not has(key, "points")]
    pairs = [(w, k) for w in winners for k in keys if has(k, "loser") and words_of(w, "winner") == words_of(k, "loser")]
    if pairs:
        winner, loser = min(pairs, key=lambda pair: (not has(pair[0], "piece"), has(pair[0], "id"), len(pair[0])))
    elif len(keys) == 2 and {side_of_key(key) for key in keys} == {LOSS, WIN}:
        # A move beats what is under its `Prey`, but beside `Predator` alone that column holds the losers.
        loser, winner = sorted(keys, key=lambda key: side_of_key(key) or 0, reverse="prey" in map(plain, keys))
    else:
        return {}
    return {"winner": winner, "loser": loser}


def move_and_opponent(values: Values, given: Roles) -> Roles:
    """The caller's roles and those that they leave open, or none if there are no two columns of moves."""
    free = [key for key in values if values[key] and key not in given.values() and not says(key, "weight")]
    numeric = [key for key in free if most(number_of(text) is not None for text in values[key])]
    figures = [key for key in numeric if figure_of(key) or has(key, "points")]
    stated = given.get("result") or given.get("winner") or given.get("loser")
    result = stated or _result([key for key in free if key not in figures or says(key, "result")])
    others = [key for key in free if key not in figures and key != result]
    known = [given[role] for role in ("move", "opponent") if role in given]
    pairs = [pair for pair in combinations([*known, *others[:_COLUMNS_COMPARED]], 2) if {*known} <= {*pair}]
    if len(known) < 2:
        pairs = [pair for pair in pairs if _are_alike(*pair, values) and TIE not in map(side_of_key, pair)]
        if any(map(side_of_key, others)) or not pairs or (len(pairs) > 1 and not result and not figures):
            return {}
    move, opponent = min(pairs, key=lambda pair: (not has(" ".join(pair), "piece"), pair[0] in numeric))
    roles = {"move": opponent if move == given.get("opponent") else move, "opponent": given.get("opponent", opponent)}
    if counts := {role: key for role, key in given.items() if role in FIGURES}:
        return roles | counts
    guessed = roles if stated else _with_figures(roles, figures, result)
    if _suffice(guessed):
        return guessed
    return roles | ({"result": result} if (result := result or guessed.get("wins")) else {})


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
    return 2 * len(shared) >= len(values[b]) or (twins and bool(shared or has(a, "piece")))


def _with_figures(roles: Roles, figures: list[str], result: str | None) -> Roles:
    """The opponent's wins are the move's losses. Two columns of points do for both, where nothing else tells."""
    theirs = (words_of(roles["opponent"]) | {"opponent", "opp"}) - words_of(roles["move"])
    found = dict(roles)
    for key in (figures := sorted(figures, key=lambda key: bool(theirs & words_of(key)))):
        if (figure := figure_of(key)) == "wins" and ("wins" in found or theirs & words_of(key)):
            figure = "losses"
        if figure:
            found.setdefault(figure, key)
    points = [key for key in figures if has(key, "points")]
    if len(points) > 1 and not result and not _suffice(found):
        return roles | {"wins": points[0], "losses": points[1]}
    if theirs & words_of(found.get("rate", "")) and "losses" not in found:
        found["move"], found["opponent"] = roles["opponent"], roles["move"]
    return found
