"""Container images with buildah, which needs no engine, and a stand-in for a base image that cannot be pulled."""

import json
import os
import re
import shutil
import ssl
import subprocess
import sys

# Debian 13 has the same Python as the real base. igraph's wheel needs the C++ library, which the real base has too.
STAND_IN_SUITE = "trixie"
STAND_IN_PACKAGES = "python3.13,python-is-python3,python3-pip,libstdc++6"


def output_of(*command):
    return subprocess.check_output(command, text=True).strip()


def need(program):
    """Installs the Debian package of that name, unless the program is here."""
    if not shutil.which(program):
        assert shutil.which("apt-get"), f"Install {program} and try again"
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        install = ["apt-get", "install", "-qq", "-y", "--no-install-recommends", program]
        subprocess.run(install, check=True, env=os.environ | {"DEBIAN_FRONTEND": "noninteractive"})


class Buildah:
    """Keeps its images and containers in `folder`, apart from the machine's own."""

    def __init__(self, folder):
        need("buildah")
        self._folder = folder
        self.command = ["buildah", "--storage-driver", "vfs", "--root", folder / "root", "--runroot", folder / "run"]

    def __call__(self, *arguments):
        return output_of(*self.command, *arguments)

    def pull(self, image):
        """Whether it could be had."""
        return subprocess.run([*self.command, "pull", "--quiet", image]).returncode == 0

    def make_stand_in(self, image):
        """Debian with Python, under this name, which finds packages where this machine's apt and pip do."""
        need("mmdebstrap")
        archive, pip_conf = self._folder / "debian.tar", self._folder / "pip.conf"
        packages = ["--variant=essential", f"--include={STAND_IN_PACKAGES}"]
        subprocess.run(
            ["mmdebstrap", *packages, *_apt_options(), STAND_IN_SUITE, archive, _debian_mirror()], check=True
        )
        container = self("from", "scratch")
        self("add", container, archive, "/")

        pip = _pip_options()
        self("copy", container, pip.get("cert") or ssl.get_default_verify_paths().cafile, "/etc/pip.pem")
        pip["cert"] = "/etc/pip.pem"
        pip_conf.write_text("[global]\n" + "".join(f"{name} = {value}\n" for name, value in pip.items()))
        self("copy", container, pip_conf, "/etc/pip.conf")
        self("config", "--env", f"PATH={os.defpath}", container)
        self("commit", "--quiet", "--rm", container, image)

    def configuration_of(self, image):
        return json.loads(self("inspect", "--type", "image", image))["Docker"]["config"]


def _debian_mirror():
    subprocess.run(["apt-get", "update", "-qq"], check=True)
    mirrors = output_of("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    assert mirrors, "The stand-in is made from Debian's packages, and this machine's apt has no source of them"
    return mirrors[0]


def _apt_options():
    lines = output_of("apt-config", "dump").splitlines()
    return [f"--aptopt={line}" for line in lines if line.lower().startswith("acquire::http")]


def _pip_options():
    """Those that say how to reach the index. The environment's come last, so they win."""
    listed = sorted(output_of(sys.executable, "-m", "pip", "config", "list").splitlines(), reverse=True)
    return dict(re.findall(r"\.(index-url|proxy|trusted-host|cert)='(.*)'", "\n".join(listed)))
