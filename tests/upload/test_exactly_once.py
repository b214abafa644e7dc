"""The promise of the whole package: whatever happens, a game reaches each destination once."""

import os
import random
import signal
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from chessitize.mock.lichess.faults import Fault
from tests.upload.rig import Rig, make_game, random_moves, wait_for
from upload import pgntext
from upload.session import Session

SLOW_FAULTS = (Fault.HANG, Fault.LATE_REPLY, Fault.TRICKLE)
PAIRINGS = {
    ("Ann", "Bob"): ["ann", "bob"],
    ("Cy", "Ann"): ["ann"],
    ("Cy", "Дина"): ["owner"],
    ("Ann", "Shy"): [],
}


class Killed(BaseException):
    """No handler in the package catches this, so it leaves the disk as `kill -9` would."""


class Havoc:
    """Spoils a third of the requests, and kills the process around requests and renames."""

    def __init__(self, monkeypatch, lichess, rng):
        self.lichess, self.rng = lichess, rng
        self.dealt = Counter()
        request, rename = Session.request, Path.replace
        monkeypatch.setattr(os, "fsync", lambda descriptor: None)
        monkeypatch.setattr(Session, "request", lambda *a, **k: self.request(request, *a, **k))
        monkeypatch.setattr(Path, "replace", lambda *paths: self.rename(rename, *paths))

    def rename(self, rename, source, target):
        self.maybe_kill(0.01)
        rename(source, target)
        self.maybe_kill(0.01)

    def request(self, request, session, *args, **kwargs):
        fault = self.rng.choice([*Fault, "refused"]) if self.rng.random() < 1 / 3 else None
        self.dealt[fault] += 1
        if fault == "refused":
            with self.lichess.unplugged():
                return request(session, *args, **kwargs)
        self.lichess.faults.append(fault)
        seen = len(self.lichess.requests)
        # Only a request that can never be answered gets a short limit, so load changes nothing.
        session._timeout = 0.01 if fault in SLOW_FAULTS else 120
        try:
            return request(session, *args, **kwargs)
        finally:
            wait_for(lambda: len(self.lichess.requests) > seen)
            self.maybe_kill(0.04)

    def maybe_kill(self, chance):
        if self.rng.random() < chance:
            self.dealt["kill"] += 1
            raise Killed


def test_200_games_arrive_once_at_each_destination(rig, lichess, monkeypatch):
    rng = random.Random(5)
    rig.link("Ann")
    rig.link("Bob")
    rig.queue.players.add("Shy", publish=False)
    rig.restart(study={"enabled": True}, broadcast={"enabled": True})
    pairings = [rng.choice(list(PAIRINGS)[:3]) for _ in range(200)] + [("Ann", "Shy")] * 5
    rng.shuffle(pairings)
    games = [
        make_game(str(n), " ".join(random_moves(rng, 6)), names=names, Event=f"Game {n}")
        for n, names in enumerate(pairings)
    ]
    havoc = Havoc(monkeypatch, lichess, rng)

    unsubmitted = list(games)
    for _ in range(100_000):
        try:
            waiting = len(rig.queue.outbox.ids("waiting"))
            if unsubmitted and waiting < 10:
                rig.submit(unsubmitted[0])  # After a kill, the daemon submits it again.
                unsubmitted.pop(0)
            elif not waiting:
                break
            elif not rig.sender.step():
                rig.time.now += 30
        except Killed:
            rig.restart()

    assert min(havoc.dealt[kind] for kind in [*Fault, "refused", "kill"]) >= 20, havoc.dealt
    assert rig.status()["pending"] == 0
    published = [game for game in games if PAIRINGS[game.white, game.black]]
    assert len(published) == 200
    assert Counter((each.user, *_essence(each.pgn)) for each in lichess.imports) == Counter(
        (user, *_essence(game.pgn)) for game in games for user in PAIRINGS[game.white, game.black]
    )
    expected = Counter(_essence(game.pgn) for game in published)
    assert Counter(_essence(chapter.pgn) for chapter in rig.chapters()) == expected
    assert len(lichess.studies.by_id) == 4
    rounds = lichess.broadcasts.rounds.values()
    assert Counter(_essence(game.pgn) for each in rounds for game in each.games()) == expected


def _essence(pgn):
    tags = pgntext.read_tags(pgn)
    return tags["Event"], tags["White"], tags["Black"], tags["Result"], *pgntext.mainline(pgn)


