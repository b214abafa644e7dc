"""Tokens, their scopes, and sign-in by OAuth with PKCE."""

import base64
import hashlib
import html
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode, urlsplit

from chessitize.mock.lichess.limits import DAY, MINUTE
from chessitize.mock.lichess.messages import Refusal, Reply, Request, as_json, as_page, new_id

_CODE_LIFE = 15 * MINUTE
_ASKED = "response_type client_id redirect_uri code_challenge_method code_challenge scope state"


@dataclass(frozen=True)
class Grant:
    user: str
    scopes: tuple[str, ...]


@dataclass(frozen=True)
class _Code:
    grant: Grant
    asked: dict[str, str]
    expires: float


class Accounts:
    def __init__(self, now: Callable[[], float]) -> None:
        self.tokens: dict[str, Grant] = {}
        self._codes: dict[str, _Code] = {}
        self._now = now

    def issue(self, grant: Grant, prefix: str = "lip_") -> str:
        token = prefix + new_id(20)
        self.tokens[token] = grant
        return token

    def user(self, request: Request, scope: str | None = None) -> str:
        grant = self.tokens.get(request.token or "")
        if grant is None:
            raise Refusal(401, "No such token" if request.token else "Login required")
        if scope and scope not in grant.scopes:
            raise Refusal(403, f"Missing scope: {scope}")
        return grant.user

    def user_if_any(self, request: Request, scope: str | None = None) -> str | None:
        return None if request.token is None else self.user(request, scope)

    def test_tokens(self, request: Request) -> Reply:
        def describe(grant: Grant | None) -> object:
            return grant and {
                "userId": grant.user,
                "scopes": ",".join(grant.scopes),
                "expires": None,
            }

        return as_json({each: describe(self.tokens.get(each)) for each in request.body.split(",")})

    def profile(self, request: Request) -> Reply:
        user = self.user(request)
        return as_json({"id": user, "username": user})

    def revoke(self, request: Request) -> Reply:
        self.user(request)
        del self.tokens[request.token or ""]
        return Reply()

    def consent_page(self, request: Request) -> Reply:
        """There are no passwords here: whoever consents types the account's name."""
        asked = _authorisation_request(request)
        hidden = "".join(
            f'<input type="hidden" name="{name}" value="{html.escape(value)}">'
            for name, value in asked.items()
        )
        return as_page(
            f"Authorize {asked['client_id']} on the lichess stand-in",
            f'<form method="post" action="/oauth">{hidden}'
            '<label>Account <input name="user" value="player" required></label> '
            '<button name="answer" value="authorize">Authorize</button> '
            '<button name="answer" value="cancel">Cancel</button></form>',
        )

    def consent(self, request: Request) -> Reply:
        asked = _authorisation_request(request)
        if request.fields.get("answer") == "authorize":
            user = request.fields.get("user", "player").lower()
            code = "liu_" + new_id(32)
            grant = Grant(user, tuple(asked.get("scope", "").split()))
            self._codes[code] = _Code(grant, asked, self._now() + _CODE_LIFE)
            answer = {"code": code}
        else:
            answer = {"error": "access_denied", "error_description": "user cancelled authorization"}
        if "state" in asked:
            answer["state"] = asked["state"]
        back = urlsplit(asked["redirect_uri"])
        query = "&".join(filter(None, [back.query, urlencode(answer)]))
        return Reply(303, "", {"Location": back._replace(query=query).geturl()})

    def exchange(self, request: Request) -> Reply:
        fields = request.fields
        if fields.get("grant_type") != "authorization_code":
            return _oauth_error("unsupported_grant_type", "grant_type must be authorization_code")
        verifier = fields.get("code_verifier", "")
        if len(verifier) < 43:
            return _oauth_error("invalid_request", "code_verifier too short")
        code = self._codes.pop(fields.get("code", ""), None)
        if code is None or code.expires < self._now():
            return _oauth_error("invalid_grant", "authorization code invalid or expired")
        for name in ("redirect_uri", "client_id"):
            if fields.get(name) != code.asked[name]:
                return _oauth_error("invalid_grant", f"code was issued for a different {name}")
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
        if challenge.decode().rstrip("=") != code.asked["code_challenge"]:
            return _oauth_error("invalid_grant", "hash of code_verifier does not match")
        token = self.issue(code.grant, "lio_")
        return as_json({"token_type": "Bearer", "access_token": token, "expires_in": 365 * DAY})


def _authorisation_request(request: Request) -> dict[str, str]:
    asked = {name: request.fields[name] for name in _ASKED.split() if name in request.fields}
    if asked.get("response_type") != "code":
        raise Refusal(400, "response_type must be code")
    if asked.get("code_challenge_method") != "S256":
        raise Refusal(400, "code_challenge_method must be S256")
    for name in ("client_id", "code_challenge", "redirect_uri"):
        if not asked.get(name):
            raise Refusal(400, f"{name} required")
    if not asked["redirect_uri"].startswith(("http://", "https://")):
        raise Refusal(400, "redirect_uri invalid")
    return asked


def _oauth_error(error: str, description: str) -> Reply:
    return as_json({"error": error, "error_description": description}, 400)
