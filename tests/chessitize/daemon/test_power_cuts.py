"""Cut the power at seeded points of a game, keeping only what had been synced."""

import errno
import itertools
import os
import random
import shutil
import stat
from dataclasses import dataclass
from pathlib import Path

import chess
import pytest
from chess import BLACK, WHITE

from chessitize.commands.games.showing import pgn_of
from chessitize.errors import ChessitizeError
from clock.timing import Clock
from tests.chessitize.rig import Rig, read_pgn, sans
from tests.chessitize.toy import OPENING

SEEDS, CUTS_A_SEED = 8, 40


@dataclass
class Cut:
    files: dict[Path, bytes]
    unsynced: bytes
    """The end of the journal, if it was being written."""
    acknowledged: int
    true_clocks: list[Clock]
    """At the cut, had the clock known only of the first n presses."""
    ended: bool
    board: chess.Board


class Disk:
    """Remembers what fsync has made durable: a file's bytes, and a folder's names."""

    def __init__(self, root, before_sync):
        self.root, self.before_sync = root, before_sync
        self.contents, self.names, self.held = {}, {}, []

    def fsync(self, descriptor):
        status = os.fstat(descriptor)
        path = Path(f"/proc/self/fd/{descriptor}")
        self.held.append(os.open(path, os.O_RDONLY))  # So that the inode's number is not reused.
        if stat.S_ISDIR(status.st_mode):
            self.before_sync(b"")
            self.names[status.st_ino] = {e.name: e.inode() for e in os.scandir(path)}
        else:
            data, old = path.read_bytes(), self.contents.get(status.st_ino, b"")
            self.before_sync(data[len(old) :] if path.resolve().suffix == ".jsonl" else b"")
            self.contents[status.st_ino] = data

    def durable(self, inode=None, path=Path()):
        files = {}
        for name, child in self.names.get(inode or self.root.stat().st_ino, {}).items():
            if child in self.contents:
                files[path / name] = self.contents[child]
            files |= self.durable(child, path / name)
        return files


def play_and_cut(folder, chance, monkeypatch):
    folder.mkdir()
    rig = Rig(folder)
    cuts, acknowledged, ended = [], -1, False

    def cut(unsynced=b""):
        record = rig.state.record
        clock = record.clock_at(rig.now)
        clocks = [record.clock.after(n).at(rig.now) for n in range(record.presses)] + [clock]
        cuts.append(Cut(disk.durable(), unsynced, acknowledged, clocks, ended, rig.board.copy()))

    def write_and_acknowledge(write=rig.writer.write_waiting):
        nonlocal acknowledged, ended
        trouble = write()
        acknowledged, ended = rig.state.record.presses, rig.state.phase == "finished"
        return trouble

    disk, rig.writer.write_waiting = Disk(folder, cut), write_and_acknowledge
    monkeypatch.setattr(os, "fsync", disk.fsync)
    rig.start(chance.choice(["5+3", "3+0", "5d3", "5b3", "2/3+2, 1+2"]))
    for move in OPENING[:8]:
        for _ in range(2):
            rig.wait(chance.randrange(6000) / 1000, step=0.25)
            cut()
        rig.play([move], seconds=0)
    rig.end("1-0")
    cut()
    for descriptor in disk.held:
        os.close(descriptor)
    return cuts


def restore(cut, folder, chance):
    for path, data in cut.files.items():
        if path.suffix == ".jsonl":  # The last write may be absent, torn, zero-filled or whole.
            torn = cut.unsynced[: chance.randint(0, len(cut.unsynced))]
            data += chance.choice([b"", torn, torn.ljust(len(cut.unsynced), b"\0"), cut.unsynced])
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)


