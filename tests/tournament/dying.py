"""`rpsls`, with a server that dies once it has saved a change to a tournament, and before it acts on it."""

import os

from rpsls.cli import main
from rpsls.services.director import Director


async def die(*_):
    os._exit(1)


Director._follow_up = die

if __name__ == "__main__":
    main()
