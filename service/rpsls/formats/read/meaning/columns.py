"""Records, which are a table's rows or a tree's objects, held by column; and which column is what."""

import re
from collections.abc import Collection, Mapping, Sequence

from rpsls.formats.read.meaning.vocabulary import has, plain
from rpsls.formats.read.options import ROLES, Options, Unreadable, quoted
from rpsls.formats.read.syntax.parts import BLANK, Node, Text
from rpsls.problems import Malformed
from rpsls.rules.names import fold
from rpsls.text import listed

Columns = Mapping[str, Sequence[Node]]
Roles = dict[str, str]
"""Headings by their role."""

OWN_KEY = "\0key"
"""Where records that were a mapping's values keep that mapping's keys."""

_VERSUS = re.compile(r"(?i)[ _-]vs\.?[ _-]")
FIGURES = ("rate", "wins", "losses", "draws", "games")


def scalars(columns: Columns, heading: str | None) -> list[Text]:
    """A column of single values. With no heading, a column of blanks."""
    column = columns[heading] if heading else [BLANK] * len(next(iter(columns.values())))
    if nested := next((value for value in column if not isinstance(value, Text)), None):
        raise Unreadable(f"Expected one value for {quoted(heading or '')} at {nested.place}")
    return [value for value in column if isinstance(value, Text)]


def split_matchups(columns: Columns) -> Columns:
    """A column of the like of `Rush vs Wall` is two."""
    for heading, column in columns.items():
        if column and all(isinstance(value, Text) and _VERSUS.search(value.text) for value in column):
            sides = [[*map(cell.saying, _VERSUS.split(cell.text, 1))] for cell in scalars(columns, heading)]
            rest = {key: columns[key] for key in columns if key != heading}
            return dict(zip(("move", "opponent"), zip(*sides, strict=True), strict=True)) | rest
    return columns


def given_roles(options: Options) -> Roles:
    """What the caller says is what. A heading may hold commas, so only a role's name begins the next."""
    before, *parts = re.split(rf"(?:^|,)\s*({'|'.join(ROLES)})\s*=", options.columns or "")
    if before or any(re.search(r",\s*[a-z]+=", heading) for heading in parts):
        raise Malformed(f"Give columns as role=heading,role=heading. The roles are {listed(ROLES)}.", "columns")
    return dict(zip(parts[::2], map(str.strip, parts[1::2]), strict=True))


def roles_among(headings: Collection[str], options: Options) -> Roles:
    """The caller's roles, for those of their headings that are here."""
    spellings = {fold(heading): heading for heading in headings}
    return {role: spellings[fold(name)] for role, name in given_roles(options).items() if fold(name) in spellings}


def figure_of(heading: str) -> str | None:
    """What a column of numbers counts."""
    words = plain(heading.replace("%", " rate"))
    figure = next((figure for figure in FIGURES if has(words, figure)), None)
    return None if figure != "rate" and re.search("rate|pct|percent", words) else figure


def as_cell(figures: Mapping[str, str]) -> str:
    """Figures by their role, written as a chart's cell would have them: `12-8-0`, `60% (200)` or `60%`."""
    wins, losses, draws, games = (re.sub(r",(?=\d{3}\b)|\.0$", "", figures.get(role, "")) for role in FIGURES[1:])
    if {"wins", "losses"} <= figures.keys() and (wins or losses):
        return f"{wins or 0}-{losses or 0}-{draws or 0}"
    if wins.isdecimal() and games.isdecimal() and len(wins + games + draws) < 30:
        return f"{wins}-{int(games) - int(wins) - int(draws if draws.isdecimal() else 0)}-{draws or 0}"
    rate = figures.get("rate", "")
    return f"{rate} ({games})" if rate and games else rate
