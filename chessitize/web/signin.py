"""Signing in with lichess: the browser's half of OAuth with PKCE. `helper.py` has the other."""

import base64
import hashlib
import secrets
import time
from dataclasses import dataclass
from urllib.parse import urlencode

from chessitize.errors import ChessitizeError
from upload.links import scopes_to_ask

CLIENT_ID = "chessitize"
LIFE_SECONDS = 15 * 60
_MOST_OPEN = 50


@dataclass(frozen=True)
class SignIn:
    player: str | None
    """None for the clock's owner."""
    phone: str
    redirect: str
    verifier: str
    began: float


class SignIns:
    def __init__(self, server: str) -> None:
        self._server = server.rstrip("/")
        self._open: dict[str, SignIn] = {}

    def begin(self, player: str | None, phone: str, redirect: str) -> str:
        """The address at which lichess asks for consent."""
        state, verifier = secrets.token_urlsafe(24), secrets.token_urlsafe(48)
        sign_in = SignIn(player, phone, redirect, verifier, time.monotonic())
        self._open = dict([*self._open.items(), (state, sign_in)][-_MOST_OPEN:])
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        fields = {
            "response_type": "code",
            "client_id": CLIENT_ID,
            "redirect_uri": redirect,
            "code_challenge_method": "S256",
            "code_challenge": challenge.decode().rstrip("="),
            "state": state,
            "scope": " ".join(scopes_to_ask(owner=not player)),
        }
        return f"{self._server}/oauth?{urlencode(fields)}"

    def take(self, state: str, phone: str) -> SignIn:
        """Once only, and only by the phone that began it."""
        sign_in = self._open.pop(state, None)
        if sign_in and sign_in.phone == phone and time.monotonic() - sign_in.began < LIFE_SECONDS:
            return sign_in
        raise ChessitizeError("That sign-in has expired, or began elsewhere. Sign in again.")
