"""Type charts kept as lists: what each type hits for double, half or no damage, or takes it from."""

from collections.abc import Callable

from rpsls.formats.read.meaning.cells import Cell
from rpsls.formats.read.meaning.chart import read_chart
from rpsls.formats.read.meaning.opponents import Lists
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import has, plain, side_of_key
from rpsls.formats.read.options import quoted
from rpsls.text import listed

NONE, HALF, DOUBLE, WEAK = "0×", "½×", "2×", "a weakness"
_DAMAGE = {"no_damage": NONE, "half_damage": HALF, "double_damage": DOUBLE, "weakness": WEAK}

Pairs = dict[str, set[tuple[str, str | None]]]
"""Under each key, every move with each opponent in its list."""


def damage_of(key: str) -> str:
    return next((factor for kind, factor in _DAMAGE.items() if has(key, kind)), "")


def read_attack_lists(keys: list[str], lists_under: Callable[[str], Lists], book: Rulebook) -> bool:
    """Whether the lists are attacks. Unlike lists of wins, they speak of damage, or moves are in their own."""
    lists = {key: lists_under(key) for key in keys if damage_of(key)}
    pairs = {key: {(move, book.moves.find(e.opponent.text)) for move, e in found} for key, found in lists.items()}
    pairs = {key: found for key, found in pairs.items() if any(opponent for _, opponent in found)}
    like_wins = all(side_of_key(key) is not None and damage_of(key) in (DOUBLE, WEAK) for key in pairs)
    if len(pairs) < 2 or (like_wins and sum(a == b for found in pairs.values() for a, b in found) < 2):
        return False
    cells, said = dict[tuple[str, str], Cell](), []
    for key, (factor, how) in _meanings(pairs).items():
        said.append(f"{quoted(key)} is {factor} {how}")
        for move, (opponent, *_) in lists[key]:
            other = book.moves.mention(opponent)
            cell = Cell(move, other, factor, opponent) if how == "dealt" else Cell(other, move, factor, opponent)
            if (first := cells.setdefault(cell.pair, cell)).text != factor:
                message = f"{cell.move} hits {cell.opponent} at {factor}, but at {first.text} ({first.source.place})"
                book.findings.warning("unequal-damage", f"{message}, which is used", cell.pair, opponent.place)
    book.assume("direction", "beats", f"The lists are taken to be damage: {listed(said)}. Any other attack is 1×.")
    read_chart(cells.values(), book)
    book.ignore("fields", (key for key in keys if key not in pairs))
    return True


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
