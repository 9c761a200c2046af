"""Writing a game as a file that reads back as the same game."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

from rpsls.formats.write.document import as_json, as_yaml
from rpsls.formats.write.dot import as_dot
from rpsls.formats.write.sentences import as_sentences
from rpsls.formats.write.tables import as_csv, as_markdown, as_markdown_chart
from rpsls.rules.game import SymmetricGame

TextFormat = Literal["json", "yaml", "csv", "markdown", "sentences", "dot"]


class FileType(NamedTuple):
    """A format's writer, and how its files are labelled. The first suffix is the usual one.

    A format that can hold a chart has a second writer, which takes `out_of` and whether to keep the verbs.
    """

    write: Callable[[SymmetricGame], str]
    media_type: str
    suffixes: tuple[str, ...]
    write_chart: Callable[[SymmetricGame, float | None, bool], str] | None = None


FILES: Mapping[TextFormat, FileType] = {
    "json": FileType(as_json, "application/json", (".json",)),
    "yaml": FileType(as_yaml, "application/yaml", (".yaml", ".yml")),
    "csv": FileType(as_csv, "text/csv", (".csv",), as_csv),
    "markdown": FileType(as_markdown, "text/markdown", (".md", ".markdown"), as_markdown_chart),
    "sentences": FileType(as_sentences, "text/plain", (".txt",)),
    "dot": FileType(as_dot, "text/vnd.graphviz", (".gv", ".dot")),
}


def written(game: SymmetricGame, to: TextFormat, *, out_of: float | None = None, verbs: bool = False) -> str:
    """`out_of` and `verbs` bear only on charts. The other formats always hold margins and verbs."""
    file = FILES[to]
    return file.write_chart(game, out_of, verbs) if file.write_chart and (out_of or verbs) else file.write(game)
