"""What the commands that take rules and write files have in common."""

import re
import shlex
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar, cast, get_args

import click
from msgspec import inspect, json

from rpsls.formats.read import Options, Reading
from rpsls.formats.read.options import Ambiguous, Offer
from rpsls.formats.write import FILES, TextFormat
from rpsls.offline.sources import File, load
from rpsls.problems import Malformed, Problem
from rpsls.rules import presets

F = TypeVar("F", bound=Callable[..., None])


class Refusal(click.ClickException):
    """Status 1 is a verdict on the rules or the transcript, so input that cannot be used is 2."""

    exit_code = 2


class Command(click.Command):
    """Tells a problem with the flags that settle it. At a terminal, a file's readings are there to pick from."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            readings, is_piped = _readings(ctx, problem), any(v in ("-", ("-",)) for v in _arguments(ctx))
            if not readings or is_piped or not (sys.stdin.isatty() and sys.stderr.isatty()):
                raise refusal(ctx, problem) from None
            click.echo(f"{printable(problem.detail)}\n{_listed(readings)}\n", err=True)
        number = click.prompt("Which reading", type=click.IntRange(1, len(readings)), err=True)
        ctx.params |= readings[number - 1].options
        return self.invoke(ctx)


def _arguments(ctx: click.Context) -> list[object]:
    return [ctx.params[p.name] for p in ctx.command.params if isinstance(p, click.Argument) and p.name]


def _readings(ctx: click.Context, problem: Problem) -> Sequence[Offer]:
    """Those that this command has the flags for."""
    return problem.readings if isinstance(problem, Ambiguous) and problem.field in ctx.params else ()


def _listed(readings: Sequence[Offer]) -> str:
    lines = []
    for number, reading in enumerate(readings, 1):
        flags = (f"--{name.replace('_', '-')} {shlex.quote(value)}" for name, value in reading.options.items())
        example = f"For example, {reading.example}." if reading.example else ""
        lines += ["", f"{number:>2}. {reading.description}", *(f"    {x}" for x in (example, " ".join(flags)) if x)]
    return "\n".join(map(printable, lines))


def refusal(ctx: click.Context, problem: Problem, file: str | None = None) -> Refusal:
    """Where a command takes several files, `file` says which one has the problem."""
    flags = [p for p in ctx.command.params if isinstance(p, click.Option) and p.name == problem.field]
    hint = "".join(f" ({flag.opts[-1]} {flag.make_metavar(ctx)})" for flag in flags)
    detail = f"{file}: {problem.detail.removeprefix(f'{file}: ')}" if file else problem.detail
    readings = _readings(ctx, problem)
    return Refusal(printable(detail) + (f" Add the flags of one reading:\n{_listed(readings)}" if readings else hint))


def reading_flags(command: F) -> F:
    """A flag for each of the reader's options."""
    options = inspect.type_info(Options)
    assert isinstance(options, inspect.StructType)
    for field in reversed(options.fields):
        assert isinstance(field.type, inspect.UnionType)
        described = field.type.types[0]
        assert isinstance(described, inspect.Metadata)
        kind: Any = {inspect.IntType: int, inspect.BoolType: click.BOOL}.get(type(described.type), str)
        if isinstance(described.type, inspect.LiteralType):
            kind = click.Choice(described.type.values)
        about = (described.extra_json_schema or {})["description"]
        command = click.option(f"--{field.name.replace('_', '-')}", type=kind, help=about)(command)
    return command


json_flag = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
output_flag = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, allow_dash=True), default="-", help="The file to write."
)
to_flag = click.option(
    "--to",
    type=click.Choice(get_args(TextFormat)),
    help="The format to write. By default it is told from --output, or else is json.",
)


def source(argument: str) -> File:
    return cast(File, sys.stdin.buffer) if argument == "-" else argument


def read_aloud(argument: str, options: dict[str, str | None]) -> Reading:
    """A game that was read backwards looks fine, so say how a file was read, on standard error."""
    reading = load(source(argument), options)
    if argument not in presets.NAMES:
        for assumption in reading.assumed:
            click.echo(f"Assumed: {printable(assumption.message)} (--{assumption.option})", err=True)
        click.echo(printable(reading.read_as), err=True)
    return reading


def format_of(output: str) -> TextFormat:
    suffix = Path(output).suffix.lower()
    formats = [name for name in get_args(TextFormat) if suffix in FILES[name].suffixes]
    if suffix and not formats:
        raise Malformed(f"No format is known by the ending {suffix}", "to")
    return formats[0] if formats else "json"


def save(text: str, output: str) -> None:
    """Files are UTF-8, whatever the terminal's encoding."""
    try:
        with click.open_file(output, "wb") as file:
            file.write(text.encode())
    except BrokenPipeError:
        raise
    except OSError as error:
        raise Refusal(f"{output}: {error.strerror}") from None


def print_json(result: object) -> None:
    click.echo(json.format(json.encode(result)))


def printable(text: str) -> str:
    """Text that may quote a file, kept to one line that a terminal will not obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: repr(control[0])[1:-1], text)
