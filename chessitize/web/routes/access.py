"""Pairing, spectators and networks."""

from bottle import response

from chessitize.web.house import House
from chessitize.web.routing import COOKIE, Access, Reply, Routes, field, phone_key

_COOKIE_SECONDS = 400 * 24 * 3600

route = Routes()


def is_paired(house: House) -> bool:
    return not house.site.on_network or house.phones.knows(phone_key())


@route("GET", "/api/hello", Access.ANYONE)
def hello(house: House) -> Reply:
    site, paired = house.site, is_paired(house)
    about = house.ask("about") if site.has_clock and paired else {}
    watching = site.has_clock and (paired or house.phones.spectators)
    return about | {"paired": paired, "clock": watching, "network": site.on_network}


@route("POST", "/api/pair", Access.ANYONE)
def pair(house: House) -> None:
    house.ask("pair", code=field("code", str, 20))
    options = {"max_age": _COOKIE_SECONDS, "httponly": True, "samesite": "lax", "path": "/"}
    response.set_cookie(COOKIE, house.phones.pair(), **options)


@route("POST", "/api/date")
def date(house: House) -> None:
    house.command("date", unix_time=str(field("seconds", int)))


@route("GET", "/api/access")
def access(house: House) -> Reply:
    return {"spectators": house.phones.spectators, "phones": len(house.phones)}


@route("POST", "/api/access/spectators")
def allow_spectators(house: House) -> None:
    house.phones.allow_spectators(field("allowed", bool))


@route("POST", "/api/access/unpair-others")
def unpair_others(house: House) -> None:
    house.phones.keep_only(phone_key())


@route("GET", "/api/networks")
def networks(house: House) -> Reply:
    return house.ask("networks")


@route("POST", "/api/networks")
def add_network(house: House) -> None:
    house.ask("add_network", ssid=field("ssid", str, 32), password=field("password", str, 64))


@route("POST", "/api/networks/forget")
def forget_network(house: House) -> None:
    house.ask("forget_network", name=field("name", str))
