"""Type charts kept as lists: what each type hits for double, half or no damage, or takes it from."""

from collections.abc import Callable

from rpsls.formats.read.meaning.chart import read_chart
from rpsls.formats.read.meaning.opponents import Lists
from rpsls.formats.read.meaning.results import Cell
from rpsls.formats.read.meaning.rulebook import Rulebook
from rpsls.formats.read.meaning.vocabulary import has, plain, side_of_key
from rpsls.formats.read.options import quoted

_DAMAGE = {"no_damage": "0×", "half_damage": "½×", "double_damage": "2×", "weakness": "?"}


def read_attack_lists(keys: list[str], lists_under: Callable[[str], Lists], book: Rulebook) -> bool:
    """Whether the lists are attacks. Unlike lists of wins, they speak of damage, or a move is in its own."""
    damage = {key: factor for key in keys for kind, factor in reversed(_DAMAGE.items()) if has(key, kind)}
    lists = {key: lists_under(key) for key in damage}
    pairs = {key: {(move, book.moves.find(e.opponent.text)) for move, e in found} for key, found in lists.items()}
    lists = {key: found for key, found in lists.items() if any(opponent for _, opponent in pairs[key])}
    own = sum(move == opponent for found in pairs.values() for move, opponent in found)
    if len(lists) < 2 or (
        own < 2 and all(side_of_key(key) is not None and damage[key] in ("2×", "?") for key in lists)
    ):
        return False
    meanings = {key: (damage[key], has(key, "taken")) for key in lists}
    # A weakness is double damage taken, or else half damage dealt: whichever no other list gives.
    strengths = {pair[::-1] for key in lists if meanings[key] == ("2×", False) for pair in pairs[key]}
    for key in (key for key in lists if damage[key] == "?"):
        given = set(meanings.values())
        taken = ("2×", True) not in given and (bool(given & {("½×", True), ("½×", False)}) or pairs[key] == strengths)
        meanings[key] = ("2×", True) if taken else ("½×", False)
    for key in (key for key in lists if plain(key) in ("immune", "immunes")):
        meanings[key] = "0×", ("½×", False) not in meanings.values()
    cells: dict[tuple[str, str], Cell] = {}
    for key, (factor, taken) in meanings.items():
        for move, entry in lists[key]:
            other = book.moves.mention(entry.opponent)
            cell = Cell(*((other, move) if taken else (move, other)), entry.opponent.saying(factor))
            if (earlier := cells.setdefault(cell[:2], cell).value).text != factor:
                message = f"{cell.move} hits {cell.opponent} at {factor}, but at {earlier.text} ({earlier.place})"
                book.findings.warning("unequal-damage", f"{message}, which is used", cell[:2], cell.value.place)
    said = ", ".join(
        f"{quoted(key)} {factor} {'taken' if taken else 'dealt'}" for key, (factor, taken) in meanings.items()
    )
    book.assume("direction", "beats", f"The lists are taken to be damage: {said}. Any other attack is 1×.")
    read_chart(cells.values(), book)
    book.ignore("fields", (key for key in keys if key not in lists))
    return True
