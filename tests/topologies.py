"""The ways to run Redis. Each is a context manager whose `settings` point a server at it."""

from tests.processes import Redis


class Standalone(Redis):
    @property
    def settings(self):
        return {"redis_url": self.url}


ALL = [Standalone]
