"""The operator's pages of the manual say what is so."""

import os
import re
import subprocess

import pytest
from msgspec.structs import fields

from rpsls.settings import Settings, variable
from tests.deploy.files import ROOT
from tests.players import Table, ok, refusal
from tests.processes import Server


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text()


def test_the_table_of_settings():
    def row(field):
        default = "" if field.default in ("", None) else f"`{field.default}` "
        return f"| `{variable(field.name)}` | {default}| {field.type.__metadata__[-1].description} |"

    assert re.findall(r"^\| `RPSLS_\w+` .*", page("settings"), re.MULTILINE) == list(map(row, fields(Settings)))


def test_the_table_of_metrics(api):
    served = re.findall(r"^# TYPE (\w+)(?<!_created) ", api.get("/metrics").text, re.MULTILINE)
    assert sorted(re.findall(r"^\| `(rpsls_\w+)`", page("monitoring"), re.MULTILINE)) == sorted(served)


@pytest.mark.slow
def test_backup_and_restore(start, tmp_path):
    def run(commands, data):
        subprocess.run(["bash", "-ec", commands], cwd=tmp_path, env=os.environ | {"DATA": str(data)}, check=True)

    backup, restore = re.findall(r"```shell\n(.*?)```", page("backups"), re.DOTALL)[:2]
    old = start(Server, data_dir=tmp_path / "old")
    table = Table(old.api, rule_set={"rules": [{"winner": "Cat", "loser": "Mouse"}]})
    table.play("cat", "mouse")
    table.lock("cat", "mouse", 2)
    run(backup, tmp_path / "old")
    later = Table(old.api)
    old.stop()

    run(restore, tmp_path / "new")
    new = start(Server, data_dir=tmp_path / "new")
    table.a.api = table.b.api = new.api
    ok(table.a.reveal(2))
    assert ok(table.b.reveal(2))["result"] == {"outcome": "a", "reason": "score"}
    assert refusal(new.api.get(later.path)) == (404, "unknown-match")
    new.stop()
    new.start()
    assert ok(new.api.post("/v1/verify", json=table.transcript()))["valid"]
    assert len(table.transcript()["rounds"]) == 2
