"""The files under deploy/, as data."""

from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"

SERVICES = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]
PODS = {
    each["metadata"]["name"]: each["spec"]["template"]["spec"]
    for each in yaml.safe_load_all((DEPLOY / "kubernetes.yaml").read_text())
    if "template" in each["spec"]
}


def instructions(wanted):
    """The arguments of each of the Dockerfile's instructions of one kind."""
    lines = (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ").splitlines()
    return [line.removeprefix(wanted).strip() for line in lines if line.startswith(f"{wanted} ")]
