"""Running a command in this process."""

from click.testing import CliRunner

from rpsls.cli import main


def rpsls(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def error(*arguments, stdin=None):
    """The last line of a command that refuses its input."""
    result = rpsls(*arguments, stdin=stdin)
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr.splitlines()[-1]
