"""The players and their lichess accounts. No reply holds a token."""

from bottle import request

from chessitize.errors import ChessitizeError
from chessitize.web import helper
from chessitize.web.house import House
from chessitize.web.routing import Reply, Routes, field, optional, phone_key
from upload.links import token_link
from upload.players import LONGEST_TOKEN, Link, clean_name

route = Routes()


@route("GET", "/api/players")
def players(house: House) -> Reply:
    roster, server = house.queue.players.roster(), house.site.config.lichess.url
    return {
        "owner": _account(roster.owner) | {"source": roster.owner_source},
        "players": [
            _account(player.link) | {"name": player.name, "publish": player.publish}
            for _, player in sorted(roster.players.items())
        ],
        "token_forms": {"owner": token_link(server), "player": token_link(server, owner=False)},
    }


def _account(link: Link | None) -> Reply:
    return {"linked": bool(link), "account": link.account if link else ""}


@route("POST", "/api/players")
def add_player(house: House) -> None:
    house.queue.players.add(field("name", str), publish=optional("publish", bool))


@route("POST", "/api/players/remove")
def remove_player(house: House) -> None:
    house.queue.players.remove(field("name", str))


@route("POST", "/api/sign-in")
def begin_sign_in(house: House) -> Reply:
    back = f"http://{request.get_header('Host')}/settings"
    return {"url": house.sign_ins.begin(_whose(house), phone_key(), back)}


@route("POST", "/api/sign-in/finish")
def finish_sign_in(house: House) -> Reply:
    sign_in = house.sign_ins.take(field("state", str), phone_key())
    return {"account": helper.run("accounts.exchange", house.site, sign_in, field("code", str))}


@route("POST", "/api/sign-in/token")
def paste_token(house: House) -> Reply:
    link = Link(field("token", str, LONGEST_TOKEN).strip())
    return {"account": helper.run("accounts.store", house.site, _whose(house), link.token)}


@route("POST", "/api/sign-out")
def sign_out(house: House) -> None:
    if player := _whose(house):
        house.queue.players.unlink(player)
    else:
        house.queue.players.set_owner(None)


def _whose(house: House) -> str | None:
    """A player's name, or None for the owner."""
    name = optional("name", str)
    if name is None and (source := house.queue.players.roster().owner_source):
        raise ChessitizeError(f"The owner's token comes from {source}. Change it there.")
    return None if name is None else clean_name(name)
