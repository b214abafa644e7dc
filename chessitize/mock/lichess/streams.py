"""A reply that stays open, and carries one JSON object a line."""

import json
import queue
from collections.abc import Iterator

_POLL_SECONDS = 0.02


class Stream:
    def __init__(self, *first: object) -> None:
        self.is_open = True
        """Until lichess ends it, or notices that the client has gone."""
        self.is_stalled = False
        """Nothing more arrives, not even a blank line, and the connection stays up."""
        self._lines: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        for each in first:
            self.send(each)

    def send(self, value: object) -> None:
        self._lines.put(json.dumps(value).encode() + b"\n")

    def end(self) -> None:
        self.is_open = False
        self._lines.put(b"")

    def cut(self) -> None:
        """The connection drops in the middle of a line."""
        self.is_open = self.is_stalled = False
        self._lines.put(None)

    def chunks(self, keep_alive: float) -> Iterator[bytes]:
        """In HTTP's chunked coding. An empty one says that there is nothing to send just now."""
        quiet = 0.0
        while True:
            try:
                line = self._lines.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                if (quiet := quiet + _POLL_SECONDS) < keep_alive:
                    yield b""
                    continue
                line = b"\n"
            quiet = 0.0
            if line is None:
                yield b'40\r\n{"type": "ga'
                return
            yield b"" if self.is_stalled else b"%x\r\n%s\r\n" % (len(line), line)
            if not line and not self.is_stalled:
                return
