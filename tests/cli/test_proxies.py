from tests.cli.commands import rpsls
from tests.players import Table


def test_verify_minds_only_the_proxy_variables_that_are_for_its_server(server, monkeypatch):
    table = Table(server.api, best_of=1)
    table.play("rock", "paper")
    monkeypatch.setenv("no_proxy", "fd00::/8,127.0.0.1")
    monkeypatch.setenv("all_proxy", "socks5://127.0.0.1:1")
    assert rpsls("verify", server.url + table.path).exit_code == 0
