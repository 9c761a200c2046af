"""Both clients behind one face, so that each test is written once. Everything that comes out is plain JSON."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

from msgspec import convert
from msgspec import json as structs

import rpsls
from rpsls.client import Client, ClientError, Match, Seat, new_key

WEB = Path(rpsls.__file__).with_name("web")


def install_module(folder):
    """As `npm install FOLDER` does, without its cost."""
    package = folder / "node_modules/rpsls"
    if not package.exists():
        package.parent.mkdir()
        package.symlink_to(WEB)


def plain(value):
    return json.loads(structs.encode(value))


class Part:
    def __init__(self, call):
        self._call = call

    def __getattr__(self, name):
        return lambda *values, **options: self._call(name, values, options)


class Driver:
    """Holds a client, a host and the last seat that it was given. Any name that is not below is one of the seat's.

    A request's `body` is one argument, an iterator gives a list of its first `take` items, and `save` names a method
    of the driver. `on_save` is the seat's hook, and `saved` the last seat that the hook took without failing.
    """

    saved = None

    def __init__(self):
        self.client, self.host = (Part(partial(self._call, part)) for part in ("client", "host"))
        self.cursors = []

    def __getattr__(self, name):
        return getattr(Part(partial(self._call, "seat")), name)

    def create(self, **terms):
        self.client.create(body=terms, save="_save")

    def join(self, match_id, invite):
        self.client.join(match_id, invite, save="_save")

    def sit(self, match_id, token):
        self.client.seat(match_id, token, save="_save")

    def resume(self, saved):
        self.client.resume(saved, save="_save")

    def rematch(self):
        self._call("seat", "rematch", (), {"save": "_save"})

    def seat(self, name):
        return self._call("seat", name, (), {})

    def connections(self):
        return self._call("driver", "connections", (), {})

    def age(self, seconds):
        """Put a JavaScript client's clock forward."""
        self._call("driver", "age", (seconds,), {})

    def spectate(self, match_id):
        return [(match, self.client.verify_round(match)) for match in self.client.watch(match_id)]

    def keep_cursor(self, cursor):
        self.cursors.append(cursor)

    def on_save(self, saved):
        pass

    def _save(self, saved):
        self.on_save(saved)
        self.saved = saved


class Python(Driver):
    def __init__(self, _, url, api_key=None, retry_seconds=None, watch_connection=False, secure=False):
        super().__init__()
        seen = []
        note = (lambda connected, error: seen.append([connected, error and error.code])) if watch_connection else None
        client = Client(url, api_key=api_key, retry_seconds=retry_seconds, on_connection=note)
        self._parts = {"client": client, "host": client.host(new_key()), "driver": SimpleNamespace(connections=seen)}

    def close(self):
        self._parts["client"].close()

    def _call(self, part, name, values, options):
        if not callable(member := getattr(self._parts[part], name)):
            return plain(member)
        body, take = options.pop("body", {}), options.pop("take", None)
        if "save" in options:
            options["save"] = getattr(self, options["save"])
        result = member(*([convert(*values, Match)] if name == "verify_round" else values), **body, **options)
        if isinstance(result, Seat):
            self._parts["seat"] = result
            return None
        return plain(list(islice(result, take)) if isinstance(result, Iterator) else result)


class Nodes:
    """Starting Node costs more than most tests, so one that has finished with a client is kept for the next."""

    def __init__(self, folder):
        install_module(folder)
        self._script = shutil.copy(Path(__file__).with_name("driver.mjs"), folder)
        self.idle = {True: [], False: []}

    def take(self, secure):
        if self.idle[secure]:
            return self.idle[secure].pop()
        command = ["node", self._script, json.dumps(secure)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self):
        for node in self.idle[True] + self.idle[False]:
            node.communicate()


class JavaScript(Driver):
    def __init__(self, nodes, url, api_key=None, retry_seconds=None, watch_connection=False, secure=False):
        super().__init__()
        self._node, self._idle = nodes.take(secure), nodes.idle[secure]
        options = {"apiKey": api_key, "retrySeconds": retry_seconds, "watchConnection": watch_connection}
        self._call("driver", "open", [url, options | {"hostKey": new_key()}], {})

    def close(self):
        if self._in_call:
            self._node.kill()
            self._node.communicate()
        else:
            self._idle.append(self._node)

    def _call(self, *call):
        self._in_call = True
        answer = self._say(call)
        while "hook" in answer:
            try:
                getattr(self, answer["hook"])(*answer["values"])
                answer = self._say(None)
            except OSError as error:
                answer = self._say(str(error))
        self._in_call = False
        if "crash" in answer:
            raise OSError(answer["crash"])
        if "error" in answer:
            raise ClientError(**answer["error"])
        return answer.get("value")

    def _say(self, message):
        print(json.dumps(message), file=self._node.stdin, flush=True)
        return json.loads(self._node.stdout.readline())
