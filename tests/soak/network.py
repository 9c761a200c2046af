"""A network of machines, each a network namespace, whose links can be cut or slowed.

It is built inside a namespace of its own (`ISOLATE`), so no packet can leave it and nothing outlives it. The clients
sit on its bridge, where they can reach every machine whatever is cut.
"""

import asyncio
import fcntl
import os
import shutil
import struct
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.processes import LOOPBACK, Machine, eventually

ISOLATE = "unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"
SUBNET = "198.18.0"  # set aside for tests of networks, by RFC 2544
TUNSETIFF, TAP_WITHOUT_HEADER = 0x400454CA, 0x1002


def why_no_namespaces():
    """What keeps this machine from building the network, if anything does."""
    if missing := [program for program in ("unshare", "nsenter", "ip", "nft") if not shutil.which(program)]:
        return f"{', '.join(missing)} not found"
    trial = "ip link add name trial type veth && ip tuntap add name tap mode tap && nft add table bridge trial"
    result = subprocess.run([*ISOLATE, "sh", "-c", trial], capture_output=True, text=True)
    return result.returncode and result.stderr.strip()


def _run(*command, script):
    subprocess.run(command, input="\n".join(script) + "\n", text=True, check=True)


class Loopback:
    """Stands in where namespaces cannot be made. It has no links to harm."""

    address = LOOPBACK.address

    def new_machine(self):
        return LOOPBACK


class Network:
    address = f"{SUBNET}.254"

    def __init__(self):
        self._links, self._delay = {}, 0
        _run("ip", "-batch", "-", script=[
            "link set lo up",
            "link add name main up type bridge",
            "link add name distant up type bridge",
            f"address add {self.address}/24 dev main",
        ])  # fmt: skip
        # Not every kernel has netem, so frames between the two bridges are carried, and held back, here.
        near, far = _tap("near", "main"), _tap("far", "distant")
        for source, target in (near, far), (far, near):
            asyncio.get_running_loop().add_reader(source, self._carry, source, target)

    def new_machine(self):
        number = len(self._links) + 1
        keeper = subprocess.Popen(["unshare", "--net", "sleep", "infinity"])
        namespace = Path(f"/proc/{keeper.pid}/ns/net")
        eventually(lambda: namespace.readlink() != Path("/proc/self/ns/net").readlink())
        machine, link = Machine(f"{SUBNET}.{number}", ("nsenter", f"--net={namespace}")), f"link{number}"
        _run("ip", "-batch", "-", script=[
            f"link add name {link} type veth peer name eth0 netns {keeper.pid}",
            f"link set {link} master main up",
        ])  # fmt: skip
        inside = ["link set lo up", f"address add {machine.address}/24 dev eth0", "link set eth0 up"]
        _run(*machine.enter, "ip", "-batch", "-", script=inside)
        self._links[machine.address] = link
        return machine

    @contextmanager
    def dropping(self, senders, receivers, both_ways=True):
        """Packets between these processes' machines vanish, so that connections stall and are not closed."""
        sides = [", ".join(each.machine.address for each in side) for side in (senders, receivers)]
        ways = [sides, sides[::-1]] if both_ways else [sides]
        _run("nft", "-f", "-", script=[
            "table bridge faults { chain links { type filter hook forward priority 0;",
            *(f"ip saddr {{ {source} }} ip daddr {{ {target} }} drop;" for source, target in ways),
            "}; }",
        ])  # fmt: skip
        yield
        _run("nft", "-f", "-", script=["delete table bridge faults"])

    @contextmanager
    def distant(self, process, round_trip):
        link, self._delay = self._links[process.machine.address], round_trip / 2
        _run("ip", "-batch", "-", script=[f"link set {link} master distant"])
        yield
        _run("ip", "-batch", "-", script=[f"link set {link} master main"])

    def _carry(self, source, target):
        with suppress(BlockingIOError):
            while frame := os.read(source, 65536):
                asyncio.get_running_loop().call_later(self._delay, os.write, target, frame)


def _tap(name, bridge):
    device = os.open("/dev/net/tun", os.O_RDWR | os.O_NONBLOCK)
    fcntl.ioctl(device, TUNSETIFF, struct.pack("16sH", name.encode(), TAP_WITHOUT_HEADER))
    _run("ip", "-batch", "-", script=[f"link set {name} master {bridge} up"])
    return device
