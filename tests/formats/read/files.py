"""Small files of the shapes that designers keep, and ways to see what was read from them."""

from io import BytesIO

import pytest
from msgspec import convert
from openpyxl import Workbook

from rpsls.formats.read import Options, read
from rpsls.problems import Problem

CLASSIC = {"rock>scissors", "scissors>paper", "paper>rock"}
BACKWARDS = {"scissors>rock", "paper>scissors", "rock>paper"}


def reading(text, **options):
    return read(text.encode() if isinstance(text, str) else text, convert(options, Options, strict=False))


def said(text, **options):
    """The rules as `winner>loser`, `winner>loser:weight` and `first=second`, from a file that has no errors."""
    review = reading(text, **options).review
    assert review.valid, review.findings
    rules = {f"{r.winner}>{r.loser}" + (f":{r.weight:g}" if r.weight != 1 else "") for r in review.rule_set.rules}
    return {rule.lower() for rule in rules} | {"=".join(sorted(tie)).lower() for tie in review.rule_set.ties}


def verbs(text, **options):
    return {f"{r.winner} {r.verb} {r.loser}".lower() for r in reading(text, **options).review.rule_set.rules}


def found(text, **options):
    """The findings about the file, without those about the game's balance."""
    findings = reading(text, **options).review.findings
    return [(f.code, f.location) for f in findings if f.code not in ("unbalanced-move", "even-move-count")]


def assumed(text, **options):
    return {assumption.option: assumption.value for assumption in reading(text, **options).assumed}


def records(text, **options):
    """Each pair that met, in order of name, with the first one's wins (a draw is half) and the games."""
    tally = reading(text, **options).tally
    sides = (
        sorted([(tally.names[i], record.won), (tally.names[j], record.games - record.won)])
        for (i, j), record in tally.records.items()
    )
    return {f"{a}-{b}": (round(won, 2), round(won + lost, 2)) for (a, won), (b, lost) in sides}


def refusal(text, **options):
    with pytest.raises(Problem) as raised:
        reading(text, **options)
    return raised.value


def offered(text, **options):
    """The options of each reading that a question offers."""
    return [offer.options for offer in refusal(text, **options).readings]


def chart(win, lose, draw, corner="", separator=","):
    rows = [
        (corner, "Rock", "Paper", "Scissors"),
        ("Rock", draw, lose, win),
        ("Paper", win, draw, lose),
        ("Scissors", lose, win, draw),
    ]
    return "".join(separator.join(row) + "\n" for row in rows)


def workbook(**sheets):
    book, file = Workbook(write_only=True), BytesIO()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


WORDS = chart("win", "lose", "draw")
PAIRS = "winner,loser\nRock,Scissors\nScissors,Paper\nPaper,Rock\n"
LISTS = "Move,Beats,Loses to\nRock,Scissors,Paper\nPaper,Rock,Scissors\nScissors,Paper,Rock\n"

