"""How games come about: seeks, challenges and lichess's computer."""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import chess

from chessitize.mock.lichess.accounts import Accounts
from chessitize.mock.lichess.live_game import LiveGame, Setup, describe_user
from chessitize.mock.lichess.messages import (
    Refusal,
    Reply,
    Request,
    as_json,
    as_stream,
    choice_field,
    number_field,
)
from chessitize.mock.lichess.play import OK, SCOPE, Play
from chessitize.mock.lichess.streams import Stream

CHALLENGE_SECONDS = 20
_REASONS = "generic later tooFast tooSlow timeControl rated casual standard variant noBot onlyBot"


@dataclass
class Proposal:
    """A challenge, or with nobody to go `to`, a seek."""

    user: str
    to: str
    setup: Setup
    color: str
    """The proposer's."""
    at: float
    stream: Stream | None = None
    """It lasts for as long as this is open."""
    status: str = "created"
    reason: str = ""

    def __post_init__(self) -> None:
        self.kept_until = self.at + CHALLENGE_SECONDS

    def describe(self) -> dict[str, Any]:
        setup = self.setup
        clock = {"type": "clock", "limit": setup.seconds, "increment": setup.increment}
        return {
            **setup.describe(),
            "status": self.status,
            "challenger": describe_user(self.user),
            "destUser": describe_user(self.to),
            "timeControl": {"type": "unlimited"} if setup.seconds is None else clock,
            "color": self.color,
            **({"initialFen": setup.fen} if setup.variant == "fromPosition" else {}),
            **({"declineReasonKey": self.reason.lower()} if self.reason else {}),
        }

    def event(self, kind: str) -> dict[str, Any]:
        compat = {"bot": False, "board": self.setup.suits_a_board}
        return {"type": kind, "challenge": self.describe(), "compat": compat}


class Pairing:
    def __init__(self, accounts: Accounts, play: Play, now: Callable[[], float]) -> None:
        self.proposals: dict[str, Proposal] = {}
        self.unknown_users = {"nobody"}
        self._accounts, self._play, self._now = accounts, play, now
        self._random = random.Random(0)

    @property
    def waiting(self) -> list[Proposal]:
        return [each for each in self.proposals.values() if each.status == "created"]

    def tick(self) -> None:
        for each in self.waiting:
            if each.stream and each.stream.is_open:
                each.kept_until = self._now() + CHALLENGE_SECONDS
            elif not each.to:
                each.status = "canceled"
            elif each.setup.seconds is not None and self._now() > each.kept_until:
                self.close(each, "canceled")

    def propose(self, user: str, to: str, setup: Setup, color: str = "random") -> Proposal:
        proposal = self.proposals[setup.id] = Proposal(user, to, setup, color, self._now())
        for each in (user, to) if to else ():
            self._play.tell(each, proposal.event("challenge"))
        return proposal

    def pair(self, proposal: Proposal, other: str) -> LiveGame:
        color = proposal.color
        is_white = self._random.random() < 0.5 if color == "random" else color == "white"
        white, black = (proposal.user, other) if is_white else (other, proposal.user)
        game = self._play.start(white, black, proposal.setup)
        self.close(proposal, "accepted")
        return game

    def close(self, proposal: Proposal, status: str, reason: str = "") -> None:
        proposal.status, proposal.reason = status, reason
        if proposal.stream:
            if proposal.to:
                proposal.stream.send({"done": status})
            proposal.stream.end()
        for user in (proposal.user, proposal.to) if status != "accepted" else ():
            self._play.tell(user, proposal.event(f"challenge{status.capitalize()}"))

    def events(self, request: Request) -> Reply:
        stream, user = self._play.listen(request), self._accounts.user(request)
        for each in self.waiting:
            if each.to and user in (each.user, each.to):
                stream.send(each.event("challenge"))
        return as_stream(stream)

    def seek(self, request: Request) -> Reply:
        user = self._accounts.user(request, SCOPE)
        minutes, increment = (number_field(request, name, 0, 180) for name in ("time", "increment"))
        setup = self._setup(request, Setup(minutes * 60, increment, source="lobby"))
        if not setup.suits_a_board:
            raise Refusal(400, "Invalid time control")
        proposal = self.propose(user, "", setup, _color(request))
        proposal.stream = Stream()
        return as_stream(proposal.stream)

    def challenge(self, request: Request, name: str) -> Reply:
        user = self._accounts.user(request, SCOPE)
        if name.lower() in self.unknown_users:
            raise Refusal(400, f"No such user: {name}")
        if name.lower() == user:
            raise Refusal(400, "You cannot challenge yourself")
        setup = self._setup(request, _clock(request))
        proposal = self.propose(user, name.lower(), setup, _color(request))
        if not _flag(request, "keepAliveStream"):
            return as_json(proposal.describe())
        proposal.stream = Stream(proposal.describe())
        return as_stream(proposal.stream)

    def challenge_computer(self, request: Request) -> Reply:
        user = self._accounts.user(request, SCOPE)
        setup = replace(_clock(request), source="ai", level=number_field(request, "level", 1, 8))
        proposal = Proposal(user, "", self._setup(request, setup), _color(request), self._now())
        game = self.pair(proposal, "")
        return as_json(game.setup.describe() | {"fen": game.board.fen()}, 201)

    def answer(self, request: Request, challenge_id: str, action: str) -> Reply:
        user, found = self._accounts.user(request, SCOPE), self.proposals.get(challenge_id)
        if not found or user != (found.user if action == "cancel" else found.to):
            raise Refusal(404, "Not found")
        match action, found.status:
            case "accept", "created":
                self.pair(found, user)
            case "decline", "created":
                self.close(found, "declined", choice_field(request, "reason", _REASONS, "generic"))
            case "cancel", "created":
                self.close(found, "canceled")
            case "cancel", "accepted":
                self._play.games[challenge_id].abort(chess.WHITE)
            case _:
                raise Refusal(404, "Not found")
        return OK

    def _setup(self, request: Request, setup: Setup) -> Setup:
        variant = choice_field(request, "variant", "standard chess960 fromPosition", "standard")
        setup = replace(setup, rated=_flag(request, "rated"), variant=variant)
        if variant == "chess960":
            array = chess.Board.from_chess960_pos(self._random.randrange(960))
            return replace(setup, fen=array.fen())
        if not (fen := request.fields.get("fen")):
            return setup
        if setup.rated:
            raise Refusal(400, "A game from a position cannot be rated")
        try:
            return replace(setup, variant="fromPosition", fen=chess.Board(fen).fen())
        except ValueError:
            raise Refusal(400, "Invalid FEN") from None


def _clock(request: Request) -> Setup:
    """A challenge may be bullet: it is its game that a board then cannot play."""
    if "clock.limit" not in request.fields:
        return Setup(None)
    seconds = number_field(request, "clock.limit", 0, 10800)
    if seconds % 60 and seconds not in (15, 30, 45, 90):
        raise Refusal(400, "Invalid clock.limit")
    return Setup(seconds, number_field(request, "clock.increment", 0, 60))


def _color(request: Request) -> str:
    return choice_field(request, "color", "white black random", "random")


def _flag(request: Request, name: str) -> bool:
    return request.fields.get(name, "").lower() == "true"
