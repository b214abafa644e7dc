"""The one table of what the daemon can be told, by its buttons, a command or the page."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from chessitize import codec
from chessitize.daemon import lobby_requests, reports, requests, round_requests
from chessitize.daemon.new_game import NewGame
from chessitize.daemon.parts import Parts
from chessitize.errors import UsageError
from chessitize.journal.events import Cause, Skip
from clock import orders
from clock.keys import Key

COMMANDS: dict[type | str, Callable[..., Any]] = {
    # The menu's orders are carried out on the loop, with the time of their press.
    orders.Start: lambda d, order, at: d.core.start(NewGame(**vars(order)), at),
    orders.DrawArray: lambda d, *_: d.core.planner.plan_chess960(),
    orders.Scan: lambda d, order, _: d.core.planner.plan_start(scan=order.scan),
    orders.Press: lambda d, order, at: d.core.press(order.side, at),
    orders.Pause: lambda d, _, at: d.core.pause(at),
    orders.Resume: lambda d, _, at: d.core.resume(at),
    orders.Correct: lambda d, order, at: d.core.adjust(replace(order, at=at)),
    orders.Penalty: lambda d, order, at: d.core.adjust(replace(order, at=at)),
    orders.End: lambda d, order, at: d.core.end(order.result, Cause(order.reason), at),
    orders.PlayOn: lambda d, *_: d.core.play_on(),
    orders.Answer: lambda d, order, at: d.core.answer(order.label, at),
    orders.LastResult: lambda d, order, _: d.core.give_last_result(order.result),
    orders.Rematch: lambda d, *_: d.core.name_rematch(),
    orders.SkipUpload: lambda d, order, _: d.core.change(d.core.state.game, Skip(order.skip)),
    orders.Ask: lambda d, order, at: d.core.guide.ask(order.wish, at),
    orders.SayMove: lambda d, order, at: d.core.guide.say_move(order.move, at),
    orders.Dismiss: lambda d, *_: d.core.dismiss(),
    orders.Remember: lambda d, order, _: d.housekeeping.remember(order.choices),
    orders.SetEvent: lambda d, order, at: round_requests.take_settings(
        d, {"event": {order.key: order.number}}, at
    ),
    orders.Seat: lambda d, _, at: d.seating.seat(d.panel, at),
    orders.NameGame: lambda d, *_: d.seating.name_game(d.panel),
    orders.Forfeit: lambda d, order, at: requests.forfeit(d, order.result, at),
    orders.Listen: lambda d, order, _: d.lobby.obey(d.lobby.listen, order.player),
    orders.Find: lambda d, order, _: d.lobby.obey(d.lobby.find, order.search),
    orders.AnswerChallenge: lambda d, order, _: d.lobby.obey(
        d.lobby.answer, order.id, order.accept
    ),
    orders.Open: lambda d, order, _: d.page.choose(order.name, order.answer),
    orders.ShutDown: lambda d, _, at: requests.shut_down(d, at),
    # The socket's requests run on their caller's thread, and return once they are on the disk.
    "new": requests.new,
    "press": requests.press,
    "button": requests.button,
    "lobby": lobby_requests.lobby,
    "listen": lobby_requests.listen,
    "find": lobby_requests.find,
    "stop_finding": lobby_requests.stop_finding,
    "answer_challenge": lobby_requests.answer_challenge,
    "pause": requests.pause,
    "resume": lambda d: d.do(d.core.resume),
    "end": requests.end,
    "ask": requests.ask,
    "say_move": requests.say_move,
    "rewind": requests.rewind,
    "change": requests.change,
    "forget": requests.forget,
    "date": requests.date,
    "choose": requests.choose,
    "configure": round_requests.configure,
    "pairings": round_requests.give_pairings,
    "seat": round_requests.seat,
    "name_game": round_requests.name_game,
    "forfeit": round_requests.forfeit_as_shown,
    "round": round_requests.round_report,
    "live_game": round_requests.live_game,
    "draw_array": requests.draw_array,
    "scan": requests.scan,
    "corners": requests.place_corners,
    "pose": requests.pose,
    "pair": requests.pair,
    "networks": lambda d: requests.wifi(d).survey() | {"cut_off": d.page.is_cut_off},
    "place": requests.place,
    "country": requests.set_country,
    "zone": requests.set_zone,
    "add_network": requests.add_network,
    "forget_network": requests.forget_network,
    "status": reports.status,
    "live": reports.live,
    "about": reports.about,
    "reading": reports.reading,
    "displays": reports.displays,
    "frame": reports.frame,
    "choices": reports.choices,
}


def obey(daemon: Parts, key: Key, at: int) -> None:
    for order in daemon.panel.press(key, at):
        COMMANDS[type(order)](daemon, order, at)


def answer(daemon: Parts, request: dict[str, Any]) -> dict[str, Any]:
    """Carry out {"command": name, argument: value, ...}."""
    given = dict(request)
    name = str(given.pop("command", None))
    if not (command := COMMANDS.get(name)):
        raise UsageError(f"the commands are {', '.join(k for k in COMMANDS if isinstance(k, str))}")
    try:
        inspect.signature(command).bind(daemon, **given)
        arguments = {k: codec.from_data(command.__annotations__[k], v) for k, v in given.items()}
    except (TypeError, ValueError) as error:
        raise UsageError(f"{name}: {error}") from None
    return command(daemon, **arguments) or {}
