"""Work that needs OpenCV or the network, done in a process that ends with it.

That keeps the page small, and a picture that crashes a decoder takes nothing else with it.
"""

from __future__ import annotations

import importlib
import json
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any

from chessitize.errors import ChessitizeError
from chessitize.lean import leave_out_openssl, put_off_imports
from upload.errors import UploadError

if TYPE_CHECKING:  # It would load OpenSSL.
    from chessitize.daemon.page.site import Site

_COMMAND = (sys.executable, "-P", "-m", "chessitize.web.helper")
_OFFLINE_JOBS = ("analysis", "photos")
_PIECE_BYTES = 1 << 16
_at_once = threading.Semaphore(2)


def run(
    job: str, site: Site, *arguments: object, progress: Callable[[float], None] | None = None
) -> Any:
    """Call "module.function" of `chessitize.web.jobs` with the site and the arguments."""
    with (
        _at_once,
        subprocess.Popen(_COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process,
    ):
        _begin(process, job, site, arguments)
        return _answer(process, progress)


def stream(job: str, site: Site, *arguments: object) -> Generator[bytes, None, None]:
    """What the job writes to the descriptor that it is given first, as fast as it is taken."""
    ours, theirs = os.pipe()
    with _at_once, os.fdopen(ours, "rb") as output:
        try:
            process = subprocess.Popen(
                _COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pass_fds=[theirs]
            )
        finally:
            os.close(theirs)
        with process:
            _begin(process, job, site, (theirs, *arguments))
            while len(piece := output.read(_PIECE_BYTES)) == _PIECE_BYTES:
                yield piece
            _answer(process)  # So a job that failed gives no last piece.
            yield piece


def _begin(process: subprocess.Popen[bytes], job: str, *call: object) -> None:
    assert process.stdin
    pickle.dump(job, process.stdin)
    pickle.dump(call, process.stdin)
    process.stdin.flush()


def _answer(
    process: subprocess.Popen[bytes], progress: Callable[[float], None] | None = None
) -> Any:
    assert process.stdout
    for message in map(json.loads, process.stdout):
        if "error" in message:
            raise ChessitizeError(message["error"])
        if "answer" in message:
            return message["answer"]
        if progress:
            progress(message["progress"])
    raise ChessitizeError("The work stopped short, perhaps for lack of memory. Try again.")


def report(**message: object) -> None:
    print(json.dumps(message), flush=True)


def _leave_with_the_page() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    module, name = pickle.load(sys.stdin.buffer).split(".")
    if module in _OFFLINE_JOBS:
        leave_out_openssl()
        put_off_imports()
    site, arguments = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_leave_with_the_page, daemon=True).start()
    function = getattr(importlib.import_module(f"chessitize.web.jobs.{module}"), name)
    try:
        report(answer=function(site, *arguments))
    except (ChessitizeError, UploadError) as error:
        report(error=str(error))
    except OSError as error:
        report(error=f"The disk refused ({error.strerror}). Free some space, and try again.")


if __name__ == "__main__":
    main()
