"""The real daemon, on displays that can fail, with its waits after a failure cut short."""

import errno
import logging
import sys
from pathlib import Path
from typing import Any

from luma.core.device import dummy

from benchmarks.soak import disk
from benchmarks.soak.table import Table
from chessitize import saver
from chessitize.config import load_config, state_dir
from chessitize.daemon import supervisor
from chessitize.daemon.service import Daemon, favour_the_loop
from upload import backoff, gate, sender


def main(folder: Path) -> None:
    table = Table.open(folder)
    disk.watch(table, state_dir())

    def display(device: dummy, image: object, really: Any = dummy.display) -> None:
        if table.displays_fail:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        really(device, image)

    dummy.display = display
    supervisor.LONGEST_PAUSE = saver.RETRY_SECONDS = 0.1
    backoff.FIRST_WAIT = gate.MINUTE = 0.05
    gate.SPREAD = sender.OFFLINE_WAIT = sender.GAME_WAIT = sender.SERVER_WAIT = 1.0
    logging.basicConfig(level=logging.WARNING)
    worker = (sys.executable, "-m", "benchmarks.soak.worker", str(folder))
    with Daemon(state_dir(), load_config(), mock=True, worker=worker) as daemon:
        favour_the_loop()
        daemon.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
