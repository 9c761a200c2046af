"""The clients that we ship pass the conformance run."""

import sys
from pathlib import Path

import pytest

from tests.client.drivers import install_module
from tests.conformance.commands import marks, unpassed
from tests.manual import example

pytestmark = pytest.mark.slow


def test_client(service):
    assert unpassed(marks(service, [sys.executable, "-c", example("conformance.md", "python")])) == {}


def test_async_client(service):
    """It differs from `Client` only in its transport, so the scenarios that try the core are not run twice."""
    names = ["win", "loss", "walkover", "unusual-names", "lost-replies", "unavailable", "changed-commitment", "restart"]
    assert unpassed(marks(service, [sys.executable, Path(__file__).with_name("async_client.py")], names)) == {}


def test_javascript(service, tmp_path):
    install_module(tmp_path)
    (tmp_path / "conform.mjs").write_text(example("conformance.md", "js"))
    assert unpassed(marks(service, ["node", tmp_path / "conform.mjs"])) == {}
