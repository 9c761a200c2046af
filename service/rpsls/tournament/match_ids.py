"""The id of a tournament's match, which seals the match's place in the tournament.

Players hash the id into every commitment. So once they have played, no server can claim another format, another number
of players or stages, other seeds or the rules of release 1.1.0, or leave a replay out. A seal names seeds, not players.
"""

from typing import NamedTuple

from rpsls.match.credentials import digest
from rpsls.tournament.stages import Format, RankBy


class Fixture(NamedTuple):
    """One match's place in its tournament."""

    format: Format
    rank_by: RankBy
    players: int
    planned_stages: int
    stage: int
    seed_a: int
    seed_b: int
    attempt: int

    def match_id(self, nonce: str) -> str:
        """Every server gives the same id, so making the match twice makes one match."""
        return self._sealed(self._digest(f"match:{nonce}")[:12])

    def is_sealed_in(self, match_id: str) -> bool:
        return match_id == self._sealed(match_id[:12])

    def _sealed(self, salt: str) -> str:
        return _marked(salt + self._digest(f"seal:{salt}")[:12])

    def _digest(self, purpose: str) -> str:
        return digest(f"tournament-{purpose}:{':'.join(map(str, self))}")


def has_seal(match_id: str) -> bool:
    """The ids that release 1.1.0 made have none."""
    return match_id == _marked(match_id[:24])


def _marked(start: str) -> str:
    return start + digest(f"tournament-mark:{start}")[:8]
