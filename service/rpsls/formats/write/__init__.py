"""Writing a game as a file that reads back as the same game."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rpsls.balance.multipliers import Multipliers
from rpsls.balance.scores import require_in_range
from rpsls.formats.write.document import as_json, as_yaml
from rpsls.formats.write.dot import as_dot
from rpsls.formats.write.sentences import as_sentences
from rpsls.formats.write.tables import as_csv, as_markdown
from rpsls.rules.game import Game

TextFormat = Literal["json", "yaml", "csv", "markdown", "sentences", "dot"]


class FileType(NamedTuple):
    """How a format's files are labelled. The first suffix is the usual one."""

    media_type: str
    suffixes: tuple[str, ...]


FILES: Mapping[TextFormat, FileType] = {
    "json": FileType("application/json", (".json",)),
    "yaml": FileType("application/yaml", (".yaml", ".yml")),
    "csv": FileType("text/csv", (".csv",)),
    "markdown": FileType("text/markdown", (".md", ".markdown")),
    "sentences": FileType("text/plain", (".txt",)),
    "dot": FileType("text/vnd.graphviz", (".gv", ".dot")),
}


def written(
    game: Game,
    to: TextFormat,
    *,
    out_of: float | None = None,
    verbs: bool = False,
    multipliers: Multipliers | None = None,
) -> str:
    """`out_of` takes the place of the game's own.

    `verbs` and `multipliers` bear only on tables: the other formats always hold verbs and margins. A table of
    multipliers has no room for scores or verbs, so asking for either leaves them out.
    """
    multipliers = None if out_of or verbs else multipliers
    if out_of:
        require_in_range(game, out_of)
        game = Game.of(replace(game.rule_set, out_of=out_of))
    match to:
        case "json":
            return as_json(game.rule_set)
        case "yaml":
            return as_yaml(game.rule_set)
        case "csv":
            return as_csv(game, multipliers, verbs=verbs)
        case "markdown":
            return as_markdown(game, multipliers, verbs=verbs)
        case "sentences":
            return as_sentences(game.symmetric("Writing sentences"))
        case "dot":
            return as_dot(game.symmetric("Writing DOT"))