TABLES = {
    "words": WORDS,
    "letters": chart("W", "L", "T", "vs"),
    "signs": chart("+", "-", "0"),
    "ticks": chart("✓", "✗", "-", "-"),
    "crosses": chart("x", "", ""),
    "margins": chart("+1", "−1", "0", "Attacker"),
    "ones and zeros": chart("1", "0", "0"),
    "ones alone": chart("1", "", ""),
    "booleans": chart("TRUE", "FALSE", "FALSE"),
    "halves": chart("1", "0", "½"),
    "payoff pairs": chart('"1,-1"', '"-1,1"', '"0,0"'),
    "payoff pairs, typeset": chart('"(1, −1)"', '"(−1, 1)"', '"(0, 0)"'),
    "player and computer": chart("Player wins", "Computer wins", "Tie"),
    "arrows in the corner": chart("1", "-1", "0", "Defence → Attack ↓"),
    "a title about both sides": "Each move beats one and loses to one\n" + WORDS,
    "the usual legend": "1 if the row wins and -1 if the column wins\n" + chart("1", "-1", "0"),
    "players": chart("Player 1", "Player 2", "Tie"),
    "tabs": chart("win", "lose", "", separator="\t"),
    "winners' names": ",Rock,Paper,Scissors\nRock,Tie,Paper,Rock\nPaper,Paper wins,Tie,Scissors\nScissors,Rock,,Tie",
    "columns in another order": ",scissors,ROCK,Paper\nRock,W,D,L\nPaper,L,W,D\nScissors,D,L,W",
    "versus": "Hand,vs Rock,vs Paper,vs Scissors,Overall\nRock,D,L,W,0\nPaper,W,D,L,0\nScissors,L,W,D,0",
    "names on the right, with no heading": "Rock,Paper,Scissors,\n0,-1,1,Rock\n1,0,-1,Paper\n-1,1,0,Scissors",
    "abbreviations": ",R,P,Sc.\nRock,D,L,W\nPaper,W,D,L\nScissors,L,W,D",
    "abbreviations in another order": ",SC,RK,PA\nRock,W,D,L\nPaper,L,W,D\nScissors,D,L,W",
    "abbreviations and totals": ",R,P,S\nRock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0\nTotal,0,0,0",
    "pictures for headings": ",✊,✋,✌\nRock,D,L,W\nPaper,W,D,L\nScissors,L,W,D",
    "upper half": ",Rock,Paper,Scissors\nRock,,lose,win\nPaper,,,lose\nScissors,,,",
    "upper half, trimmed": ",Paper,Scissors\nRock,lose,win\nPaper,,lose",
    "no corner": "Rock,Paper,Scissors\nRock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0",
    "names only across": "Rock,Paper,Scissors\n0,-1,1\n1,0,-1\n-1,1,0",
    "names only down": "Rock,0,-1,1\nPaper,1,0,-1\nScissors,-1,1,0",
    "numbered rows": "#,Move,Rock,Paper,Scissors\n1,Rock,D,L,W\n2,Paper,W,D,L\n3,Scissors,L,W,D",
    "names on the right": "Rock,Paper,Scissors,Move\n0,-1,1,Rock\n1,0,-1,Paper\n-1,1,0,Scissors",
    "losses in brackets": chart("1.0", "(1.0)", "0"),
    "losses with the sign last": chart("1", "1-", "0"),
    "in a code fence": f"```csv\n{WORDS}```",
    "totals": ",Rock,Paper,Scissors,Total\nRock,0,-1,1,0\nPaper,1,0,-1,0\nScissors,-1,1,0,0\nTotal,0,0,0,0",
    "pairs": PAIRS,
    "pairs, loser first": "Loser,Verb,Winner\nScissors,crushes,Rock\nPaper,cuts,Scissors\nRock,covers,Paper",
    "clauses that all say loses": "Scissors,loses to,Rock\nRock,loses to,Paper\nPaper,loses to,Scissors",
    "pairs with a result": "p1,p2,result\nRock,Paper,lose\nRock,Scissors,win\nPaper,Scissors,lose\nRock,Rock,draw",
    "pairs with the winner": "a,b,winner\nRock,Paper,Paper\nRock,Scissors,Rock\nPaper,Scissors,Scissors",
    "pairs with the winning side": "Player,Computer,Winner\nRock,Paper,Computer\nRock,Scissors,Player\n"
    "Paper,Scissors,Computer",
    "lists with totals": LISTS + "Total,3,3",
    "clauses": "Rock,crushes,Scissors\nScissors,cuts,Paper\nRock,is covered by,Paper",
    "clauses that all say beats": "Rock,beats,Scissors\nScissors,beats,Paper\nPaper,beats,Rock",
    "lists": LISTS,
    "lists of losses": "id,name,weak_against\n1,Rock,2\n2,Paper,3\n3,Scissors,1",
    "lists with no heading for the move": ",Loses to,Beats\nRock,Paper,Scissors\nPaper,Scissors,Rock\n"
    "Scissors,Rock,Paper",
}

