"""Closes a robot's ROS ports to all but the lab's computers, with nftables."""

import ipaddress
import subprocess
from pathlib import Path

from bags import sync

# DDS uses UDP from 7400 up, 250 ports a domain. The kernel's own choices begin at 32768.
_PORTS = "7400-32767"


def rules(lab_computers: list[str]) -> str:
    """No rule touches TCP, so none can shut ssh out."""
    networks = [ipaddress.ip_network(text) for text in lab_computers]

    def chain(hook: str, interface: str, peer: str) -> str:
        family = {4: "ip", 6: "ip6"}
        lines = [
            f"type filter hook {hook} priority filter; policy accept",
            f"{interface} lo accept",
            *(f"{family[network.version]} {peer} {network} accept" for network in networks),
            f"udp dport {_PORTS} drop",
        ]
        return f"  chain {hook} {{\n" + "".join(f"    {line}\n" for line in lines) + "  }\n"

    # Output too, or a computer that was struck off would get pictures until DDS forgets it.
    chains = chain("input", "iif", "saddr") + chain("output", "oif", "daddr")
    # One transaction replaces our table, whether it exists or not, and leaves others alone.
    return f"table inet boxpush\ndelete table inet boxpush\ntable inet boxpush {{\n{chains}}}\n"


def install(path: Path, lab_computers: list[str]) -> None:
    """Loads the rules, and keeps them in `path`, from which the service loads them at boot."""
    draft = path.with_suffix(".new")
    draft.write_text(rules(lab_computers))
    subprocess.run(["nft", "--file", draft], check=True)
    sync(draft)
    draft.replace(path)
    sync(path.parent)
