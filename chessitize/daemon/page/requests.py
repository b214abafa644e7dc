"""What the page asks of the daemon beyond its public commands. Runs off the loop."""

from __future__ import annotations

import base64
import io
import time
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from chessitize.corners import checked_corners
from chessitize.daemon import messages, referee
from chessitize.daemon.client import START_FEN
from chessitize.daemon.new_game import parse_new_game
from chessitize.daemon.page.wifi import Wifi
from chessitize.daemon.system import now_ms
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal.events import Event
from chessitize.journal.record import is_correction, is_fen
from chessitize.journal.shots import Shot
from chessitize.journal.store import GameStore
from chessitize.journal.times import pair_presses
from clock.control import PRESETS, Method
from clock.timing import Clock

if TYPE_CHECKING:
    from chessitize.daemon.service import Daemon

FRAME_SECONDS = 3.0
_COLORS = {True: "white", False: "black", None: None}

Answer = dict[str, Any]


class PageDesk:
    """The page has explained its visitor's mistakes. What gets past it must still do no harm."""

    def __init__(self, daemon: Daemon) -> None:
        self._daemon, self._core = daemon, daemon.core

    def answer(self, request: dict[str, Any]) -> Answer:
        """Carry out {"command": "page", "ask": name, "with": {argument: value}}."""
        method = getattr(self, f"ask_{request.get('ask')}", None)
        if method is None:
            raise UsageError("that is not one of the page's requests")
        arguments = request.get("with", {})
        wanted = method.__annotations__.keys() - {"return"}
        if not isinstance(arguments, dict) or arguments.keys() != wanted:
            raise UsageError(f"that request takes {', '.join(sorted(wanted)) or 'no arguments'}")
        for name, value in arguments.items():
            may_be_none = value is None and method.__annotations__[name].endswith("| None")
            if not (may_be_none or _is_usable(name, value)):
                raise UsageError(f"that request cannot use this {name}")
        return method(**arguments) or {}

    def ask_live(self) -> Answer:
        """Small, since it is asked ten times a second."""
        state, now, choices = self._core.state, now_ms(), self._daemon.panel.choices
        record = state.record if state.phase != "idle" else None
        clock = record.clock_at(now) if record else Clock.start(choices.control, now)
        tags = record.tags if record else {"White": choices.white_name, "Black": choices.black_name}
        progress = state.progress if record else messages.Progress()
        start = (record or state.plan).fen
        counts_up = clock.period(clock.turn).method is Method.UP
        running = state.phase == "running" and not clock.frozen and not clock.delay_left
        return {
            "state": state.phase,
            "game": state.game if record else None,
            "names": [tags.get("White", ""), tags.get("Black", "")],
            "control": str(clock.control),
            "ms": [clock.ms(True), clock.ms(False)],
            "rate": (1 if counts_up else -1) * running,
            "turn": _COLORS[clock.turn],
            "flag": _COLORS[clock.flag],
            "white_side": record.white_side if record else self._daemon.desk.white_side(),
            "start": start,
            "fen": progress.fen or start,
            "posed": state.posed,
            "moves": [move["san"] for move in progress.moves],
            "last": progress.moves[-1]["uci"] if progress.moves else None,
            "board": state.board_state,
            "advice": state.camera.trouble or state.board.advice,
            "asking": referee.must_ask(state, now),
            "outcome": state.outcome if state.phase == "finished" else None,
        }

    def ask_about(self) -> Answer:
        daemon = self._daemon
        desktop = daemon.mock or daemon.config.display.driver == "mock"
        return {"desktop": desktop, "renders": daemon.renders, "wifi": bool(daemon.page.wifi)}

    def ask_reading(self) -> Answer:
        state = self._core.state
        keys = "moves", "shots", "problem", "reading_version", "press"
        return {"game": state.game} | {key: getattr(state.progress, key) for key in keys}

    def ask_displays(self) -> Answer:
        files = []
        for image in self._daemon.displays.images():
            image.save(file := io.BytesIO(), "PNG", compress_level=1)
            files.append(_text(file.getvalue()))
        screen = self._daemon.panel.screen
        return {"images": files, "lit": screen and screen.lit}

    def ask_frame(self) -> Answer:
        before, deadline = self._core.state.frame, time.monotonic() + FRAME_SECONDS
        self._daemon.supervisor.send(messages.Peek())
        while self._core.state.frame is before and time.monotonic() < deadline:
            time.sleep(0.03)
        state = self._core.state
        frame = state.frame or messages.Frame()
        return asdict(frame) | {"jpeg": _text(frame.jpeg), "given": state.plan.corners}

    def ask_choices(self) -> Answer:
        choices = self._daemon.panel.choices
        return {
            "time": str(choices.control),
            "white": choices.white_name,
            "black": choices.black_name,
            "fen": self._core.state.plan.fen,
            "controls": [str(each) for each in dict.fromkeys((*choices.customs, *PRESETS))],
            "players": self._daemon.errands.players,
        }

    def ask_choose(self, time: str, white: str, black: str, fen: str | None) -> None:
        new, panel = parse_new_game(time, white, black), self._daemon.panel

        def choose() -> None:
            choices = replace(panel.choices, white_name=new.white, black_name=new.black)
            usual = replace(choices, control=new.control)
            panel.choose(usual if new.control in PRESETS else choices.with_custom(new.control))
            self._plan(fen=fen)

        self._daemon.loop.call(choose)

    def ask_corners(self, corners: list[list[float]] | None) -> None:
        checked = None if corners is None else checked_corners(corners)
        self._daemon.loop.call(lambda: self._plan(corners=checked))

    def _plan(self, **changes: Any) -> None:
        if self._core.state.in_play:
            raise ChessitizeError("A game is in progress. Finish it first.")
        self._core.dismiss()
        self._core.plan(replace(self._core.state.plan, **changes))

    def ask_pose(self, fen: str) -> None:
        if not self._daemon.renders:
            raise ChessitizeError("This clock has a camera. Move the real pieces.")
        self._daemon.loop.call(lambda: self._core.pose(fen))

    def ask_button(self, key: str) -> None:
        """The rendered pieces stay where the page shows them. Left alone, they play the demo."""
        live = self.ask_live()
        if self._daemon.renders and not live["posed"]:
            self.ask_pose(live["fen"] or START_FEN)
        self._daemon.desk.button(key)

    def ask_rewind(self, ply: int, fen: str) -> None:
        state = self._core.state
        record, shots = state.in_play, state.progress.shots
        if record is None or state.backlog or not 0 <= ply <= len(shots):
            raise ChessitizeError("That move is not on the clock now. Choose it again.")
        pairs = pair_presses(record, shots)
        press = max((press for each, press in pairs.items() if each < ply), default=0)
        turn = record.clock.after(0).turn == (ply % 2 == 0)
        shot = shots[ply - 1] if ply else Shot(0)
        self._daemon.loop.call(lambda: self._core.rewind(ply, press, shot, turn, now_ms()))
        if self._daemon.renders:
            self.ask_pose(fen)
        self._daemon.writer.wait()

    def ask_correct(self, game: str, event: Event) -> None:
        """The worker reads the game again, so OpenCV is never in memory twice."""
        daemon, core = self._daemon, self._core
        if daemon.loop.call(lambda: core.correct(game, event)):
            return daemon.writer.wait()
        daemon.writer.wait()
        stored = GameStore(daemon.folder).find(game)
        if stored.id != game:
            return self.ask_correct(stored.id, event)
        stored.append(event)
        events = stored.events()

        def follow() -> None:
            if core.state.game == game and core.state.record:
                core.take_corrections(core.state.record, events)
            else:
                core.note_unsent(game)
                daemon.supervisor.send(messages.Settle(game))

        daemon.loop.call(follow)

    def ask_pair(self, code: str) -> None:
        self._daemon.page.pairing.redeem(code)

    def ask_networks(self) -> Answer:
        return self._wifi().survey()

    def ask_add_network(self, ssid: str, password: str) -> None:
        self._wifi().add(ssid, password)

    def ask_forget_network(self, name: str) -> None:
        self._wifi().forget(name)

    def _wifi(self) -> Wifi:
        if self._daemon.page.wifi is None:
            raise ChessitizeError("This computer's networks are not the clock's to change.")
        return self._daemon.page.wifi


def _is_usable(name: str, value: object) -> bool:
    if name == "fen":
        return is_fen(value)
    if name == "event":
        return is_correction(value)
    return isinstance(value, {"ply": int, "corners": list}.get(name, str))


def _text(data: bytes) -> str:
    return base64.b64encode(data).decode()
