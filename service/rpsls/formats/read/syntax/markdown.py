"""Markdown and plain text, as tables, prose and blocks of code."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.utils import EnvType

from rpsls.formats.read.options import Format, Unreadable
from rpsls.formats.read.syntax.parts import MAX_WORDS, Part, Prose, Row, Table, Text
from rpsls.formats.read.syntax.sheets import check_lines

# The line under a table's header.
RULER = re.compile(r"^(?=[^|\n]*+\|)(?=[^-\n]*+-)[-:|+> \t]++$", re.MULTILINE)

# Indented rules are not code, and rules over a line of dashes are not a heading. Tables are cut from paragraphs below,
# since the library's own would drop a stray cell in silence, and refuse a ruler of the wrong length.
_BLOCKS = MarkdownIt().disable(["code", "lheading", "inline"])
_INLINE = MarkdownIt().disable("text_join")
_MARKUP = re.compile(r"[\\*_`\[<&]")
_DATA = re.compile(r"`([{[][^`]*+)`")
_CELL = re.compile(r"((?:\\.|[^|])*+)\|")
_PLAIN_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "md", "markdown", "console", "bash", "sh", "shell")


class Block(NamedTuple):
    """Code, which may be a file of another format. `line` is how many lines come before it."""

    text: str
    language: str
    line: int
    heading: str
    captions: list[str]


def parse_markdown(text: str, kind: Format) -> list[Part | Block]:
    check_lines(text)
    if re.subn(" +|[,|*[<&`，、。]", "", text, count=MAX_WORDS + 1)[1] > MAX_WORDS:
        raise Unreadable(f"The file has more than {MAX_WORDS:,} words, which is the limit")
    page = _Page()
    # A row whose first cell is `-` or `#` is not a list or a heading.
    tokens = _BLOCKS.parse(re.sub(r"(?m)^(?=[-+*#] ++\|)", "|", text), page.links)
    for position, token in enumerate(tokens):
        start, language = token.map[0] if token.map else 0, token.info.strip().lower()
        if tokens[position - 1].type == "heading_open":
            page.heading = page.lead_in = unescaped(page.unmarked(token.content))
            page.title = page.heading if position == 1 else page.title
        elif token.type == "fence":
            page.pieces.append(Block(token.content, language, start + 1, page.heading, [page.heading, page.lead_in]))
            if language in _PLAIN_LANGUAGES and not re.match(r"\s*[{[]", token.content):
                page.read(token.content, start + 1)
        elif token.type == "html_block" and "<tr" in token.content:
            page.read(_as_pipe_table(token.content), start)
        elif token.content and not token.content.lstrip().startswith("<!--"):
            page.read(token.content, start)
    return [Part(kind, Prose(dict(page.sections)), title=page.title), *page.pieces]


def _as_pipe_table(html: str) -> str:
    rows = [re.sub(r"<t[dh]\b[^<>]*+>", "|", " ".join(row.split())) for row in re.split(r"<tr\b[^<>]*+>", html)[1:]]
    return "\n".join([*rows[:1], "|-|", *rows[1:]])


def unescaped(text: str) -> str:
    return (re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).strip()


class _Page:
    def __init__(self) -> None:
        self.links: EnvType = {}
        self.title = self.heading = self.lead_in = ""
        self.sections: dict[str, list[Text]] = defaultdict(list)
        self.pieces: list[Part | Block] = []
        self._rows: list[Row] = []
        self._captions: list[str] = []

    def read(self, paragraph: str, start: int) -> None:
        """A table begins over a ruler. It goes on after an empty line only if the next row begins with a bar."""
        lines = paragraph.split("\n")
        if not lines[0].startswith("|"):
            self._rows = []
        for number, (line, below) in enumerate(pairwise([*lines, ""]), start + 1):
            if "|" in line and RULER.fullmatch(below) and not RULER.fullmatch(line):
                self._rows, self._captions = [self._row(line, number)], [self.heading, self.lead_in]
                self.pieces.append(Part("markdown", Table(self._rows), self.heading, self._captions, self.title))
            elif self._rows and "|" in line:
                self._rows += [] if RULER.fullmatch(line) else [self._row(line, number)]
            elif line.strip():
                self._captions.append(line)
                for code in _DATA.findall(line):
                    self.pieces.append(Block(code, "", number - 1, self.heading, [self.heading, self.lead_in, line]))
                self._rows, self._captions, self.lead_in = [], [], line
                words = unescaped(self.unmarked(_DATA.sub("", line)))
                section = self.sections[self.heading]
                # A list of single words completes the line that leads into it, as in `Rock beats:`.
                if section and words.isalpha() and re.search(r":(?: \w+,){0,255}$", section[-1].text):
                    section[-1] = section[-1].saying(f"{section[-1].text} {words},")
                else:
                    section.append(Text(words, "line ", number, line))

    def _row(self, line: str, number: int) -> Row:
        cells = map(self.unmarked, _CELL.findall(line.strip().removeprefix("|") + " |"))
        area = f"line {number}, cell "
        return [Text(unescaped(cell), area, column, cell) for column, cell in enumerate(cells, 1)]

    def unmarked(self, markdown: str) -> str:
        """Without emphasis, links and tags. Escapes stay, and a picture that stands alone is its description."""
        if not _MARKUP.search(markdown):
            return markdown.strip()
        words, pictures = [], []
        for token in _INLINE.parseInline(markdown, self.links)[0].children or ():
            if token.type == "text_special":
                words.append(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", token.content))
            elif token.type in ("text", "code_inline"):
                words.append(token.content.replace("\\", "\\\\").replace("**", ""))
            elif token.type == "image":
                pictures.append(token.content)
            elif token.content.startswith("<br"):
                words.append(", ")
        return "".join(words).strip() or ", ".join(pictures)