SENDER = """
import os, sys, time
from pathlib import Path
from chessitize.config import Config
from tests.upload.rig import Journal, make_game
from upload.service import Uploads
from upload.settings import LichessSettings, StudySettings

settings = Config(lichess=LichessSettings(sys.argv[2], timeout=300), study=StudySettings(True))
journal = Journal()
journal.put(make_game())
Uploads(Path(sys.argv[1]), settings, journal, os.environ).start()
time.sleep(300)
"""


@pytest.mark.parametrize(
    ("requests", "path"), [(1, "/api/import"), (4, "/api/study"), (6, "/import-pgn")]
)
def test_a_real_kill_just_after_lichess_has_acted(rig, lichess, requests, path):
    rig.restart(study={"enabled": True})
    rig.submit(make_game())
    lichess.faults.extend([None] * (requests - 1) + [Fault.LATE_REPLY])
    command = [sys.executable, "-c", SENDER, rig.folder, lichess.url]
    with subprocess.Popen(
        command, env=os.environ | rig.environ, cwd=Path(__file__).parents[2]
    ) as process:
        try:
            wait_for(lambda: len(lichess.requests) == requests)
        finally:
            process.send_signal(signal.SIGKILL)
    assert lichess.requests[-1][1].endswith(path)

    rig.run()

    assert rig.entry().state == "sent"
    assert (len(lichess.imports), len(lichess.studies.by_id), len(rig.chapters())) == (1, 1, 1)


def test_30_clocks_feed_one_round_under_one_rate_limit(tmp_path, lichess, time, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    token = lichess.add_account("arbiter")
    first = Rig(tmp_path / "first", lichess, time, token, broadcast={"enabled": True})
    first.run(live=make_game("0", "", "*", Board="1"))
    (hall,) = lichess.broadcasts.rounds.values()
    shared = {"enabled": True, "round_id": hall.id}
    clocks = [Rig(tmp_path / str(n), lichess, time, token, n, broadcast=shared) for n in range(30)]
    lichess.address_limit.credits = 120  # A minute. The hall makes 300 moves in that time.
    rng = random.Random(30)
    scores = [random_moves(rng, 40) for _ in clocks]
    refusals = _watch_for_429(lichess, clocks, monkeypatch)

    def game(board, plies, result="*"):
        moves = " ".join(scores[board][:plies])
        return make_game("0", moves, result, ("?", "?"), Board=str(board + 1))

    for plies in range(1, 41):
        for _ in range(2):
            time.now += 3
            for board in rng.sample(range(30), 30):
                clocks[board].run(live=game(board, plies))
    live = {each.tags["Board"]: pgntext.mainline(each.pgn) for each in hall.games()}
    assert len(hall.games()) == len(live) == 30
    for board, score in enumerate(scores):
        seen = live[str(board + 1)]
        assert seen == score[: len(seen)] and len(seen) >= 20, "spectators are kept up to date"

    for board, clock in enumerate(clocks):
        clock.submit(game(board, 40, "1/2-1/2"))
    for _ in range(60):
        time.now += 10
        for clock in clocks:
            clock.run()

    final = {e.tags["Board"]: (e.tags["Result"], pgntext.mainline(e.pgn)) for e in hall.games()}
    assert len(hall.games()) == 30
    assert final == {str(n + 1): ("1/2-1/2", score) for n, score in enumerate(scores)}
    assert all("[%clk 0:05:00]" in each.pgn for each in hall.games())
    assert len(lichess.imports) == 30, "though lichess takes only ten a minute"
    assert len(refusals) >= 30


def _watch_for_429(lichess, clocks, monkeypatch):
    """Fail if a clock makes any request within a minute of its last 429."""
    refusals, last_refusal, answer, run = [], {}, lichess.answer, Rig.run
    running = []

    def watched_answer(request):
        clock = running[-1]
        if clock.time.now < last_refusal.get(clock, -60) + 60:
            running.append("too soon")
        reply, fault = answer(request)
        if reply.status == 429:
            last_refusal[clock] = clock.time.now
            refusals.append(clocks.index(clock))
        return reply, fault

    def watched_run(clock, **kwargs):
        running[:] = [clock]
        run(clock, **kwargs)
        assert running == [clock]

    monkeypatch.setattr(lichess, "answer", watched_answer)
    monkeypatch.setattr(Rig, "run", watched_run)
    return refusals
