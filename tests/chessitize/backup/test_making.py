import io
import os
import tracemalloc
import zipfile

import pytest

from chessitize.backup import making
from chessitize.backup.archive import LOOSE_FILES
from chessitize.journal.events import Amend
from tests.chessitize import toy
from tests.chessitize.live import press_on, read_moves, status_when, toy_daemon, wait_for
from upload.players import Link
from upload.settings import BroadcastSettings


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_secrets_stay_behind_unless_tokens_are_asked_for(old, new, encoding):
    old.players.set_owner(Link("owners-key", "owner"))
    old.players.add("Ann", link=Link("lip_annsToken", "ann"))
    faulty = '# owners-key\n[lichess]\ntoken = "typed-here"\n# lip_inAComment\n# Zoë\n'
    old.config.write_text(faulty, encoding)
    (old.state / "page.json").write_text('{"phones": ["a-digest"]}')
    plain = old.backup()
    packed = contents(plain)
    everything = packed.pop("config.toml").decode(encoding) + b"".join(packed.values()).decode()
    for secret in ("owners-key", "annsToken", "typed-here", "inAComment", "a-digest"):
        assert secret not in everything
    assert "# Zoë" in everything and "--tokens" in old.said
    assert "link these again to lichess: the owner, Ann." in new.run("restore", plain)

    whole = old.backup("--tokens")
    assert (whole.stat().st_mode & 0o777, "as you would a password" in old.said) == (0o600, True)
    assert "page.json" not in contents(whole)
    assert "link these" not in new.run("restore", whole)
    assert new.players.roster() == old.players.roster()
    assert (new.state / "players.json").stat().st_mode & 0o777 == 0o600


def test_settings_that_only_sound_secret_are_kept_as_they_are(old):
    text = '[event]\nname = "Secret: Tulip_Open"\nsite = "Club secretary: A"\n'
    old.config.write_text(text)
    assert contents(old.backup())["config.toml"].decode() == text
    old.config.write_text('lichess = {timeout = 5, token = "typed-here"}\n')
    assert b"typed-here" not in contents(old.backup())["config.toml"]


def test_without_pictures_those_stay_that_may_still_be_needed(old):
    _, held, unread = old.play(1), old.play(2, result="*"), old.play(3)
    unread.retract_summary()
    names = contents(old.backup("--no-pictures"))
    assert {name.split("/")[1] for name in names if name.endswith(".jpg")} == {held.id, unread.id}
    assert sum(name.endswith("journal.jsonl") for name in names) == 3


def test_a_file_is_named_in_a_folder_and_none_is_overwritten(old):
    old.run("backup", old.folder)
    (made,) = old.folder.glob("chessitize-backup-*.zip")
    assert "exists" in old.run("backup", made, status=1)
    assert "choose another place" in old.run("backup", old.folder / "no" / "b.zip", status=1)
    assert "backup.json" in contents(made)


def test_a_backup_that_fails_leaves_nothing_that_passes_for_one(old, new, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    old.play()
    monkeypatch.setattr(making._Packer, "add_uploads", fail)
    assert "No space" in old.run("backup", old.folder / "b.zip", status=1)
    assert sorted(os.listdir(old.folder)) == ["config.toml", "state"]  # noqa: PTH208
    with (old.folder / "cut.zip").open("wb") as download, pytest.raises(OSError):
        making.write_backup(download, old.state, old.config)
    assert "not a whole" in new.run("restore", download.name, status=1)


def test_a_damaged_list_of_players_does_not_cost_the_games(old, new):
    old.play()
    (old.state / "players.json").write_text("{")
    assert "players could not be read" in new.run("restore", old.backup())
    assert new.store.ids() == old.store.ids()


@pytest.mark.parametrize("step", range(7))
def test_a_correction_in_the_middle_is_in_the_backup_whole_or_not_at_all(
    old, new, monkeypatch, step
):
    game, add, calls = old.play(), making._Packer.add, iter(range(99))

    def add_after_a_change(packer, path):
        if next(calls) == len(LOOSE_FILES) + step:
            old.change(game, Amend({"White": "Cy"}))
        return add(packer, path)

    monkeypatch.setattr(making._Packer, "add", add_after_a_change)
    new.run("restore", old.backup())
    new.send_all()
    restored = new.store.game(game.id)
    white = restored.record().tags["White"]
    assert white == ("Cy" if step < 6 else "Ann")
    assert f'[White "{white}"]' in restored.written_pgn() == new.entry(game).game.pgn


def test_a_game_in_play_comes_back_paused_and_is_held_when_it_ends(
    old, new, lichess, opening_pictures
):
    with toy_daemon(old.state, opening_pictures) as daemon:
        daemon.ask("new")
        press_on(daemon, 3)
        status_when(daemon, backlog=0)
        backup = old.backup("--no-pictures")
        press_on(daemon, 1)
    new.run("restore", backup)
    broadcast = BroadcastSettings(enabled=True)
    with toy_daemon(new.state, opening_pictures, lichess, broadcast=broadcast) as daemon:
        assert read_moves(status_when(daemon, state="paused", backlog=0)) == toy.OPENING[:3]
        daemon.ask("end", result="1-0")
        wait_for(lambda: daemon.ask("status")["uploads"]["held"])
    assert lichess.requests == []


def test_a_large_file_passes_through_little_memory(old):
    class Drain(io.RawIOBase):
        size = 0

        def write(self, data):
            self.size += len(data)
            return len(data)

    with (old.play().pictures / "004.jpg").open("wb") as picture:
        picture.truncate(40_000_000)
    tracemalloc.start()
    making.write_backup(drain := Drain(), old.state, old.config)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert drain.size > 40_000_000 and peak < 4_000_000