TREES = {
    "document": '{"name": "A", "credit": null, "moves": ["Rock", {"name": "Paper", "aliases": []}, "Scissors"],'
    '"rules": [{"winner": "Rock", "loser": "Scissors", "verb": null, "weight": 1.0},'
    '{"winner": "Paper", "loser": "Rock"}, {"winner": "Scissors", "loser": "Paper"}], "ties": [], "unlisted": "error"}',
    "move to list": '{"rock": ["scissors"], "paper": ["rock"], "scissors": ["paper"]}',
    "comments and last commas": '/* a */ { // b\n"rock": {"icon": "a//b,]", "beats": ["scissors", /* c */ ]},\n'
    '"paper": {"beats": ["rock"]}, "scissors": {"beats": ["paper"]},\n}',
    "a harmless comment": "# Taken from a book\nrock: scissors\npaper: rock\nscissors: paper",
    "move to move": "rock: scissors\npaper: rock\nscissors: paper",
    "flow": "{rock: [scissors], paper: [rock], scissors: [paper]}",
    "move to verbs": "Rock: {Scissors: crushes}\nPaper: {Rock: covers}\nScissors: {Paper: cuts}",
    "move to outcomes": "Rock: {Paper: lose, Scissors: win}\nPaper: {Rock: win}\nScissors: {Paper: win}",
    "move to phrases": "Rock: crushes Scissors\nPaper: Rock (covers)\nScissors: cuts Paper",
    "phrases among details": "Rock: {id: 1, img: r.png, Scissors: crushes Scissors}\n"
    "Paper: {id: 2, img: p.png, Rock: covers Rock}\nScissors: {id: 3, img: s.png, Paper: cuts Paper}",
    "verbs as keys": "Rock: {crushes: [Scissors]}\nPaper: {covers: Rock}\nScissors: {cuts: Paper}",
    "wrapped": "rounds: 3\nrules:\n  rock: [scissors]\n  paper: [rock]\n  scissors: [paper]",
    "beside settings": "damage: {superEffective: 2, neutral: 1}\ntypes:\n  rock: {beats: scissors, losesTo: paper}\n"
    "  paper: {beats: rock, losesTo: scissors}\n  scissors: {beats: paper, losesTo: rock}",
    "wrapped as losses": '{"losesTo": {"rock": "paper", "paper": "scissors", "scissors": "rock"}}',
    "wrapped both ways": "beats: {rock: scissors, paper: rock, scissors: paper}\n"
    "weaknesses: {rock: paper, paper: scissors, scissors: rock}",
    "records by name": "rock: {icon: r.png, weakTo: [paper]}\npaper: {weakTo: [scissors]}\nscissors: {weakTo: [rock]}",
    "records by id": "r: {name: Rock, beats: [s]}\np: {name: Paper, beats: [r]}\ns: {name: Scissors, beats: [p]}",
    "list of records": "- {name: rock, beats: scissors, wins: 9}\n- {name: paper, beats: rock, wins: 0}\n"
    "- {name: scissors, beats: paper, wins: 4}",
    "named records": "name: House moves\nmoves:\n- {name: rock, beats: [scissors]}\n- {name: paper, beats: [rock]}\n"
    "- {name: scissors, beats: [paper]}",
    "wrapped records": '{"data": {"choices": [{"id": 1, "title": "Rock", "defeats": [{"id": 3, "verb": "crushes"}]},'
    '{"id": 2, "title": "Paper", "defeats": [{"id": 1}]}, {"id": 3, "title": "Scissors", "defeats": [2]}]}}',
    "records of results": "- {name: Rock, vs: [{opponent: Paper, result: lose}, {opponent: Scissors, result: win}]}\n"
    "- {name: Paper, vs: [{opponent: Scissors, result: lose}]}\n- {name: Scissors, vs: []}",
    "records as rows": "- {move: Rock, Rock: 0, Paper: -1, Scissors: 1}\n"
    "- {move: Paper, Rock: 1, Paper: 0, Scissors: -1}\n"
    "- {move: Scissors, Rock: -1, Paper: 1, Scissors: 0}",
    "one key each": "- rock: [scissors]\n- paper: [rock]\n- scissors: [paper]",
    "one record each": "- rock: {strongAgainst: Scissors}\n- paper: {strongAgainst: Rock}\n"
    "- scissors: {strongAgainst: Paper}",
    "rules": "- {loser: rock, winner: paper}\n- {loser: paper, winner: scissors}\n- {loser: scissors, winner: rock}",
    "pairs under a word": '{"wins": [["rock", "scissors"], ["scissors", "paper"], ["paper", "rock"]]}',
    "names and a matrix": "moves: [rock, paper, scissors]\npayoffs: [[0, -1, 1], [1, 0, -1], [-1, 1, 0]]",
    "sentences": "moves: [rock, paper, scissors]\nrules:\n- Rock crushes scissors\n- Paper covers rock\n"
    "- Scissors cut paper",
    "anchors": "---\n# ours\nrock: &r {beats: [scissors]}\npaper: {<<: *r, beats: [rock]}\nscissors: {beats: [paper]}",
}

