"""Two players who never think, and who keep a score of all that the clock has acknowledged."""

import random
import time
from contextlib import suppress
from dataclasses import dataclass, field

from benchmarks.soak.clock import PATIENCE_SECONDS, Clock, Stuck, Usage, waited
from benchmarks.soak.faults import Faults
from benchmarks.soak.table import SCRIPTS
from chessitize.daemon.client import NoDaemon
from chessitize.errors import ChessitizeError, DamagedGame
from chessitize.journal.record import Record
from chessitize.journal.store import GameStore
from upload.outbox import Outbox

_BLIND_PRESS_SECONDS = 0.2
_MATE_SECONDS = 1.0


@dataclass
class Game:
    name: str
    """White's, by which the game is known wherever it turns up."""
    script: int
    started: bool = False
    presses: int = 0
    ended: bool = False
    acknowledged: tuple[bool, int, bool] = (False, 0, False)
    result: str | None = None
    """As the clock acknowledged it. A power cut may come first, with the result saved or not."""
    disturbed: bool = False
    """Pictures of it may have been missed, so its moves may be misread."""

    @property
    def moves(self) -> list[str]:
        return SCRIPTS[self.script][0].split()

    @property
    def taken(self) -> tuple[bool, int, bool]:
        return self.started, self.presses, self.ended


@dataclass
class Score:
    games: list[Game]
    losses: list[str] = field(default_factory=list)
    """What had been acknowledged, and was gone after a power cut."""
    usage: list[list[Usage]] = field(default_factory=list)
    """Between games, whenever all was well."""
    held: int = 0
    stuck: str | None = None


class Players:
    def __init__(self, clock: Clock, faults: Faults, games: int, chance: random.Random) -> None:
        scripts = chance.choices(range(len(SCRIPTS)), k=games)
        self.score = Score([Game(f"Player {n + 1}", each) for n, each in enumerate(scripts)])
        self._clock, self._faults, self._chance = clock, faults, chance
        self._games, self._store = self.score.games, GameStore(clock.state)
        self._current = self._rested = 0

    def play(self) -> Score:
        try:
            self._clock.switch_on(self._chance)
            self._rest()
            while self._rested < len(self._games):
                try:
                    self._act()
                except NoDaemon as error:
                    if not self._clock.was_cut:
                        raise Stuck(f"the daemon died by itself: {error}") from None
                    self._restart()
            self._faults.end_all()
            self._send_everything()
        except Stuck as error:
            self.score.stuck = f"After game {self._current}, {error}."
        return self.score

    def _act(self) -> None:
        if self._current == len(self._games):
            self._faults.end_all()
            self._rest()
            return
        game = self._games[self._current]
        share = (game.started + game.presses + 1) / (len(game.moves) + 2)
        self._faults.step(self._current + share)
        if not game.started:
            self._show(game, 0)
            self._order("new", time="90+30", white=game.name)
            game.started = True
        elif game.presses < len(game.moves) and not game.ended:
            self._show(game, game.presses + 1)
            self._order("press", color="black" if game.presses % 2 else "white")
            game.presses += 1
        else:
            self._end(game)
        self._note_acknowledged()
        if game.ended:
            self._current += 1
            if self._faults.allow_rest:
                self._rest()

    def _show(self, game: Game, plies: int) -> None:
        self._clock.table.script, self._clock.table.plies = game.script, plies

    def _order(self, command: str, **arguments: str) -> None:
        """The clock takes every order, but may say that it could not save it."""
        self._given_ns, self._saved = time.monotonic_ns() - 2_000_000, True
        try:
            self._clock.ask(command, **arguments)
        except NoDaemon:
            raise
        except ChessitizeError as error:
            if "not saved" not in str(error):
                raise Stuck(f"the clock refused `{command}`: {error}") from None
            self._saved = False

    def _end(self, game: Game) -> None:
        self._show(game, game.presses)
        began = time.monotonic_ns()
        if game.moves[-1].endswith("#"):  # The clock may see that for itself.
            waited(lambda: self._clock.ask("status")["state"] == "finished", _MATE_SECONDS)
        self._order("end", result=SCRIPTS[game.script][1])
        game.ended, game.result = True, SCRIPTS[game.script][1]
        self._given_ns = min(self._given_ns, began)

    def _note_acknowledged(self) -> None:
        """Events are saved in order, so one acknowledgement covers all before it."""
        if self._saved:
            for game in self._games[self._rested : self._current + 1]:
                game.acknowledged = game.taken
        table, faults = self._clock.table, self._faults
        waited(lambda: table.pictured_ns >= self._given_ns or faults.blinded, PATIENCE_SECONDS)
        waited(lambda: table.pictured_ns >= self._given_ns, _BLIND_PRESS_SECONDS)

    def _rest(self) -> None:
        """Between games, the clock has to get over all that has happened to it."""
        clock, played = self._clock, self._games[self._rested : self._current]
        self._faults.wait_for_blows()
        clock.wait_until(self._has_camera, "get its camera back")
        clock.wait_until(self._has_written_up, "write up its games")
        clock.visit_page()
        clock.ask("status")
        self.score.usage.append(clock.usage())
        for game in played:
            game.disturbed = self._faults.blinded
        self._rested, self._faults.blinded = self._current, False

    def _has_camera(self) -> bool:
        status, table = self._clock.ask("status"), self._clock.table
        return not status["camera"]["trouble"] and self._clock.worker() != table.stuck_worker

    def _has_written_up(self) -> bool:
        newest = self._store.ids()[self._rested :]
        states = {self._store.game(each).summary().state for each in newest}
        self._clock.ask("status")  # Which raises if the power has been cut.
        return states <= {"finished", "unreadable"}

    def _restart(self) -> None:
        """Go on from wherever the clock has come back to."""
        self._faults.wait_for_blows()
        self._clock.switch_on(self._chance)
        status = self._clock.ask("status")
        stored = records(self._store.ids()[self._rested :], self._store)
        for game in self._games[self._rested : self._current + 1]:
            record = stored.get(game.name)
            game.started, game.presses = bool(record), record.presses if record else 0
            game.ended = bool(record) and not (
                status["white"] == game.name and status["state"] == "paused"
            )
            game.result = game.result if record and record.end else None
            if game.taken < game.acknowledged:
                self.score.losses.append(
                    f"{game.name}'s game came back as {game.taken}, not {game.acknowledged}"
                    " (started, presses, ended)."
                )
        self._current = next(
            (n for n, game in enumerate(self._games) if not game.ended), len(self._games)
        )
        if status["state"] == "paused":
            self._order("resume")

    def _send_everything(self) -> None:
        """As the owner would, release the games that are held for review."""
        clock = self._clock
        outbox = Outbox(clock.state)
        clock.wait_until(lambda: not clock.ask("status")["uploads_pending"], "empty its outbox")
        clock.wait_until(lambda: not outbox.ids("waiting"), "end its broadcasts")
        for game_id in outbox.ids("held"):
            clock.ask("change", game=game_id, events=[{"kind": "send"}])
            self.score.held += 1
        clock.wait_until(lambda: not self._store.unsettled(), "queue the held games")
        clock.wait_until(lambda: not outbox.ids("waiting"), "send the held games")


def records(ids: list[str], store: GameStore) -> dict[str, Record]:
    """By White's name."""
    found = {}
    for game_id in ids:
        with suppress(DamagedGame):
            record = store.game(game_id).record()
            found[record.tags["White"]] = record
    return found
