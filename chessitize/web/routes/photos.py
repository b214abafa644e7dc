"""From photos: announce the files, send them in pieces, sort, read, correct and download."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from bottle import request

from chessitize import arguments, codec
from chessitize.analysis.giving_way import Play, play_on_clock
from chessitize.corners import checked_corners
from chessitize.errors import ChessitizeError, UsageError
from chessitize.web import batches, routing, scoresheet
from chessitize.web.batch import Batch
from chessitize.web.batch_games import BatchGame, address, game_of, games_of
from chessitize.web.batch_record import About, Fix, Job, Plan, Shares, Sighting
from chessitize.web.context import Context
from chessitize.web.routes.games import details_given, download, jpeg
from chessitize.web.routing import Reply, Routes, field, optional
from vision.video.suffixes import VIDEO_SUFFIXES

_LONGEST_NAME = 255
_DOWNLOAD_WAIT_SECONDS = 100
_UPLOAD = "/api/photos/<batch_id>"
_GAME = f"{_UPLOAD}/games/<number:int>"
"""The routes of a game without this part are for the first."""

route = Routes()


@route("GET", "/api/photos")
def uploads(context: Context) -> Reply:
    return {
        "uploads": [_summary(context, batch)[0] for batch in context.batches.newest_first()],
        "pictures": batches.PICTURE_SUFFIXES,
        "videos": sorted(VIDEO_SUFFIXES),
        "most_files": batches.MAX_FILES,
        "picture_mb": batches.MAX_PICTURE_BYTES // batches.MB,
        "total_mb": batches.MAX_BATCH_BYTES // batches.MB,
    }


def _summary(context: Context, batch: Batch) -> tuple[Reply, About | None]:
    reply: Reply = {"id": batch.id, "added": int(batch.id.partition("-")[0])}
    try:
        about = _taken_up(context, batch)
    except ChessitizeError as error:
        return reply | {"name": f"Upload {batch.id}", "games": [], "error": str(error)}, None
    first = about.plan.order[0] if about.plan and about.plan.order else 0
    unsaved, (ahead, progress) = context.batches.queue.unsaved, context.batches.queue.place(batch)
    is_arriving = not (about.plan or about.due or about.error)
    return reply | {
        "name": about.folder or about.files[first].name,
        "files": len(about.files),
        "video": about.video,
        "bytes": sum(file.size for file in about.files),
        "arrived": sum(batch.arrived(about)) if is_arriving else None,
        "thumbnail": _thumbnail(batch, first),
        "games": [game.summary() for game in games_of(about)],
        "job": about.due.kind if about.due and batch.id not in unsaved else None,
        "ahead": ahead,
        "progress": round(progress, 2),
        "error": about.error or unsaved.get(batch.id),
    }, about


def _taken_up(context: Context, batch: Batch) -> About:
    """With its work under way, if a sender that left or a page that was restarted broke it off."""
    about = batch.load()
    if not (about.plan or about.due or about.error) and batch.is_whole(about):
        with _changing(context, batch) as about:
            if not (about.plan or about.due):
                about.ask(Job("sort"))
    elif about.due:
        context.batches.queue.add(batch, is_new=False)
    return about


@contextmanager
def _changing(context: Context, batch: Batch) -> Iterator[About]:
    """Stores what the block changes, and then queues any job that it asked for."""
    with batch.editing() as about:
        asked = about.asked
        yield about
    if about.asked != asked:
        context.batches.queue.add(batch)


def _thumbnail(batch: Batch, file: int) -> str | None:
    return address(batch, f"small-{file}.jpg") or address(batch, f"{file}.jpg")


@route("POST", "/api/photos")
def announce(context: Context) -> Reply:
    """The reply has, for each file, its number in the upload and how much of it is there."""
    names, sizes = field("names", list), field("sizes", list)
    are_names = all(isinstance(name, str) and len(name) <= _LONGEST_NAME for name in names)
    if not (are_names and len(names) == len(sizes) and all(type(s) is int for s in sizes)):
        raise UsageError("Give each file's name and size.")
    names = [name.encode(errors="replace").decode() for name in names]
    files = list(zip(names, sizes, strict=True))
    batch = context.batches.announce(files, optional("folder", str) or "")
    about = batch.load()
    places = [sorted(range(len(files)), key=each.__getitem__) for each in (files, _files(about))]
    numbers = [number for _, number in sorted(zip(*places, strict=True))]
    arrived = batch.arrived(about)
    return {
        "id": batch.id,
        "piece": batches.PIECE_BYTES,
        "files": [{"number": number, "arrived": arrived[number]} for number in numbers],
    }


def _files(about: About) -> list[tuple[str, int]]:
    return [(file.name, file.size) for file in about.files]


@route("PUT", f"{_UPLOAD}/files/<number:int>/<offset:int>")
def receive(context: Context, batch_id: str, number: int, offset: int) -> None:
    context.batches.find(batch_id).receive(number, offset, request.body.read(batches.PIECE_BYTES))


@route("POST", f"{_UPLOAD}/sort")
def sort(context: Context, batch_id: str) -> None:
    batch = context.batches.find(batch_id)
    with _changing(context, batch) as about:
        batch.check_whole(about)
        if not about.due and not (about.plan and _thumbnail(batch, 0)):
            about.ask(Job("sort"))


@route("POST", f"{_UPLOAD}/plan")
def keep_plan(context: Context, batch_id: str) -> None:
    """Keeps it as it stands, even if it could not be read yet, and has its board sought."""
    with _changing(context, context.batches.find(batch_id)) as about:
        plan = _plan_given(about)
        if about.failed and plan != about.plan:
            about.failed = about.error = None
        about.plan = plan
        if plan.order and not (about.board or about.due or about.error):
            about.ask(Job("find", plan))


@route("POST", f"{_UPLOAD}/read")
def read(context: Context, batch_id: str) -> None:
    batch = context.batches.find(batch_id)
    with _changing(context, batch) as about:
        batch.check_whole(about)
        about.plan = _plan_given(about)
        _check(about.plan)
        about.ask(Job("read", about.plan))


def _plan_given(about: About) -> Plan:
    order = field("order", list)
    if not all(type(n) is int and 0 <= n < len(about.files) for n in order):
        raise UsageError("Keep at least one of the pictures, and no others.")
    if len(set(order)) < len(order):
        raise UsageError("Give each picture once.")
    return Plan(order, (optional("fen", str) or "").strip(), _corners_given())


def _corners_given() -> Shares | None:
    if (given := optional("corners", list)) is None:
        return None
    try:
        corners = codec.from_data(Shares, given)
    except ValueError:
        corners = []
    if len(corners) != 4 or not all(-1 <= share <= 2 for corner in corners for share in corner):
        raise UsageError("Give four corners, each as shares of the picture's width and height.")
    return corners


def _check(plan: Plan) -> None:
    if not plan.order:
        raise UsageError("Keep at least one of the pictures.")
    with routing.about("fen"):
        arguments.stated_start(plan.fen)
    with routing.about("corners"):
        try:
            if plan.corners:
                checked_corners([(1000 * x, 1000 * y) for x, y in plan.corners])
        except UsageError:
            raise UsageError(
                "These corners do not go round a board. Drag each to its own corner of the"
                " playing area, so that no sides cross."
            ) from None


@route("GET", f"{_UPLOAD}/plan")
def plan(context: Context, batch_id: str) -> Reply:
    """All but the games' moves."""
    batch = context.batches.find(batch_id)
    reply, about = _summary(context, batch)
    if not about:
        return reply
    games, job = games_of(about), about.due or about.failed
    last = about.reading.plan if about.reading else None
    return reply | {
        "anew": bool(job and job.kind == "read" and job.plan != last),
        "names": [file.name for file in about.files],
        "thumbnails": [_thumbnail(batch, n) for n in range(len(about.files))],
        "stills": [address(batch, name) for name in about.stills],
        "plan": codec.to_data(about.plan),
        "found": _sighting(batch, about.board),
        "read_with": codec.to_data(last),
        "boards": [_sighting(batch, game.read.board) for game in games],
        "fixes": [len(game.said.fixes) for game in games],
        "behind": any(game.is_behind for game in games),
    }


