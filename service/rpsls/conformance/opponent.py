"""The other player, who follows a script and talks straight to the service."""

from collections.abc import Callable
from contextlib import suppress
from secrets import token_hex
from threading import Event, Thread
from time import monotonic
from typing import Literal, TypeAlias

import httpx

from rpsls.conformance.proxy import Json
from rpsls.conformance.service import START_SECONDS
from rpsls.match.commitment import commitment_to
from rpsls.match.seats import OTHER, Seat

Seating: TypeAlias = Literal["create", "join", "token"]
"""How the client gets its seat."""
Script: TypeAlias = Callable[["ScriptedOpponent"], object]


class _Over(Exception):
    """The match has ended, so the rest of the script is dropped."""


class ScriptedOpponent:
    """It makes each write after the client has made its own, so the client always has to wait."""

    match: Json | None = None

    def __init__(self, api: httpx.Client, script: Script | None) -> None:
        self._api, self._script, self._stopped = api, script, Event()
        self._headers = {"X-Host-Key": token_hex(16)}
        self.seat: Seat = "b"

    def prepare(self, seating: Seating, terms: Json) -> Json:
        """Opens the match unless the client is to, and gives what the client needs for its seat."""
        if seating == "create":
            return {"create": terms}
        if seating == "join":
            opened = self._request("POST", "/v1/matches", terms)
            self._sit(opened["match"], "a", opened["token"])
            return {"join": {"id": opened["match"]["id"], "invite": opened["invite"]}}
        players = {"a": {"player": "client"}, "b": {"player": "opponent"}}
        opened = self._request("POST", "/v1/host/matches", terms | players)
        self._sit(opened["match"], "b", opened["tokens"]["b"])
        return {"seat": {"id": opened["match"]["id"], "token": opened["tokens"]["a"]}}

    def invited(self, opened: Json) -> None:
        """Takes the reply to the client's create. With no script, nobody comes."""
        self.match = opened["match"]
        if self._script and opened["invite"]:
            joined = self._request("POST", f"{self._path}/join", {"invite": opened["invite"]})
            self._sit(joined["match"], "b", joined["token"])

    def transcript(self) -> Json:
        return self._request("GET", f"{self._path}/transcript")

    def look(self) -> Json:
        return self._request("GET", self._path)

    def leave(self) -> None:
        """Ends the match too, which releases every request that is held for it."""
        seated = "Authorization" in self._headers and not self._stopped.is_set()
        self._stopped.set()
        if seated:
            with suppress(httpx.TransportError):
                self._api.post(f"{self._path}/resign", headers=self._headers)

    # What a script can do.

    def play(self, move: str) -> None:
        self.commit(move)
        self._until(lambda match: match["seats"][OTHER[self.seat]]["revealed"])
        self.reveal()

    def commit(self, move: str) -> None:
        match, salt = self.await_commitment(), token_hex(16)
        self._round_path, self._opening = f"{self._path}/rounds/{match['round']}", {"move": move, "salt": salt}
        hashed = commitment_to(match["id"], match["rule_set_id"], match["round"], self.seat, salt, move)
        self._request("PUT", f"{self._round_path}/commitment", {"commitment": hashed})

    def reveal(self) -> None:
        self._request("PUT", f"{self._round_path}/reveal", self._opening)

    def play_held(self, move: str) -> None:
        self._request("PUT", f"{self._path}/rounds/{self.await_commitment()['round']}/move", {"move": move})

    def await_commitment(self) -> Json:
        client = OTHER[self.seat]
        return self._until(lambda match: match["status"] == "committing" and match["seats"][client]["committed"])

    def resign(self) -> None:
        self._request("POST", f"{self._path}/resign")

    def abort(self) -> None:
        self._request("POST", self._path.replace("/v1/", "/v1/host/") + "/abort")

    def _sit(self, match: Json, seat: Seat, token: str) -> None:
        self.match, self.seat, self._headers["Authorization"] = match, seat, f"Bearer {token}"
        Thread(target=self._follow_script, daemon=True).start()

    def _follow_script(self) -> None:
        assert self._script
        with suppress(_Over, ConnectionError):
            self._script(self)

    def _until(self, ready: Callable[[Json], bool]) -> Json:
        match = self.look()
        while not match["result"]:
            if ready(match):
                return match
            match = self._request("GET", f"{self._path}?after={match['version']}&wait=30")
        raise _Over

    def _request(self, method: str, path: str, body: Json | None = None) -> Json:
        """It is tried again for as long as a restart may take."""
        end = monotonic() + START_SECONDS
        while not self._stopped.is_set() and monotonic() < end:
            with suppress(httpx.TransportError):
                reply = self._api.request(method, path, json=body, headers=self._headers)
                if reply.status_code != 503:
                    return dict(reply.json())
            self._stopped.wait(0.2)
        raise ConnectionError("The server has stopped answering")

    @property
    def _path(self) -> str:
        assert self.match
        return f"/v1/matches/{self.match['id']}"