PROSE = {
    "lines": "Rock crushes scissors.\nScissors cut paper.\nPaper covers rock.",
    "one line": '"Scissors cuts paper, paper covers rock, and (as it always has) rock crushes scissors."',
    "one line after a colon": "Rules: rock beats scissors, scissors beat paper, paper beats rock.",
    "giving way": "Rock surrenders to Paper\nPaper submits to Scissors\nScissors obey Rock",
    "which": "Rock beats scissors, which beat paper which beats rock.",
    "reasons": "Rock beats scissors because it is hard.\nScissors beat paper by cutting it.\n"
    "Paper beats rock by wrapping the stone.",
    "passive": "Rock is beaten by paper\nPaper loses to scissors\nScissors are crushed by rock",
    "both sides": "Rock beats scissors but loses to paper.\nPaper wins against rock, and is weak to scissors.\n"
    "Scissors beat paper; scissors lose to rock.",
    "losses in the plural": "Rock beats scissors, but lose to paper.\nPaper beats rock, but lose to scissors.\n"
    "Scissors beat paper, but lose to rock.",
    "articles": "1. The rock smashes the scissors!\n2. The scissors cut the paper!\n3. The paper wraps the rock!",
    "dressed": "* 🪨 **Rock** crushes `Scissors` (Rock wins)\n* _Scissors_ cut [Paper](p.md)\n* Paper covers Rock",
    "colons": "Rock beats: Scissors\nPaper beats: Rock\nScissors beats: Paper",
    "a lead-in": "Scissors cuts paper\nPaper covers rock\nAnd as it always has rock crushes scissors",
    "capitals": "ROCK POUNDS ON SCISSORS.\nSCISSORS SLICE UP PAPER.\nPAPER GOES ROUND ROCK.",
    "chain": "Rock > Scissors > Paper > Rock",
    "readme": "# Rock Paper Scissors\n\nRock Paper Scissors\n\n"
    "Players choose secretly. Pick rock, paper, or scissors.\n\n"
    "## Rules\n\nThe rules: rock beats scissors, scissors beat paper, and paper beats rock.\n\n"
    "If both pick rock, it is a tie. Whoever wins two rounds wins the match.\n\n| Key | Does |\n|---|---|\n"
    "| q | quits |",
    "a heading for each move": "## Rock\nRock beats Scissors\n## Paper\nPaper beats Rock\n## Scissors\n"
    "Scissors beat Paper",
    "headings for subjects": "# Hands\n## Rock\n- Beats: Scissors\n- Loses to: Paper\n## Paper\n- Beats: Rock\n"
    "## Scissors\n- Beats: Paper\n## Install\nRun it.",
    "numbered subjects": "1 - ROCK\nFALLS ON TOP OF SCISSORS\n2 - PAPER\nIS WIDER THAN ROCK\n3 - SCISSORS\nSNIP PAPER",
    "nested bullets": "- Rock\n  - dents Scissors\n- Scissors\n  - snip Paper\n- Paper\n  - hides Rock",
    "lists after colons": "Rock beats:\n- Scissors\n\nPaper beats:\n- Rock\n\nScissors beat:\n- Paper",
    "the winner last": "Rock vs Paper -> Paper wins\nRock vs Scissors: Rock wins\nPaper v. Scissors, Scissors wins",
    "in a fence": "# Rules\n\n```\nRock beats Scissors\nPaper beats Rock\nScissors beat Paper\n```\n"
    "```python\nif paper > scissors: pass\n```\n```\n>>>>>>>> CASE 1\nrock\n<<<<<<<< DONE\n```",
    "beside a flowchart": "* Rock crushes Scissors\n* Scissors cuts Paper\n* Paper covers Rock\n* Winner takes all\n"
    "```mermaid\ngraph TD\nA[Start] --> B{Pick} --> C[Show] --> D[Score] --> E[End]\n```",
    "markdown in a quote": "> | Move | Beats |\n> |---|---|\n> | Rock | [Scissors][s] |\n> | Paper | Rock |\n"
    "> | Scissors | Paper |\n\n[Home](/) | [Docs](/docs)\n\n[s]: s.md",
    "markdown with a table in html": "<table><tr><th>Winner</th><th>Loser</th></tr>\n"
    "<tr><td>Rock</td><td>Scissors</td></tr><tr><td>Paper<td>Rock<tr><td><b>Scissors</b><td>Paper</table>",
    "markdown chart": "Intro.\n\n| You \\ Them | Rock | Paper | Scissors |\n|:-|:-:|--|--|\n"
    "| **Rock** | Tie | Lose | Win |\n"
    "| **Paper** | Win | Tie | Lose |\n| **Scissors** | Lose | Win | Tie |\n\nOutro.",
    "markdown with a dash first": "- | Rock | Paper | Scissors\n- | - | -\nRock | D | L | W\nPaper | W | D | L\n"
    "Scissors | L | W | D",
    "markdown drawn as a box": "+--+--+\n| Winner | Loser |\n+--+--+\n| Rock | Scissors |\n+--+--+\n| Paper | Rock |\n"
    "+--+--+\n| Scissors | Paper |\n+--+--+",
    "numbered rules": "Rule 1: Rock beats Scissors\nRule 2: Scissors beat Paper\nRule 10: Paper beats Rock",
    "a state diagram": "stateDiagram\nRock --> Scissors: dents\nScissors --> Paper: snip\nPaper --> Rock: hides",
    "markdown lists": "Move | Wins against\n--- | ---\nRock | crushes Scissors ✂️\nPaper | 🪨 Rock\nScissors | *Paper*",
}

