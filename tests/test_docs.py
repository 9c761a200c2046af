"""The manual's examples. A page's `sh` blocks run in one shell. A `text` or `json` block after one is its output."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.processes import RPSLS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"^```sh\n(.*?)^```\n(?:\n```(text|json)\n(.*?)^```$)?", re.DOTALL | re.MULTILINE)
DIVIDER = "\x1e"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_examples(page, server, tmp_path):
    examples = EXAMPLE.findall(page.read_text().replace("http://127.0.0.1:8000", server.url))
    script = f"printf '{DIVIDER}'\n".join(commands for commands, _, _ in examples)
    environment = {**os.environ, "RPSLS": server.url, "PATH": f"{Path(RPSLS).parent}:{os.environ['PATH']}"}
    run = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    for (commands, kind, shown), printed in zip(examples, run.stdout.split(DIVIDER), strict=True):
        if kind == "json":
            assert json.loads(printed) == json.loads(shown), commands
        elif kind:
            assert printed.strip() == shown.strip(), commands


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"^```.*?^```$|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
