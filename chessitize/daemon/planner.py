"""The next game's start position, and what the camera is to look for meanwhile. On the loop."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chessitize.daemon import messages
from chessitize.daemon.state import Keeper
from chessitize.errors import ChessitizeError
from clock.arrays import array_fen, draw_array


class Planner:
    def __init__(self, core: Keeper, tell_worker: Callable[[object], None]) -> None:
        self._core, self._tell_worker = core, tell_worker

    def plan(self, **changes: Any) -> None:
        """For the next game only, since a board does not stay put for long."""
        if self._core.state.in_play:
            raise ChessitizeError("A game is in progress. Finish it first.")
        self._core.dismiss()
        plan = replace(self._core.state.plan, **changes)
        if plan.fen != self._core.state.plan.fen:
            self.pose(None)
        is_other = replace(plan, corners=None) != replace(self._core.state.plan, corners=None)
        self._core.set(plan=plan)
        self._tell_worker(plan)
        if is_other:
            self.scout()

    def plan_start(
        self, fen: str | None = None, chess960: int | None = None, scan: bool = False
    ) -> None:
        self.plan(fen=fen, chess960=chess960, scan=scan)

    def plan_chess960(self) -> None:
        number = draw_array()
        self.plan_start(array_fen(number), number)

    def pose(self, fen: str | None) -> None:
        if fen != self._core.state.posed:
            self._core.set(posed=fen)
            self._tell_worker(messages.Pose(fen))

    def scout(self) -> None:
        """Have the board looked at afresh."""
        if not self._core.state.shown:
            self._core.set(board=messages.BoardNews())
            self._tell_worker(messages.Scout())
