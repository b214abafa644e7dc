import pytest

from chessitize.daemon import system
from chessitize.doctor.machine import check_disk, check_power


@pytest.mark.parametrize(("free", "verdict"), [(199, "FAIL"), (200, "ok")])
def test_the_disk_needs_room_and_is_left_as_it_was(tmp_path, monkeypatch, free, verdict):
    monkeypatch.setattr(system, "free_megabytes", lambda folder: free)
    assert check_disk(tmp_path / "not" / "yet").verdict == verdict
    assert list(tmp_path.iterdir()) == []


def test_a_file_in_place_of_the_state_folder_fails(tmp_path):
    (tmp_path / "file").touch()
    assert "CHESSITIZE_STATE_DIR" in check_disk(tmp_path / "file").message


@pytest.mark.parametrize(
    ("name", "alarm", "degrees", "words"),
    [
        ("rpi_volt", 0, 50, ["voltage and temperature are fine"]),
        ("rpi_volt", 1, 50, ["the voltage is low"]),
        ("rpi_volt", 0, 83, ["the Pi is at 83 °C and slows down"]),
        ("other", 1, 50, []),
    ],
)
def test_power(tmp_path, monkeypatch, name, alarm, degrees, words):
    (tmp_path / "hwmon1").mkdir()
    (tmp_path / "hwmon1/name").write_text(f"{name}\n")
    (tmp_path / "hwmon1/in0_lcrit_alarm").write_text(f"{alarm}\n")
    monkeypatch.setattr(system, "temperature", lambda: degrees)
    assert [finding.message.partition(";")[0] for finding in check_power(tmp_path)] == words
