"""Markdown and plain text, as tables, prose and blocks of code."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.utils import EnvType

from rpsls.formats.read.options import Format
from rpsls.formats.read.syntax.detection import RULER, detect
from rpsls.formats.read.syntax.parts import MAX_PARTS, MAX_WORDS, Part, Prose, Row, Table, Text, limit, unescaped

# Indented rules are not code, and rules over a line of dashes are not a heading. Tables are cut from paragraphs below,
# since the library's own would drop a stray cell in silence, and refuse a ruler of the wrong length.
_BLOCKS = MarkdownIt().disable(["code", "lheading", "inline"])
_INLINE = MarkdownIt().disable("text_join")
_MARKUP = re.compile(r"[\\*_`\[<&]")
_DATA = re.compile(r"`([{[][^`]*+)`")
_CELL = re.compile(r"((?>\\.|[^|])*+)\|")
_PLAIN_LANGUAGES = ("", "text", "txt", "plain", "plaintext", "md", "markdown", "console", "bash", "sh", "shell")

# Parses a block of code, given its language, how many lines come before it, and the heading and words around it.
BlockParser = Callable[[str, str, int, list[str]], list[Part]]


def parse_markdown(text: str, kind: Format, parse_block: BlockParser) -> list[Part]:
    limit(re.subn(" +|[,|*[<&`，、。]", "", text, count=MAX_WORDS + 1)[1], MAX_WORDS, "words")
    page = _Page()
    # A row whose first cell is `-` or `#` is not a list or a heading.
    tokens = _BLOCKS.parse(re.sub(r"(?m)^(?=[-+*#] ++\|)", "|", text), page.links)
    for position, token in enumerate(tokens):
        start, language = token.map[0] if token.map else 0, token.info.strip().lower()
        if tokens[position - 1].type == "heading_open":
            page.heading = page.lead_in = unescaped(page.unmarked(token.content))
            page.title = page.heading if position == 1 else page.title
        elif token.type == "fence":
            page.blocks.append((token.content, language, start + 1, [page.heading, page.lead_in]))
            if language in _PLAIN_LANGUAGES and not _is_data(token.content):
                page.read(token.content, start + 1)
        elif token.type == "html_block" and "<tr" in token.content:
            page.read(_as_pipe_table(token.content), start)
        elif token.content and not token.content.lstrip().startswith("<!--"):
            page.read(token.content, start)
    blocks = (part for block in page.blocks[:MAX_PARTS] for part in parse_block(*block))
    return [Part(kind, dict(page.sections), title=page.title), *page.tables, *blocks]


def _is_data(code: str) -> bool:
    return code.lstrip().startswith(("{", "[")) or detect(code) in ("dot", "mermaid")


def _as_pipe_table(html: str) -> str:
    rows = [re.sub(r"<t[dh]\b[^<>]*+>", "|", " ".join(row.split())) for row in re.split(r"<tr\b[^<>]*+>", html)[1:]]
    return "\n".join([*rows[:1], "|-|", *rows[1:]])


class _Page:
    def __init__(self) -> None:
        self.links: EnvType = {}
        self.title = self.heading = self.lead_in = ""
        self.sections: Prose = defaultdict(list)
        self.tables: list[Part] = []
        self.blocks: list[tuple[str, str, int, list[str]]] = []
        self._rows: Table = []
        self._captions: list[str] = []

    def read(self, paragraph: str, start: int) -> None:
        """A table begins over a ruler. It goes on after an empty line only if the next row begins with a bar."""
        lines = paragraph.split("\n")
        if not lines[0].startswith("|"):
            self._rows = []
        for number, (line, below) in enumerate(pairwise([*lines, ""]), start + 1):
            if RULER.fullmatch(line):
                continue
            # A table that is drawn as a box has a line of `+---+` under every row.
            if "|" in line and RULER.fullmatch(below) and ("|" in below or not self._rows):
                self._rows, self._captions = [self._row(line, number)], [self.heading, self.lead_in]
                self.tables.append(Part("markdown", self._rows, self.heading, self._captions, self.title))
            elif self._rows and "|" in line:
                self._rows.append(self._row(line, number))
            elif line.strip():
                self._captions.append(line)
                self.blocks += [(c, "", number - 1, [self.heading, self.lead_in, line]) for c in _DATA.findall(line)]
                self._rows, self._captions, self.lead_in = [], [], line
                words = unescaped(self.unmarked(_DATA.sub("", line)))
                section = self.sections[self.heading]
                # A list of single words completes the line that leads into it, as in `Rock beats:`.
                if section and words.isalpha() and re.search(r":(?: \w+,){0,255}$", section[-1].text):
                    section[-1] = Text(f"{section[-1].text} {words},", section[-1].place)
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
