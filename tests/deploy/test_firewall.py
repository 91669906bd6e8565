"""The robots' firewall. Its rules are only ever loaded inside a network namespace."""

import subprocess
import sys
import time

import pytest

from programs import ROOT, needs
from ros_harness import wait_for
from wifi import ROBOT_SETTINGS, ROS_DEFAULTS, Wifi

sys.path.append(str(ROOT / "deploy/robot"))
import firewall

pytestmark = needs("ip", "nft")

# Prints each datagram that arrives. Its TCP port stands for ssh.
LISTEN = """
import socket, struct
ssh = socket.create_server(("", 22), family=socket.AF_INET6, dualstack_ipv6=True)
udp = socket.socket(socket.AF_INET6, socket.SOCK_DGRAM)
udp.bind(("", 7400))
group = struct.pack("4s4x", socket.inet_aton("239.255.0.1"))
udp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, group)
print("ready", flush=True)
while True:
    print(udp.recv(9000).decode().strip(), flush=True)
"""
# Large, so that it is sent in fragments, as a picture is.
SEND = """
import socket, sys
who, *addresses = sys.argv[1:]
for address in addresses:
    socket.create_connection((address, 22), timeout=30).close()
for address in [*addresses, "239.255.0.1", "ff02::1%wlan0"]:
    family, kind, _, _, to = socket.getaddrinfo(address, 7400, type=socket.SOCK_DGRAM)[0]
    socket.socket(family, kind).sendto(f"{who} {address}".ljust(4000).encode(), to)
"""


@pytest.fixture
def wifi():
    with Wifi() as wifi:
        yield wifi


def admit(wifi, *hosts):
    rules = firewall.rules([address for host in hosts for address in wifi.addresses(host)])
    subprocess.run([*wifi.on("mouse"), "nft", "--file", "-"], input=rules.encode(), check=True)


def test_a_stranger_finds_no_node_until_it_is_admitted(wifi):
    admit(wifi, "laptop")
    gate, policy = (wifi.node("mouse", name, ROBOT_SETTINGS) for name in ("gate", "policy"))
    # It looks by multicast, and at the robot's own address too.
    direct = ROS_DEFAULTS | {"ROS_STATIC_PEERS": wifi.addresses("mouse")[0]}
    stranger = wifi.node("stranger", "fleet", direct)
    stranger(), gate(), policy()
    laptop = wifi.node("laptop", "fleet", ROS_DEFAULTS)
    ours = {"/mouse/gate", "/mouse/policy", "/laptop/fleet"}
    wait_for(lambda: laptop() >= ours and gate() >= ours and "/laptop/fleet" in stranger())
    time.sleep(3)  # DDS announces itself this often.
    assert (stranger(), gate()) == ({"/stranger/fleet", "/laptop/fleet"}, ours)

    admit(wifi, "stranger")
    wait_for(lambda: stranger() >= ours)


def test_ssh_is_open_to_all_but_no_kind_of_datagram_is(wifi):
    admit(wifi, "stranger")
    admit(wifi, "laptop")
    heard = wifi.start("mouse", {}, sys.executable, "-c", LISTEN).stdout
    assert heard.readline() == "ready\n"
    robot = wifi.addresses("mouse")
    for host in "stranger", "laptop":
        subprocess.run([*wifi.on(host), sys.executable, "-c", SEND, host, *robot], check=True)
    expected = {f"laptop {address}\n" for address in [*robot, "239.255.0.1", "ff02::1%wlan0"]}
    assert {heard.readline() for _ in expected} == expected


def test_a_computer_that_was_struck_off_is_sent_nothing_more(wifi):
    admit(wifi, "laptop")
    for host, is_sent in ("laptop", True), ("stranger", False):
        for address in wifi.addresses(host):
            send = [*wifi.on("mouse"), "bash", "-c", f"echo picture >/dev/udp/{address}/7411"]
            assert (subprocess.run(send, capture_output=True).returncode == 0) == is_sent
