"""lichess between games: who is listened for, the search for a game, and its start on the clock.

All but `list_players` and the `Host`'s methods run on the loop.
"""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from chessitize import codec
from chessitize.daemon import system
from chessitize.daemon.core import Core
from chessitize.daemon.housekeeping import Housekeeping
from chessitize.daemon.loop import Loop
from chessitize.daemon.new_game import NewGame
from chessitize.errors import ChessitizeError, UsageError
from chessitize.journal import files
from chessitize.journal.writer import Writer
from chessitize.opponents.lichess.line import Account, Patience, signed_in
from chessitize.opponents.lichess.listener import Listener
from chessitize.opponents.lichess.offers import Expected, Found
from chessitize.opponents.lichess.remote import Remote
from chessitize.opponents.opponent import Opponent, Say
from clock import guidance
from clock.guidance import LEVELS, Search, Terms
from clock.keys import Side
from clock.online import allowed
from upload.errors import UploadError

_MOST_RIVALS = 8
_USER = r"[A-Za-z0-9][A-Za-z0-9_-]{1,29}"
_LEAST = {"seek": "8+0 or 5+5", "challenge": "3+0", "computer": "3+0"}


@dataclass(frozen=True)
class _Notes:
    version: int = 1
    expected: Expected | None = None
    rivals: tuple[str, ...] = ()
    """The latest first."""


