import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.players import refusal

ROOT = Path(__file__).parents[2]
WEB = ROOT / "service/rpsls/web"
FILES = sorted(file.relative_to(WEB).as_posix() for file in WEB.rglob("*.*"))


def test_every_file_is_served_as_it_is_under_the_policy(api):
    assert {"index.html", "rpsls.js", "rpsls.d.ts", "page/shell/main.js"} < set(FILES)
    for file in set(FILES) - {"package.json"}:  # which is for npm
        reply = api.get("/" + file.removesuffix("index.html"))
        assert reply.content == (WEB / file).read_bytes()
        assert reply.headers["x-content-type-options"] == "nosniff"
        assert reply.headers["referrer-policy"] == "no-referrer"
        assert reply.headers["content-security-policy"].startswith("default-src 'none'; script-src 'self'; ")
        assert "unsafe" not in reply.headers["content-security-policy"]


def test_a_file_is_sent_again_only_if_it_has_changed(api):
    first = api.get("/rpsls.js")
    tag = first.headers["etag"]
    assert first.headers["cache-control"] == "no-cache"
    for held in (tag, f"W/{tag}", f'"older", {tag}'):
        again = api.get("/rpsls.js", headers={"If-None-Match": held})
        assert (again.status_code, again.content, again.headers["etag"]) == (304, b"", tag)
    assert api.get("/rpsls.js", headers={"If-None-Match": api.get("/").headers["etag"]}).content == first.content


@pytest.mark.parametrize("path", ["/page/shell/absent.js", "/page/shell", "/page/%2e%2e/rpsls.js", "/page/shell/%00"])
def test_nothing_else_is_served(api, path):
    assert refusal(api.get(path)) == (404, "not-found")


@pytest.mark.slow
def test_the_wheel_holds_every_file(tmp_path):
    subprocess.run([sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "-w", tmp_path, ROOT], check=True)
    with ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {f"rpsls/web/{file}" for file in FILES} <= set(wheel.namelist())
