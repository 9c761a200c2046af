"""Sharing the memory that holds bodies on their way in or out."""

from collections import Counter


class Buffers:
    """A client has had its share once it holds more than is left free, so it can never take all of the room."""

    def __init__(self, limit: int) -> None:
        self._free = limit
        self._held: Counter[str] = Counter()

    def full_for(self, client: str) -> bool:
        return self._held[client] > self._free

    def take(self, client: str, size: int) -> None:
        self._free -= size
        self._held[client] += size

    def give_back(self, client: str, size: int) -> None:
        self.take(client, -size)
        if not self._held[client]:
            del self._held[client]
