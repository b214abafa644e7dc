"""How routes are declared, and how they read a request."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

from bottle import request

from chessitize.errors import UsageError

COOKIE = "chessitize"
MAX_JSON_BYTES = 200_000
MAX_TEXT = 500

_T = TypeVar("_T")
_Handler = TypeVar("_Handler", bound=Callable[..., Any])

Reply = dict[str, Any]


class Access(Enum):
    ANYONE = auto()
    SPECTATORS = auto()
    PAIRED = auto()


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    handler: Callable[..., Any]
    """Takes the Context and the path's wildcards."""
    access: Access


class Routes(list[Route]):
    def __call__(
        self, method: str, path: str, access: Access = Access.PAIRED
    ) -> Callable[[_Handler], _Handler]:
        def add(handler: _Handler) -> _Handler:
            self.append(Route(method, path, handler, access))
            return handler

        return add


def phone_key() -> str:
    return request.get_cookie(COOKIE) or ""


def optional(name: str, kind: type[_T], longest: int = MAX_TEXT) -> _T | None:
    """A field of the request's JSON object."""
    value = _body().get(name)
    if value is not None and type(value) is not kind:
        raise UsageError(f"Give {name} as {kind.__name__}.")
    if isinstance(value, str):
        if len(value) > longest:
            raise UsageError(f"The {name} can have at most {longest} characters.")
        return value.encode(errors="replace").decode()  # type: ignore[return-value]
    return value


def field(name: str, kind: type[_T], longest: int = MAX_TEXT) -> _T:
    value = optional(name, kind, longest)
    if value is None:
        raise UsageError(f"Give {name} as {kind.__name__}.")
    return value


def _body() -> dict[str, Any]:
    if "chessitize.body" not in request.environ:
        try:
            small = request.content_length <= MAX_JSON_BYTES
            body = json.load(request.body) if small else None
        except (ValueError, RecursionError):
            body = None
        if not isinstance(body, dict):
            raise UsageError(f"Send a JSON object of at most {MAX_JSON_BYTES} bytes.")
        request.environ["chessitize.body"] = body
    return request.environ["chessitize.body"]
