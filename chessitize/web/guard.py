"""Refuses requests that another site has made a visitor's browser send."""

import ipaddress
import re
import socket
from collections.abc import Mapping

_LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
# What mDNS and home routers put after a machine's name. None can be bought as a domain.
_LOCAL_DOMAINS = ("", ".local", ".lan", ".home", ".home.arpa", ".internal", ".fritz.box")


def refusal(headers: Mapping[str, str], *, on_network: bool) -> str | None:
    host = headers.get("Host", "").lower()
    parts = re.fullmatch(r"(\[::1\]|[\w.-]+?)\.?(:[0-9]{1,5})?", host, re.ASCII)
    if not (parts and (parts[1] in _LOOPBACK or (on_network and _is_ours(parts[1])))):
        return "That is not this clock's name. Use the address on its display."
    if headers.get("Origin", f"http://{host}").lower() != f"http://{host}":
        return "Another site may not use this page."
    return None


def _is_ours(name: str) -> bool:
    ours = socket.gethostname().split(".")[0].lower()
    if name in (ours + domain for domain in _LOCAL_DOMAINS):
        return True
    try:
        address = ipaddress.IPv4Address(name)
        with socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.bind((name, 0))  # Sends nothing, and works only for an address of ours.
    except (ValueError, OSError):
        return False
    return not (address.is_unspecified or address.is_multicast or address.is_reserved)
