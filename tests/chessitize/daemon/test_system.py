import time

from chessitize.daemon.system import Calendar, now_ms
from tests.chessitize.rig import Rig


def a_pi(root):
    (root / "proc/device-tree").mkdir(parents=True)
    (root / "proc/device-tree/model").write_text("Raspberry Pi 4 Model B\0")
    return Calendar(root)


def synchronize(root):
    (root / "run/systemd/timesync").mkdir(parents=True)
    (root / "run/systemd/timesync/synchronized").touch()


def test_a_game_is_dated_by_its_start_when_the_network_gives_the_time(tmp_path, monkeypatch):
    rig = Rig(tmp_path / "state", now=now_ms() - 3_600_000, calendar=a_pi(tmp_path))
    rig.start()
    rig.end("1-0")
    rig.housekeeping.date_games(rig.calendar)
    assert rig.pgn.headers["Date"] == "????.??.??"
    synchronize(tmp_path)
    monkeypatch.setattr(time, "time", lambda: time.mktime((2030, 3, 2, 0, 10, 0, 0, 0, -1)))
    rig.housekeeping.date_games(rig.calendar)
    rig.settle()
    assert rig.pgn.headers["Date"] == "2030.03.01"


def test_a_game_from_another_boot_stays_undated(tmp_path):
    calendar = a_pi(tmp_path)
    Rig(tmp_path / "state", calendar=calendar).start()
    synchronize(tmp_path)
    again = Rig(tmp_path / "state", boot="second", calendar=calendar)
    again.housekeeping.date_games(calendar)
    assert again.state.record.tags["Date"] == "????.??.??"
