"""The players, their lichess accounts, and faults that stop publishing. No reply holds a token."""

from bottle import request

from chessitize.errors import ChessitizeError
from chessitize.places import config_path
from chessitize.web import helper
from chessitize.web.context import Context
from chessitize.web.routing import Reply, Routes, about, field, optional, phone_key
from chessitize.web.wording import KEEPER
from upload.links import token_link
from upload.players import LONGEST_TOKEN, Link, clean_name
from upload.verdicts import Verdict, Verdicts

route = Routes()


@route("GET", "/api/settings")
def settings(context: Context) -> Reply:
    if context.site.has_clock:
        return dict(context.ask("about")["settings"])
    from chessitize.daemon.settings_watch import SettingsWatch  # A clock's page does without.

    watch = SettingsWatch(context.site.config, config_path())
    watch.look()
    return watch.news.report()


@route("GET", "/api/players")
def players(context: Context) -> Reply:
    roster, config = context.queue.players.roster(), context.queue.settings
    verdicts, server = Verdicts(context.queue.outbox.folder).of(roster.links()), config.lichess.url
    return {
        "owner": _account(roster.owner, verdicts.get("")) | {"fixed": bool(roster.owner_source)},
        "players": [
            _account(player.link, verdicts.get(player.name))
            | {"name": player.name, "publish": player.publish}
            for _, player in sorted(roster.players.items())
        ],
        "destinations": {
            "imports": config.lichess.import_games,
            "study": config.study.enabled,
            "broadcast": config.broadcast.enabled,
        },
        "token_forms": {"owner": token_link(server), "player": token_link(server, owner=False)},
    }


def _account(link: Link | None, verdict: Verdict | None) -> Reply:
    return {
        "linked": bool(link),
        "account": (link and link.account) or (verdict.account if verdict else ""),
        "checked": bool(verdict or (link and link.account)),
        "refusal": verdict.fault if verdict else "",
    }


@route("POST", "/api/players")
def add_player(context: Context) -> None:
    with about("name"):
        context.queue.players.add(field("name", str), publish=optional("publish", bool))


@route("POST", "/api/players/check")
def check_tokens(context: Context) -> Reply:
    _require_server(context)
    return {"checks": helper.run("accounts.check", context.site)}


@route("POST", "/api/players/remove")
def remove_player(context: Context) -> None:
    context.queue.players.remove(field("name", str))


@route("POST", "/api/sign-in")
def begin_sign_in(context: Context) -> Reply:
    _require_server(context)
    back = f"http://{request.get_header('Host')}/settings"
    return {"url": context.sign_ins.begin(_whose(context), phone_key(), back)}


@route("POST", "/api/sign-in/finish")
def finish_sign_in(context: Context) -> Reply:
    sign_in = context.sign_ins.take(field("state", str), phone_key())
    return {"account": helper.run("accounts.exchange", context.site, sign_in, field("code", str))}


@route("POST", "/api/sign-in/token")
def paste_token(context: Context) -> Reply:
    _require_server(context)
    with about("token"):
        link = Link(field("token", str, LONGEST_TOKEN).strip().strip("\"'"))
        return {"account": helper.run("accounts.store", context.site, _whose(context), link.token)}


@route("POST", "/api/sign-out")
def sign_out(context: Context) -> None:
    if player := _whose(context):
        context.queue.players.unlink(player)
    else:
        context.queue.players.set_owner(None)


def _require_server(context: Context) -> None:
    """A token meant for one server must not be shown to the default one."""
    if ("lichess", "url") in context.site.config.doubts:
        raise ChessitizeError(
            f"Mend the settings first: they may have named another server. {KEEPER} can do that."
        )


def _whose(context: Context) -> str | None:
    """A player's name, or None for the owner."""
    name = optional("name", str)
    if name is None and context.queue.players.roster().owner_source:
        raise ChessitizeError(f"{KEEPER} has set the owner's token, and can change it.")
    return None if name is None else clean_name(name)