GRAPHS = {
    "chain": "digraph { rock -> scissors -> paper -> rock }",
    "everything": '/* a */ strict DiGraph "G" {\n# b\n graph [x=1]; node [shape=box, label=<<b>x</b>>] rankdir = LR\n'
    ' subgraph cluster_0 { label="hands"; rock:n:w -> {"scis" + "sors"} } // c\n'
    " { rank=same; paper } -> rock [color=red][label=covers]; scissors -> paper; rock -> paper [style=invis] }",
    "passive labels": 'digraph { edge [label="beaten by"] rock -> paper -> scissors -> rock }',
    "numbered nodes": 'strict digraph { 0 [label="Rock"] 1 [label=<<b>Scissors</b>>] 2 [label=Paper]\n'
    "0 -> 1; 0 -> 1 [label=<falls<br/>hard>] 1 -> 2 [dir=both, arrowtail=dot] 0 -> 2 [dir=both, arrowhead=none] }",
    "mermaid": 'flowchart TD\n  %% ours\n  R((Rock)) -- dents --> S["Scissors"];\n  subgraph the rest\n  S -.-> P\n'
    "  end\n  P[Paper]:::pale ==>|covers| R\n  R ~~~ P\n  style R fill:#f9f,stroke:#333",
    "arrows drawn back": "digraph { { edge [dir=back] rock -> paper -> scissors } rock -> scissors }",
}

_KINDS = {"table": TABLES, "tree": TREES, "prose": PROSE, "graph": GRAPHS}
EVERY = {f"{kind}: {name}": text for kind, files in _KINDS.items() for name, text in files.items()}

PLAYED = {"Rush-Wall": (3, 4), "Trick-Wall": (1, 4), "Rush-Trick": (2, 5)}
GAMES = [
    *[("Rush", "Wall")] * 3, ("Wall", "Rush"), *[("Wall", "Trick")] * 3, ("Trick", "Wall"),
    *[("Trick", "Rush")] * 3, *[("Rush", "Trick")] * 2,
]  # fmt: skip


def log(header, won, lost=None):
    """`GAMES` with a row each. With `lost`, every other row has the loser first."""
    rows = (lost.format(b, a, n=n) if lost and n % 2 else won.format(a, b, n=n) for n, (a, b) in enumerate(GAMES))
    return "\n".join([header, *rows]) + "\n"


def records_chart(cell):
    pairs = {("Rush", "Wall"): (3, 1), ("Wall", "Trick"): (3, 1), ("Trick", "Rush"): (3, 2)}
    pairs |= {pair[::-1]: counts[::-1] for pair, counts in pairs.items()}
    names = ("Rush", "Wall", "Trick")
    rows = ([a, *(cell(*pairs[a, b]) if a != b else "mirror" for b in names)] for a in names)
    return "Deck,Rush,Wall,Trick\n" + "".join(",".join(row) + "\n" for row in rows)


