"""The names outside the OpenAPI document, as a line each, and which of them the manual shows."""

import re
from importlib.resources import files
from inspect import getmembers, isclass, isfunction, signature
from pathlib import Path
from typing import Literal, get_args, get_origin

import click
from msgspec import Struct
from msgspec.structs import fields
from prometheus_client.metrics import MetricWrapperBase

import rpsls
import rpsls.client
from rpsls import metrics
from rpsls.cli import main
from rpsls.rules import presets
from rpsls.settings import Settings, variable
from tests.api.operations import OPERATIONS

PROMISED = Path(__file__).with_name("promised.txt")
"""Each name that a release's manual has shown. A name leaves only with an upgrade step in the changelog."""
CONTRIBUTORS_PAGES = {"code.md", "performance.md", "testing.md"}


def names():
    return {*_service(), *_command("rpsls", main), *_python(rpsls), *_python(rpsls.client), *_javascript()}


def shown(lines, root):
    """Those of these names that the README or the manual under `root` shows. The OpenAPI document shows the routes."""
    pages = [root / "README.md", *(page for page in root.glob("docs/*.md") if page.name not in CONTRIBUTORS_PAGES)]
    code = "\n".join(re.findall(r"```.*?```|`[^`]+`", "\n".join(page.read_text() for page in pages), re.DOTALL))
    words = set(re.findall(r"\w+", code))

    def is_shown(line):
        kind, name = re.sub(r" at \d+", "", line).split(" ", 1)
        return kind not in ("python", "javascript") or words.issuperset(re.findall(r"\w+", name))

    return set(filter(is_shown, lines))


def _service():
    for field in fields(Settings):
        yield f"setting {variable(field.name)}"
        if get_origin(kind := get_args(field.type)[0]) is Literal:
            yield from (f"setting {variable(field.name)}={choice}" for choice in get_args(kind))
    for route in OPERATIONS:
        yield f"route {route.method} {route.path}"
        yield from (f"problem {problem.status} {problem.code}" for problem in route.problems)
    yield from (f"preset {name} {presets.preset(name).id}" for name in presets.NAMES)
    for _, metric in getmembers(metrics, lambda found: isinstance(found, MetricWrapperBase)):
        yield from (f"metric {family.name} {family.type}" for family in metric.describe())


def _command(path, command):
    yield f"command {path}"
    for parameter in command.params:
        for flag in parameter.opts + parameter.secondary_opts if isinstance(parameter, click.Option) else ["ARGUMENT"]:
            yield f"command {path} {flag}"
            yield from (f"command {path} {flag} {choice}" for choice in getattr(parameter.type, "choices", ()))
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{path} {name}", subcommand)


def _python(module):
    for name in module.__all__:
        yield from _member(f"python {module.__name__}.{name}", getattr(module, name))


def _member(path, value):
    yield path
    # The clients are the only classes that users construct.
    if isfunction(value) or value in (rpsls.client.Client, rpsls.client.AsyncClient):
        parameters = [each for each in signature(value).parameters.values() if each.name != "self"]
        for place, each in enumerate(parameters):
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
                yield f"{path}({each.name}=)"
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.POSITIONAL_ONLY):
                yield f"{path}({each.name} at {place})"
    if isclass(value) and issubclass(value, Struct):
        yield from (f"{path}.{name}" for name in value.__struct_fields__)
    elif isclass(value):
        own = [kind for kind in reversed(value.__mro__) if kind.__module__.startswith("rpsls")]
        for name, member in (each for kind in own for each in vars(kind).items()):
            if not name.startswith("_"):
                yield from _member(f"{path}.{name}", member)


def _javascript():
    types = files("rpsls").joinpath("web", "rpsls.d.ts").read_text()
    return [f"javascript {name}" for name in re.findall(r"^export (?:declare )?\w+ (\w+)", types, re.MULTILINE)]
