import subprocess
import sys

SCRIPT = """
import sys, threading
from chessitize.lean import put_off_imports
put_off_imports()
import asyncio, chess.pgn, io, segno
import asyncio
game = chess.pgn.read_game(io.StringIO("1. e4 { [%eval 0.3] [%clk 0:01:00] } *"))
assert "[%clk 0:01:00]" in str(game) and segno.make("a").matrix
assert not {"asyncio.events", "urllib.request"} & sys.modules.keys()

scores = []
read = lambda: scores.append(game.next().eval().white().score())
threads = [threading.Thread(target=read) for _ in range(4)]
for step in (threading.Thread.start, threading.Thread.join):
    list(map(step, threads))
assert scores == [30] * 4
import asyncio.tasks
assert asyncio.run(asyncio.sleep(0, "awake")) == "awake"
from zipfile import ZipFile
assert not hasattr(chess.engine, "nonsense")
"""


def test_a_module_that_is_put_off_costs_nothing_until_it_is_used_and_then_works():
    subprocess.run([sys.executable, "-c", SCRIPT], check=True)
