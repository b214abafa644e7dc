"""The page as the daemon sees it: a port, a process that runs on demand, and menu entries."""

import logging
import os
import pickle
import select
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from chessitize.config import Config
from chessitize.daemon.page import addresses, guide
from chessitize.daemon.page.pairing import Pairing
from chessitize.daemon.page.site import Site, listen, token_sources
from chessitize.daemon.page.wifi import Wifi
from chessitize.errors import ChessitizeError
from clock.view import Extra

COMMAND = (sys.executable, "-P", "-m", "chessitize.web")
RETRY_SECONDS = 2.0
WATCH_SECONDS = 2.0
_LEAN = {"MALLOC_ARENA_MAX": "1", "OPENBLAS_NUM_THREADS": "1", "PYTHONNODEBUGRANGES": "1"}

log = logging.getLogger(__name__)


class Page:
    """The daemon holds the port, so callers wait while the process starts, or starts again.

    `address`, `extras` and `choose` are for the loop, and never block.
    """

    def __init__(
        self, state: Path, config: Config, environ: Mapping[str, str], *, on_pi: bool
    ) -> None:
        on_network = config.web.listen == "network" or (config.web.listen == "auto" and on_pi)
        self.site = Site(state, config, token_sources(environ), on_network)
        self.pairing = Pairing()
        path = environ.get("PATH", "")
        self.wifi = Wifi(path) if on_network and shutil.which("nmcli", path=path) else None
        self.port = 0
        self._addresses: tuple[str, ...] = ()
        self._name = f"{socket.gethostname().split('.')[0]}.local" if on_network else "127.0.0.1"
        self._listener: socket.socket | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._closing = threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="page", daemon=True)

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process and self._process.poll() is None else None

    def open(self) -> None:
        web = self.site.config.web
        if web.listen != "off":
            try:
                self._listener = listen(web.port, on_network=self.site.on_network)
                self.port = self._listener.getsockname()[1]
            except OSError as error:
                log.warning("there is no page, since no port can be had: %s", error)
        if self.site.on_network:
            self._addresses = addresses.own_addresses()

    def start(self) -> None:
        if self._listener:
            self._thread.start()
            if self.site.on_network:
                threading.Thread(target=self._watch, name="addresses", daemon=True).start()

    def close(self) -> None:
        with self._starting:
            self._closing.set()
        if self._process:
            self._process.kill()
        if self._listener:
            with suppress(OSError):
                self._listener.shutdown(socket.SHUT_RDWR)  # Wakes the thread.
            if self._thread.is_alive():
                self._thread.join(2)
            self._listener.close()

    def address(self, path: str = "") -> str:
        """Empty if there is no page."""
        return f"http://{self._host() or self._name}:{self.port}/{path}" if self.port else ""

    @property
    def is_cut_off(self) -> bool:
        """The hotspot is its only network."""
        radio = self.wifi and self.wifi.radio
        return bool(radio and radio.hotspot and set(self._addresses) <= {self._host()})

    def _host(self) -> str:
        """Where a phone finds the clock. Empty if it is on no network."""
        if self.wifi and (active := self.wifi.radio.active):
            return active.address
        return next(iter(self._addresses), "" if self.wifi else self._name)

    def extras(self) -> tuple[Extra, ...]:
        if not (self.port and self.site.on_network):
            return ()
        pair = guide.pairing_page(self.pairing, self.wifi, self._host(), self.port)
        return (pair, *(guide.wifi_pages(self.wifi) if self.wifi else ()))

    def choose(self, extra: str, answer: str = "") -> None:
        if extra == "pair":
            self.pairing.begin()
        elif self.wifi and extra == "wifi":
            self.wifi.stop_hotspot()
        elif self.wifi and extra == "open hotspot":
            self.wifi.start_hotspot(secured=False, country=answer)
        elif self.wifi and extra == "hotspot" and (self.wifi.busy or not self.wifi.radio.hotspot):
            self.wifi.start_hotspot(country=answer)

    def _watch(self) -> None:
        """Networks come and go by themselves, and a hotspot outlives the daemon that began it."""
        told = None
        while not self._closing.is_set():
            self._addresses = addresses.own_addresses()
            if self.wifi and told != self._addresses:
                with suppress(ChessitizeError):  # NetworkManager may start later than the clock.
                    told = self._addresses if self.wifi.refresh() else None
            self._closing.wait(WATCH_SECONDS)

    def _run(self) -> None:
        assert self._listener
        while not self._closing.is_set():
            try:
                if select.select([self._listener], [], [], 5)[0] and (status := self._serve()):
                    raise OSError(f"status {status}")
            except (OSError, ValueError) as error:
                if not self._closing.wait(RETRY_SECONDS):
                    log.warning("the page stopped (%s); its next visitor starts it again", error)

    def _serve(self) -> int:
        assert self._listener
        port, environ = self._listener.fileno(), {**_LEAN, **os.environ}
        with self._starting:
            if self._closing.is_set():
                return 0
            process = self._process = subprocess.Popen(
                (*COMMAND, str(port)), stdin=subprocess.PIPE, pass_fds=[port], env=environ
            )
        assert process.stdin
        with process:  # The process ends when its input does, so it cannot outlive the daemon.
            pickle.dump(self.site, process.stdin)
            process.stdin.flush()
            return process.wait()