def check_recovery(cut, rig):
    if rig.state.record is None:
        assert cut.acknowledged < 0
        return
    presses = rig.state.record.presses
    assert presses >= cut.acknowledged
    if rig.state.phase != "paused":
        assert (sans(rig.pgn), rig.pgn.headers["Result"]) == (OPENING[:8], "1-0")
        assert rig.entry.game.pgn == rig.game.written_pgn()
        return
    assert not cut.ended
    rig.wait(30, step=30)
    true, clock = cut.true_clocks[presses], rig.clock
    assert (clock.turn, clock.ms(not true.turn)) == (true.turn, true.ms(not true.turn))
    assert 0 <= clock.ms(true.turn) - true.ms(true.turn) <= 5000
    rig.core.resume(rig.now)
    if presses < rig.board.ply():
        rig.press(not rig.board.turn)  # The player sees that the press was lost.
    rig.play(OPENING[rig.board.ply() : rig.board.ply() + 1], seconds=0)
    rig.end("0-1")
    assert sans(rig.pgn) == OPENING[: rig.board.ply()]
    assert None not in [node.clock() for node in rig.pgn.mainline()]
    assert rig.game.record() == rig.state.record


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="watches fsync through /proc")
@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_game_comes_back_paused_with_every_acknowledged_press(tmp_path, monkeypatch, seed):
    chance = random.Random(seed)
    cuts = play_and_cut(tmp_path / "live", chance, monkeypatch)
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    for number, cut in enumerate([*chance.sample(cuts, CUTS_A_SEED - 1), cuts[-1]]):
        restore(cut, tmp_path / str(number), chance)
        check_recovery(cut, Rig(tmp_path / str(number), board=cut.board, now=5000, boot="second"))


@pytest.mark.parametrize("finished", [False, True])
def test_any_one_file_may_be_empty_or_cut_short(rig, tmp_path, finished):
    rig.start()
    rig.play(OPENING[:4])
    if finished:
        rig.end("1-0")
    paths = [path.relative_to(rig.folder) for path in rig.folder.rglob("*.*[nlg]")]
    assert len(paths) == (11 if finished else 6)
    for number, (path, share) in enumerate(itertools.product(paths, (0, 0.6))):
        folder = Path(shutil.copytree(rig.folder, tmp_path / str(number)))
        os.truncate(folder / path, int((folder / path).stat().st_size * share))
        again = Rig(folder, board=rig.board.copy())
        if path.suffix != ".jsonl":
            if not finished:
                again.core.resume(again.now)
            again.end("1-0")
            assert sans(read_pgn(pgn_of(again.game))) == OPENING[:4], path
            assert again.game.summary().plies == 4
        elif share:
            assert again.state.phase == "paused"
            assert again.moves == OPENING[: len(again.moves)]
        else:
            assert "cannot be taken up" in again.state.error
            again.start()
            assert again.game.summary().state == "in progress"
            assert len(list((folder / "games" / rig.state.game).glob("pictures/*"))) >= 5


def test_with_a_full_disk_the_clock_runs_on_says_so_and_catches_up(rig, monkeypatch):
    def write_half(descriptor, data, write=os.write):
        write(descriptor, data[: len(data) // 2])
        refuse()

    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    rig.start("5+0")
    rig.play(OPENING[:2])
    with monkeypatch.context() as full:
        full.setattr(os, "write", write_half)
        full.setattr(os, "fsync", refuse)
        rig.play(OPENING[2:5])
        assert (rig.clock.ms(WHITE), rig.clock.ms(BLACK), rig.moves) == (297e3, 298e3, OPENING[:5])
        assert "the disk is full" in rig.state.picture_trouble
        with pytest.raises(ChessitizeError, match="not saved: the disk is full"):
            rig.writer.wait()
        rig.end("1-0")
        assert sans(read_pgn(rig.written[0].upload.pgn)) == OPENING[:5]
        rig.show(chess.Board())
        first = rig.game
        rig.start()
    rig.wait(1)
    assert (rig.writer.trouble, rig.state.picture_trouble) == (None, None)
    assert (first.record().presses, first.written_pgn()) == (5, rig.written[0].upload.pgn)
    assert len(list(first.pictures.iterdir())) == 7
    assert rig.game.record().presses == 0
