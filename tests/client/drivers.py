"""Both clients behind one face, so that each test is written once. Everything that comes out is plain JSON."""

import json
import shutil
import subprocess
from pathlib import Path

from msgspec import json as structs

import rpsls
from rpsls.client import Client, ClientError

WEB = Path(rpsls.__file__).with_name("web")


def install_module(folder):
    """As the manual tells a Node user to."""
    shutil.copy(WEB / "rpsls.js", folder / "rpsls.mjs")
    shutil.copy(WEB / "rpsls.d.ts", folder / "rpsls.d.mts")


def plain(value):
    return json.loads(structs.encode(value))


class Driver:
    """Holds one seat. `on_save` is its hook, and `saved` the last seat that the hook took without failing."""

    saved = None

    def on_save(self, saved):
        pass

    def _save(self, saved):
        self.on_save(saved)
        self.saved = saved


class Python(Driver):
    def __init__(self, folder, url, api_key=None, retry_seconds=None):
        self._client = Client(url, api_key=api_key, retry_seconds=retry_seconds)

    def close(self):
        self._client.close()

    def create(self, **terms):
        self._seat = self._client.create(**terms, save=self._save)

    def join(self, match_id, invite):
        self._seat = self._client.join(match_id, invite, save=self._save)

    def resume(self, saved):
        self._seat = self._client.resume(saved, save=self._save)

    def play(self, move):
        return plain(self._seat.play(move))

    def resign(self):
        return plain(self._seat.resign())

    def seat(self, name):
        return plain(getattr(self._seat, name))

    def watch(self, match_id):
        return [(plain(match), self._client.verify_round(match)) for match in self._client.watch(match_id)]

    def watch_seat(self):
        return plain(list(self._seat.watch()))


class JavaScript(Driver):
    def __init__(self, folder, url, api_key=None, retry_seconds=None):
        install_module(folder)
        script = shutil.copy(Path(__file__).with_name("driver.mjs"), folder)
        command = ["node", script, url, json.dumps({"apiKey": api_key, "retrySeconds": retry_seconds})]
        self._node = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def close(self):
        self._node.kill()
        self._node.communicate()

    def create(self, **terms):
        self._call("create", terms)

    def __getattr__(self, name):
        return lambda *arguments: self._call(name, *arguments)

    def _call(self, *call):
        answer = self._say(call)
        while "save" in answer:
            try:
                self._save(answer["save"])
                answer = self._say(None)
            except OSError as error:
                answer = self._say(str(error))
        if "crash" in answer:
            raise OSError(answer["crash"])
        if "error" in answer:
            raise ClientError(**answer["error"])
        return answer.get("value")

    def _say(self, message):
        print(json.dumps(message), file=self._node.stdin, flush=True)
        return json.loads(self._node.stdout.readline())
