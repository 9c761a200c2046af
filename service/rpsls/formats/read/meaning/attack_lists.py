"""Type charts kept as lists: what each type hits for double, half or no damage, or takes it from."""

from rpsls.formats.read.meaning.matchups import read_chart
from rpsls.formats.read.meaning.rulebook import Matchup, Rulebook
from rpsls.formats.read.meaning.vocabulary import has, plain, side_of_key
from rpsls.formats.read.options import quoted
from rpsls.text import listed

NONE, HALF, DOUBLE, WEAK = "0×", "½×", "2×", "a weakness"
_DAMAGE = {"no_damage": NONE, "half_damage": HALF, "double_damage": DOUBLE, "weakness": WEAK}

Pairs = dict[str, set[tuple[str, str | None]]]  # Under each key, every move with each opponent in its list.


def damage_of(key: str) -> str:
    return next((factor for kind, factor in _DAMAGE.items() if has(key, kind)), "")


def read_attack_lists(lists: dict[str, list[Matchup]], book: Rulebook) -> list[str]:
    """The keys that were read as attacks. Unlike lists of wins, these speak of damage, or moves are in their own."""
    pairs = {key: {(c.move, book.moves.find(c.opponent)) for c in found} for key, found in lists.items()}
    pairs = {key: found for key, found in pairs.items() if any(opponent for _, opponent in found)}
    like_wins = all(side_of_key(key) is not None and damage_of(key) in (DOUBLE, WEAK) for key in pairs)
    if len(pairs) < 2 or (like_wins and sum(a == b for found in pairs.values() for a, b in found) < 2):
        return []
    cells, said = dict[tuple[str, str], Matchup](), []
    for key, (factor, how) in _meanings(pairs).items():
        said.append(f"{quoted(key)} is {factor} {how}")
        for move, other, place, *_ in book.named(lists[key]):
            pair = (move, other) if how == "dealt" else (other, move)
            if (first := cells.setdefault(pair, Matchup(*pair, place, factor))).text != factor:
                message = f"{' hits '.join(pair)} at {factor}, but at {first.text} ({first.place}), which is used"
                book.findings.warning("unequal-damage", message, pair, place)
    book.assume("direction", "beats", f"The lists are taken to be damage: {listed(said)}. Any other attack is 1×.")
    read_chart([*cells.values()], book)
    return list(pairs)


def _meanings(pairs: Pairs) -> dict[str, tuple[str, str]]:
    """A weakness is double damage taken, or else half damage dealt, as the other lists suggest. So with immunity."""
    meanings = {key: (damage_of(key), "taken" if has(key, "taken") else "dealt") for key in pairs}
    known = set(meanings.values())
    struck = {(b, a) for key in pairs if meanings[key] == (DOUBLE, "dealt") for a, b in pairs[key]}
    for key in (key for key in pairs if damage_of(key) == WEAK):
        taken = (DOUBLE, "taken") not in known and (HALF in dict(known) or pairs[key] == struck)
        meanings[key] = (DOUBLE, "taken") if taken else (HALF, "dealt")
    for key in (key for key in pairs if plain(key) in ("immune", "immunes")):
        meanings[key] = NONE, "dealt" if (HALF, "dealt") in meanings.values() else "taken"
    return meanings