# Each of these tells of `GAMES`.
RESULTS = {
    "winners and losers": log("game,winner,loser", "{n},{},{}") + "14,Rush,Rush\n15,Wall,BYE\n16,Wall,",
    "decks beside players": log("winner,winner_deck,loser,loser_deck", "Ann,{},Bob,{}"),
    "outcomes": log("Date,My Deck,Opponent Deck,Result,Notes", "2024-01-01,{},{},W,", "2024-01-02,{},{},L,close"),
    "the winning player": log("Player 1,Deck 1,Player 2,Deck 2,Winner", "Ann,{},Bob,{},Ann", "Bob,{},Ann,{},Ann"),
    "the winning seat": log("p1_char,p2_char,winner", "{},{},1", "{},{},2"),
    "the winning column": log("model_a,model_b,winner", "{},{},model_a", "{},{},model_b"),
    "truth": log("hero,opponent,won", "{},{},True", "{},{},False"),
    "goals": log("home_team,away_team,home_score,away_score", "{},{},4,0", "{},{},1,2"),
    "scorelines": log("White,Black,Result", "{},{},1-0", "{},{},0-1"),
    "json lines": log("", '{{"winner": "{}", "loser": "{}"}}'),
    "nested objects": log("", '{{"p1": {{"name": "n{n}", "deck": "{}"}}, "p2": {{"deck": "{}"}}, "winner": "p1"}}'),
    "wins of each side": "Round,DeckA,WinsA,DeckB,WinsB\n1,Rush,2,Wall,0\n1,Wall,3,Trick,1\n2,Rush,1,Wall,1\n"
    "2,Trick,3,Rush,2",
    "each pair from both sides": "Format,Deck,Matchup,Games,Victories\nM,Rush,Wall,4,3\nM,Wall,Rush,4,1\n"
    "M,Wall,Trick,4,3\nM,Trick,Wall,4,1\nM,Rush,Trick,5,2\nM,Trick,Rush,5,3",
    "both moves in a cell": "Matchup,Wins,Losses\nRush vs Wall,3,1\nWall vs. Trick,3,1\nTrick vs Rush,3,2",
    "both moves in a key": "Rush_vs_Wall: {wins: 3, losses: 1}\nWall_vs_Trick: {wins: 3, losses: 1}\n"
    "Trick_vs_Rush: {wins: 3, losses: 2}",
    "rates": "Deck A,Deck B,Games,Deck A Win Rate\nRush,Wall,4,75.0\nWall,Trick,4,75.0\nTrick,Rush,5,60.0",
    "rates with exponents": "a,b,games,win rate\nRush,Wall,4,7.50E+01\nWall,Trick,4,7.5e+1\nTrick,Rush,5,6E1",
    "the opponent's rates": "Deck A,Deck B,Games,Deck B Win %\nRush,Wall,4,25\nWall,Trick,4,25\nTrick,Rush,5,40",
    "a sign for the rate": "Deck A,Deck B,Games,%win_A\nRush,Wall,4,75.0\nWall,Trick,4,75.0\nTrick,Rush,5,60.0",
    "shares of play beside the moves": "deck_share,opponent_deck_share,a,b,games,winrate\n0.5,0.3,Rush,Wall,4,0.75\n"
    "0.3,0.2,Wall,Trick,4,0.75\n0.2,0.5,Trick,Rush,5,0.6",
    "wins by name": "- {a: Rush, b: Wall, wins: {Rush: 3, Wall: 1, draw: 0}}\n"
    "- {a: Trick, b: Wall, wins: {Wall: 3, Trick: 1, draw: 0}}\n- {a: Trick, b: Rush, wins: {Trick: 3, Rush: 2}}",
    "a record beside its rate": "Matchup,W-L-D,Win Rate\nRush vs Wall,3-1-0,75%\nWall vs Trick,3-1-0,75%\n"
    "Trick vs Rush,3-2-0,60%",
    "a score in a list": log("", '{{"winner": "{}", "loser": "{}", "score": [2, 1]}}'),
    "uneven scorelines": records_chart("{}-{}".format),
    "records": records_chart(lambda won, lost: f"{won}-{lost}-0 ({won / (won + lost):.0%})"),
    "wins of all": records_chart(lambda won, lost: f"{won}/{won + lost} ({won / (won + lost):.0%})"),
    "counted rates": records_chart(lambda won, lost: f"{won / (won + lost):.0%} (n={won + lost})"),
    "objects for cells": '{"Rush": {"Wall": {"win_rate": 0.75, "match_count": 4}}, "Wall": {"Trick": {"wins": 3,'
    '"losses": 1}}, "Trick": {"Rush": {"wins": 3, "match_count": 5}}}',
    "won and lost": "deck,versus,won,lost\nRush,Wall,3,1\nRush,Trick,2,3\nWall,Trick,3,1",
    "lists of matchups": "- {deck: Rush, vs: [{opponent: Wall, wins: 3, losses: 1}]}\n"
    "- {deck: Wall, vs: [{opponent: Trick, wins: 3, losses: 1}]}\n"
    "- {deck: Trick, vs: [{opponent: Rush, wins: 3, losses: 2}]}",
}
