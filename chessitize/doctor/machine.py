"""Checks of the disk, the power supply, the chess engine and the lichess tokens."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from chessitize.changes import Changes
from chessitize.config import Config
from chessitize.daemon import system
from chessitize.doctor.finding import Finding, Verdict
from chessitize.errors import ChessitizeError
from chessitize.opponents.engines import EngineSettings, absence, find_engine
from upload.errors import UploadError
from upload.routing import NO_TOKEN

_FEWEST_MEGABYTES = 200
_HOTTEST = 80
_SERVICE = Path("/etc/systemd/system/chessitize.service")


def check_disk(state: Path) -> Finding:
    folder = next(each for each in (state, *state.parents) if os.path.lexists(each))
    try:
        with tempfile.TemporaryFile(dir=folder, buffering=0) as file:
            file.write(b"chessitize")
            os.fsync(file.fileno())
    except PermissionError:
        advice = "join the group chessitize and log in again, or use sudo"
        return Finding("disk", Verdict.FAIL, f"you cannot write to {folder}; {advice}")
    except OSError as error:
        advice = "free some space, or set CHESSITIZE_STATE_DIR to another folder"
        return Finding(
            "disk", Verdict.FAIL, f"cannot write to {folder}: {error.strerror}; {advice}"
        )
    free = system.free_megabytes(folder) or 0
    space = f"{free} MB free for {state}"
    advice = "delete games with `chessitize games`, or lower [storage] pictures_mb"
    return Finding.of("disk", f"only {space}; {advice}" if free < _FEWEST_MEGABYTES else "", space)


def check_power(sensors: Path = Path("/sys/class/hwmon")) -> Iterator[Finding]:
    """Only a Pi has the sensor, so elsewhere there is no finding."""
    for alarm in sensors.glob("*/in0_lcrit_alarm"):
        with suppress(OSError):
            if alarm.with_name("name").read_text().strip() != "rpi_volt":
                continue
            trouble = ""
            if alarm.read_text().strip() != "0":
                trouble = "the voltage is low; use a stronger supply, or a shorter lead"
            elif (degrees := system.temperature() or 0) >= _HOTTEST:
                trouble = f"the Pi is at {degrees:.0f} °C and slows down; give it air"
            yield Finding.of("power", trouble, "voltage and temperature are fine")


def check_engine(settings: EngineSettings, *, start: bool = True) -> Finding:
    path = find_engine(settings)
    if path is None:
        verdict = Verdict.NOTE if settings == EngineSettings() else Verdict.FAIL
        return Finding("engine", verdict, f"levels 5 to 8 cannot be played. {absence(settings)}")
    if Path(path).resolve().is_relative_to("/home") and _SERVICE.exists():
        advice = "move it to /usr/local/bin, and correct [engine] program"
        return Finding("engine", Verdict.FAIL, f"the service cannot reach {path}; {advice}")
    if not start:
        return Finding("engine", Verdict.OK, f"{path} is there")
    import chess.engine

    from chessitize.opponents.engine import FAILURES, open_engine

    try:
        with open_engine(settings) as engine:
            if engine.play(chess.Board(), chess.engine.Limit(time=0.1, depth=1)).move:
                return Finding("engine", Verdict.OK, f"{engine.id.get('name', 'it')} answers")
    except ChessitizeError as error:
        return Finding("engine", Verdict.FAIL, str(error))
    except FAILURES:
        pass
    advice = "install it again, or correct [engine] program"
    return Finding("engine", Verdict.FAIL, f"{path} starts, but gives no move; {advice}")


def check_tokens(
    state: Path, config: Config, environ: Mapping[str, str] = os.environ
) -> Iterator[Finding]:
    uploads = Changes(state, config, environ).uploads
    try:
        with suppress(UploadError):  # check_tokens reports it
            uploads.players.roster()
    except PermissionError:
        yield Finding("lichess", Verdict.NOTE, "only the service may read the tokens; use sudo")
        return
    checks = uploads.check_tokens()
    if not checks:
        yield Finding("lichess", Verdict.NOTE, NO_TOKEN)
    for check in checks:
        verdict = Verdict.OK if check.ok else Verdict.FAIL
        yield Finding("lichess", verdict, f"{check.who}: {check.message}")
