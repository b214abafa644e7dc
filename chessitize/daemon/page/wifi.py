"""The hotspot and the known networks, through NetworkManager's nmcli."""

import os
import re
import secrets
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from chessitize.errors import ChessitizeError, UsageError
from clock.view import Extra

HOTSPOT = "chessitize-hotspot"
WAIT_SECONDS = 40
_PLAIN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


class Wifi:
    """One radio is either the hotspot or on a network. Slow changes run on their own thread."""

    def __init__(self, nmcli: str) -> None:
        self.hotspot_address = ""
        self.news = ""
        """How the last change is going, or went."""
        self._nmcli = nmcli
        self._ssid = f"chess-{secrets.token_hex(2)}"
        self._password = "".join(secrets.choice(_PLAIN_LETTERS) for _ in range(10))
        self._nearby: list[dict[str, Any]] = []
        self._radio = threading.Lock()

    def extras(self) -> tuple[Extra, ...]:
        hotspot = Extra("hotspot", "Hotspot", (self.news,))
        if self.hotspot_address:
            lines = (self._ssid, f"Key {self._password}", "Join, then pair")
            qr = f"WIFI:T:WPA;S:{self._ssid};P:{self._password};;"
            hotspot = Extra("hotspot", "Hotspot", lines, qr)
        return (hotspot, Extra("wifi", "Back to Wi-Fi", (self.news,)))

    def choose(self, extra: str) -> None:
        if extra == "wifi":
            self._change("Stopping the hotspot", self._stop_hotspot)
        elif not self.hotspot_address:
            self._change("Starting", self._start_hotspot)

    def survey(self) -> dict[str, Any]:
        if not self.hotspot_address:  # A hotspot cannot scan, so it shows the scan from before.
            self._scan()
        return {
            "nearby": self._nearby,
            "known": sorted(self._known().values()),
            "hotspot": self.hotspot_address and self._ssid,
            "news": self.news,
        }

    def add(self, ssid: str, password: str) -> None:
        """Store the network, and then try it. The reply leaves before the hotspot stops."""
        if not (1 <= len(ssid.encode(errors="replace")) <= 32 and ssid.isprintable()):
            raise UsageError("Give the network's name, of at most 32 characters.")
        if password and not re.fullmatch(r"[ -~]{8,63}|[0-9a-fA-F]{64}", password):
            raise UsageError("A Wi-Fi password has 8 to 63 plain characters, or is empty.")
        security = ("wifi-sec.key-mgmt", "wpa-psk", "wifi-sec.psk", password) if password else ()
        before = self._known()
        self._run("connection", "add", "type", "wifi", "con-name", ssid, "ssid", ssid, *security)
        added = [uuid for uuid in self._known() if uuid not in before]
        older = [uuid for uuid, name in before.items() if name == ssid]
        if added:
            self._change(f"Joining {ssid}", partial(self._join, ssid, added[0], older), delay=1)

    def forget(self, name: str) -> None:
        for uuid, known in self._known().items():
            if known == name:
                self._run("connection", "delete", "uuid", uuid)

    def _join(self, ssid: str, uuid: str, older: list[str]) -> str:
        had_hotspot, self.hotspot_address = self.hotspot_address, ""
        try:
            self._run("connection", "up", "uuid", uuid)
        except ChessitizeError as error:
            if older:  # A mistyped password must not take the place of a good one.
                self._run("connection", "delete", "uuid", uuid)
            if had_hotspot:
                self._start_hotspot()
            return f"Could not join {ssid}. Check its password and range. {error}"
        for each in older:
            self._run("connection", "delete", "uuid", each)
        return f"Joined {ssid}"

    def _start_hotspot(self) -> str:
        with suppress(ChessitizeError):
            self._scan()
        with suppress(ChessitizeError):  # An earlier run's, with another name and key.
            self._run("connection", "delete", "id", HOTSPOT)
        names = "con-name", HOTSPOT, "ssid", self._ssid, "password", self._password
        self._run("device", "wifi", "hotspot", *names)
        shown = self._run("--get-values", "IP4.ADDRESS", "connection", "show", "id", HOTSPOT)
        self.hotspot_address = shown.partition("/")[0].strip() or "10.42.0.1"
        return "The hotspot is on"

    def _stop_hotspot(self) -> str:
        """NetworkManager then joins a known network by itself."""
        if HOTSPOT in self._run("--get-values", "NAME", "connection", "show", "--active").split():
            self._run("connection", "down", "id", HOTSPOT)
        self.hotspot_address = ""
        return "The hotspot is off"

    def _change(self, news: str, change: Callable[[], str], delay: float = 0) -> None:
        def run() -> None:
            with self._radio:
                try:
                    self.news = change()
                except ChessitizeError as error:
                    self.news = str(error)

        self.news = news
        timer = threading.Timer(delay, run)
        timer.daemon = True
        timer.start()

    def _scan(self) -> None:
        nearby: dict[str, dict[str, Any]] = {}
        for used, ssid, signal, lock in self._table(
            "IN-USE,SSID,SIGNAL,SECURITY", "device", "wifi", "list"
        ):
            if ssid and (ssid not in nearby or used == "*"):  # The strongest comes first.
                details = {"signal": int(signal or 0), "secured": bool(lock), "joined": used == "*"}
                nearby[ssid] = {"ssid": ssid, **details}
        self._nearby = list(nearby.values())

    def _known(self) -> dict[str, str]:
        rows = self._table("UUID,TYPE,NAME", "connection", "show")
        return {uuid: name for uuid, kind, name in rows if "wireless" in kind and name != HOTSPOT}

    def _table(self, fields: str, *command: str) -> list[list[str]]:
        lines = self._run("--terse", "--fields", fields, *command).split("\n")
        rows = (re.findall(r"((?:\\.|[^:\\])*):", f"{line}:") for line in lines)
        whole = (row for row in rows if len(row) == fields.count(",") + 1)
        return [[re.sub(r"\\(.)", r"\1", cell) for cell in row] for row in whole]

    def _run(self, *arguments: str) -> str:
        try:
            done = subprocess.run(
                [self._nmcli, "--wait", str(WAIT_SECONDS), *arguments],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=WAIT_SECONDS + 5,
                env=os.environ | {"LC_ALL": "C.UTF-8"},
            )
        except (OSError, subprocess.TimeoutExpired):  # Their text would hold the password.
            raise ChessitizeError("NetworkManager does not answer. Restart the clock.") from None
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().partition("\n")[0]
            raise ChessitizeError(f"NetworkManager says: {said.removeprefix('Error: ')}")
        return done.stdout.decode(errors="replace")
