"""`python -m rpsls` is the `rpsls` command."""

from rpsls.cli import main

if __name__ == "__main__":
    main(prog_name="rpsls")