def _sighting(batch: Batch, board: Sighting | None) -> Reply | None:
    return codec.to_data(board) | {"picture": address(batch, board.picture)} if board else None


@route("GET", _UPLOAD)
@route("GET", _GAME)
def game(context: Context, batch_id: str, number: int = 1) -> Reply:
    batch = context.batches.find(batch_id)
    reply, about = _summary(context, batch)
    reply["working"] = reply.get("job") in ("sort", "read")
    if not (about and about.reading):
        return reply
    if about.failed and about.failed != Job("read", about.reading.plan):
        reply["error"] = None  # It is of another plan, and is shown with that.
    shown = game_of(about, number)
    sheet, server = shown.sheet(batch), context.site.config.lichess.url
    is_settled = not (about.is_being_read or shown.is_behind)
    is_linked = is_settled and play_on_clock(context.site.state) is not Play.ONLINE
    links = scoresheet.analysis_links(shown.pgn(), sheet, server) if is_linked else {}
    return reply | shown.summary() | sheet | {
        "state": "finished",
        "revision": _revision(shown, sheet),
        "problem": shown.read.problem if is_settled else None,
        "notes": [*shown.read.notes, *about.reading.notes] if is_settled else [],
        "links": links if is_settled else None,
    }  # fmt: skip


def _revision(shown: BatchGame, sheet: Reply) -> int:
    """It differs if the moves do, or have been corrected."""
    return zlib.crc32(repr([shown.said.fixes, *(ply["fen"] for ply in sheet["plies"])]).encode())