class Lobby:
    def __init__(
        self,
        state: Path,
        core: Core,
        loop: Loop,
        writer: Writer,
        housekeeping: Housekeeping,
        white_side: Callable[[], Side],
    ) -> None:
        self.patience = Patience()
        self._path: Path | None = state / "online.json"
        self._core, self._loop, self._writer = core, loop, writer
        self._housekeeping, self._white_side = housekeeping, white_side
        self._players: dict[str, str] = {}
        """Those who are signed in, with their accounts where known."""
        self._notes = _Notes()
        self._listener: Listener | None = None
        self._is_picking_up = False
        self._made_way_for: str | None = None
        self._trouble = ""

    def open(self) -> None:
        """Before the loop runs, and after the last game has been taken up."""
        self.list_players()
        try:
            self._notes = codec.from_data(_Notes, codec.load(self._path))
        except ChessitizeError as error:
            self._core.note_error(str(error))
            self._path = None
        except ValueError:
            pass
        if (expected := self._notes.expected) and not self.is_playing:
            self._listener = Listener(self._account(expected.player), self)
            self._is_picking_up = True
            self._listener.pick_up(expected)
        else:
            self._keep(expected=None)

    def close(self) -> None:
        if self._listener:
            self._listener.close()
        self._listener, self._is_picking_up = None, False

    def meet(self, terms: Terms, say: Say) -> Opponent:
        return Remote(self._account(terms.player), terms, say)

    def list_players(self) -> None:
        """This reads the disk."""
        with suppress(OSError, UploadError):
            links = signed_in(self._housekeeping.uploads.players.roster())
            self._players = {name: links[name].account for name in sorted(links, key=str.casefold)}

    def view(self) -> guidance.Lobby:
        listener = None if self._is_picking_up else self._listener
        own = self._players.get(listener.account.name, "") if listener else ""
        known = {each.lower(): each for each in (*self._notes.rivals, *self._players.values())}
        rivals = tuple(name for key, name in known.items() if key not in ("", own.lower()))
        view = guidance.Lobby(tuple(self._players), rivals=rivals, trouble=self._trouble)
        if not listener:
            return view
        return replace(
            view,
            player=listener.account.name,
            search=listener.search,
            challenges=listener.challenges,
            trouble=self._trouble or listener.trouble,
        )

    def follow(self) -> None:
        """Each turn."""
        if self._listener and self.is_playing and self._made_way_for != self._core.state.game:
            self._made_way_for = self._core.state.game
            self._listener.make_way()

    def obey(self, action: Callable[..., object], *arguments: object) -> None:
        """For the buttons, where a refusal can only be shown."""
        try:
            action(*arguments)
        except ChessitizeError as error:
            self._trouble = str(error)

    def listen(self, player: str | None) -> None:
        name, self._trouble = None if player is None else self._signed_in(player), ""
        if name != self.view().player or self._is_picking_up:
            self.close()
            self._keep(expected=None)
            self._listener = Listener(self._account(name), self) if name else None

    def find(self, search: Search | None) -> None:
        if search:
            search = replace(checked(search), player=self._signed_in(search.player))
            self._require_free()
            self.listen(search.player)
        self._trouble = ""
        if self._listener:
            self._listener.find(search) if search else self._listener.stop_finding()

    def answer(self, challenge: str, accept: bool) -> None:
        if not self._listener or challenge not in [each.id for each in self._listener.challenges]:
            raise ChessitizeError("that challenge no longer stands; ask for another")
        self._trouble = ""
        if accept:
            self._require_free()
        self._listener.accept(challenge) if accept else self._listener.decline(challenge)

    @property
    def is_playing(self) -> bool:
        return bool(self._core.state.in_play)

    def note(self, listener: Listener, expected: Expected | None) -> None:
        self._loop.post(lambda: self._note(listener, expected))

    def begin(self, listener: Listener, found: Found) -> None:
        self._loop.post(lambda: self._begin(listener, found))

    def _note(self, listener: Listener, expected: Expected | None) -> None:
        if listener is self._listener:
            self._keep(expected=expected)
            if self._is_picking_up and not expected:
                self.close()

    def _begin(self, listener: Listener, found: Found) -> None:
        last = self._core.state.record
        if last and last.start.terms and last.start.terms.lichess == found.terms.lichess:
            return
        if self.is_playing or listener is not self._listener:
            return listener.abort(found.terms.lichess)  # Or the opponent would be left waiting.
        new = NewGame(found.control, self._white_side(), terms=found.terms, tags=found.tags)
        self._core.start(replace(new, fen=found.fen, chess960=found.chess960), system.now_ms())
        rivals = dict.fromkeys(filter(None, (found.rival, *self._notes.rivals)))
        self._keep(expected=None, rivals=tuple(rivals)[:_MOST_RIVALS])

    def _keep(self, **changes: Any) -> None:
        before, self._notes = self._notes, replace(self._notes, **changes)
        if self._path and self._notes != before:
            self._housekeeping.put(self._write, self._path, self._notes, key=self._path)

    def _write(self, path: Path, notes: _Notes) -> None:
        self._writer.wait()  # A search is forgotten only once its game is on the disk.
        files.replace(path, json.dumps(asdict(notes)).encode())

    def _account(self, player: str) -> Account:
        url = self._core.config.lichess.url.rstrip("/")
        return Account(url, self._housekeeping.uploads.players, player, self.patience)

    def _signed_in(self, player: str) -> str:
        """With no name, the only one who is."""
        wanted = " ".join(player.split()).casefold()
        names = [name for name in self._players if wanted in ("", name.casefold())]
        if not self._players:
            raise ChessitizeError(
                "nobody is signed in to lichess; sign in on the page, or use `chessitize players`"
            )
        if len(names) != 1:
            raise UsageError(f"choose a player who is signed in: {', '.join(self._players)}")
        return names[0]

    def _require_free(self) -> None:
        if self.is_playing:
            raise ChessitizeError("a game is in progress on the clock; end it first")


def checked(search: Search) -> Search:
    """With the user's name as lichess wants it. Raises UsageError."""
    user = search.user.strip().rstrip("/").rpartition("/@/")[2].removeprefix("@")
    if not allowed(search.way, search.minutes, search.increment):
        raise UsageError(
            f"lichess does not allow a board {search.minutes}+{search.increment} there; "
            f"choose from {_LEAST[search.way]} up to 180+60"
        )
    if search.way == "challenge" and not (re.fullmatch(_USER, user) and user not in ("ai", "open")):
        raise UsageError(f"{user[:40]!r} is no lichess name; give the name of whom to challenge")
    if search.way == "computer" and search.level not in LEVELS:
        raise UsageError(f"lichess's computer has no level {search.level}; give 1 to 8")
    return replace(search, user=user, rated=search.rated and search.way != "computer")
