"""`rpsls convert`, `rpsls draw` and `rpsls generate`: the commands that write a file."""

from pathlib import Path
from secrets import randbits
from typing import Any, get_args

import click

from rpsls import offline
from rpsls.cli.files import Command, Refusal, format_of, output_flag, read_aloud, reading_flags, save, to_flag
from rpsls.cli.limits import band_flags, limit_flags, out_of_flag, seed_flag
from rpsls.formats.write import TextFormat
from rpsls.formats.write.tables import MULTIPLIERS_CORNER


@click.command(cls=Command)
@click.argument("rules", metavar="FILE|PRESET")
@to_flag
@output_flag
@click.option("--verbs", is_flag=True, help="Keep the verbs in a CSV or Markdown chart.")
@out_of_flag
@click.option("--repair", "mend", is_flag=True, help="Write the game as `rpsls check` would mend it.")
@band_flags
@limit_flags
@reading_flags
def convert(
    rules: str,
    to: TextFormat | None,
    output: str,
    verbs: bool,
    out_of: float | None,
    mend: bool,
    gate: dict[str, Any],
    repair: dict[str, Any] | None,
    **options: Any,
) -> None:
    """Write a game in another format.

    FILE may be - for standard input.
    """
    if (repair or gate) and not mend:
        raise Refusal("Limits on a repair need --repair")
    to, reading = to or format_of(output), read_aloud(rules, options)
    text = offline.convert(reading, to, repair=repair or mend, gate=gate, out_of=out_of, verbs=verbs)
    if reading.multipliers and MULTIPLIERS_CORNER not in text:
        click.echo(
            "Written as margins: only a csv or markdown chart, with no other method, keeps multipliers.", err=True
        )
    save(text, output)


@click.command(cls=Command)
@click.argument("rules", metavar="FILE|PRESET")
@output_flag
@click.option("--plain", is_flag=True, help="Leave unbalanced moves and repair changes unmarked.")
@out_of_flag
@seed_flag
@reading_flags
def draw(rules: str, output: str, plain: bool, out_of: float | None, seed: int | None, **options: Any) -> None:
    """Draw a game, or the estimate from a file of results, as an SVG picture.

    FILE may be - for standard input.
    """
    if Path(output).suffix.lower() not in ("", ".svg"):
        raise Refusal(f"{output}: the picture is SVG, so its file's name should end in .svg")
    save(offline.draw(read_aloud(rules, options), plain=plain, out_of=out_of, seed=seed), output)


@click.command(cls=Command)
@click.argument("parts", metavar="MOVE...", nargs=-1, required=True)
@click.option(
    "--construction",
    type=click.Choice(get_args(offline.Construction)),
    default="cyclic",
    show_default=True,
    help="A product takes two files or presets in place of moves.",
)
@click.option("--seed", type=int, help="Gives the same random game again.")
@click.option("--name", help="The game's name.")
@to_flag
@output_flag
def generate(
    parts: tuple[str, ...],
    construction: offline.Construction,
    seed: int | None,
    name: str | None,
    to: TextFormat | None,
    output: str,
) -> None:
    """Make a balanced game from the names of its moves."""
    if construction == "random" and seed is None:
        seed = randbits(32)
        click.echo(f"For this game again, add --seed {seed}", err=True)
    game = offline.generate(parts, construction, seed=seed, name=name)
    save(offline.convert(game, to or format_of(output)), output)