@route("GET", f"{_UPLOAD}/previews/<name:re:[0-9a-z-]+\\.jpg>")
def preview(context: Context, batch_id: str, name: str) -> Any:
    return jpeg(context.batches.find(batch_id).previews, name)


@route("GET", f"{_UPLOAD}/pgn")
@route("GET", f"{_GAME}/pgn")
def pgn(context: Context, batch_id: str, number: int | None = None) -> str:
    """One game, or all. It waits for a reading that is due, and never gives the one before."""
    batch = context.batches.find(batch_id)
    if (about := _taken_up(context, batch)).is_being_read:
        context.batches.queue.wait_for(batch, _DOWNLOAD_WAIT_SECONDS)
        about = batch.load()
    if about.is_being_read:
        raise ChessitizeError("The game is being read again. Download it when that has finished.")
    games = games_of(about) if number is None else [game_of(about, number)]
    if any(game.is_behind for game in games):
        raise ChessitizeError("A correction has not been read in yet. Choose Try again first.")
    name = batch_id if number is None else f"{batch_id}-{number}"
    return download("\n".join(game.pgn() for game in games), name)


@route("POST", f"{_UPLOAD}/move")
@route("POST", f"{_GAME}/move")
def correct_move(context: Context, batch_id: str, number: int = 1) -> None:
    batch, ply, move = context.batches.find(batch_id), field("ply", int), field("move", str)
    with _changing(context, batch) as about:
        shown, seen = game_of(about, number), optional("revision", int)
        sheet = shown.sheet(batch)
        is_outdated = seen not in (None, _revision(shown, sheet))
        if is_outdated and [(ply, move)] == [(f.ply, f.move) for f in shown.said.fixes[-1:]]:
            return  # It is sent again because the answer was lost.
        _at_rest(batch, about, number)
        if is_outdated:
            raise ChessitizeError("This game has changed meanwhile. Look at it again.")
        scoresheet.check_fix(sheet, ply, move)
        shown.said.fixes.append(Fix(ply, move, sheet["plies"][ply]["fen"]))
        _read_again(about)


@route("POST", f"{_GAME}/undo")
def undo(context: Context, batch_id: str, number: int) -> None:
    """Takes back the latest correction of a move."""
    batch = context.batches.find(batch_id)
    with _changing(context, batch) as about:
        shown = _at_rest(batch, about, number)
        if not shown.said.fixes:
            raise ChessitizeError("No move of this game has been corrected.")
        shown.said.fixes.pop()
        about.failed = about.error = None
        if shown.is_behind:
            _read_again(about)


def _at_rest(batch: Batch, about: About, number: int) -> BatchGame:
    """So that a correction is of the moves that its maker was looking at, and can be read in."""
    if about.is_being_read:
        raise ChessitizeError("The game is being read. Wait for that to finish.")
    shown = game_of(about, number)
    batch.check_whole(about)
    return shown


@route("POST", f"{_UPLOAD}/details")
@route("POST", f"{_GAME}/details")
def correct_details(context: Context, batch_id: str, number: int = 1) -> None:
    batch, (tags, result) = context.batches.find(batch_id), details_given()
    with _changing(context, batch) as about:
        shown = game_of(about, number)
        shown.said.tags |= tags
        if result not in (None, shown.result):
            shown.said.result = result
            if batch.is_whole(about):
                _read_again(about)  # A known result is evidence.


@route("POST", f"{_UPLOAD}/again")
def read_again(context: Context, batch_id: str) -> None:
    with _changing(context, context.batches.find(batch_id)) as about:
        game_of(about, 1)
        _read_again(about)


def _read_again(about: About) -> None:
    assert about.reading
    due = about.due if about.is_being_read else None
    about.ask(due or Job("read", about.reading.plan))


@route("DELETE", _UPLOAD)
def delete(context: Context, batch_id: str) -> None:
    context.batches.delete(context.batches.find(batch_id))
