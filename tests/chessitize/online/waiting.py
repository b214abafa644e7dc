import threading
import time

from chessitize.opponents.lichess.line import Patience

QUICK = Patience(answer=5, silence=5, echo=0.2, first_wait=0.02, longest_wait=0.1)


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
    return found


def until_all_is_let_go(lichess):
    until(lambda: not [t for t in threading.enumerate() if t.name.startswith("online ")])
    until(lambda: not lichess.streams)
