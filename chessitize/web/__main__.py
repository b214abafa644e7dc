"""The page's process, as the daemon starts it: a listening socket's number, and a Site on stdin."""

import os
import pickle
import re
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from chessitize.lean import leave_out_openssl, put_off_imports

IDLE_SECONDS = 20 * 60


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the daemon, which then ends us.
    os.nice(10)
    with suppress(OSError):  # If memory runs out, the page and its helpers go before the clock.
        Path("/proc/self/oom_score_adj").write_text("1000")
    leave_out_openssl()
    put_off_imports()
    sys.modules["typing_extensions"] = None  # type: ignore[assignment]  # msgspec does without.
    from chessitize.web.context import Context
    from chessitize.web.server import make_server

    context = Context(pickle.load(sys.stdin.buffer))
    server = make_server(context, socket.socket(fileno=int(sys.argv[1])))
    re.purge()  # Bottle has compiled the whole table of routes anew for each one.

    def leave_with_the_daemon() -> None:
        sys.stdin.buffer.read()
        os._exit(0)

    def leave_when_idle() -> None:
        work = context.batches, context.analyses
        while time.monotonic() - context.visited < IDLE_SECONDS or any(w.busy for w in work):
            time.sleep(30)
        os._exit(0)

    for watch in (leave_with_the_daemon, leave_when_idle):
        threading.Thread(target=watch, daemon=True).start()
    server.run()


if __name__ == "__main__":
    main()
