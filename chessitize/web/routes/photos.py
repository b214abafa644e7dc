"""From photos: announce the files, send them in pieces, sort, read, correct and download."""

from typing import Any

from bottle import request

from chessitize import arguments
from chessitize.errors import ChessitizeError, UsageError
from chessitize.web import batches, scoresheet
from chessitize.web.batches import Batch
from chessitize.web.context import Context
from chessitize.web.routes.games import details_given, download, jpeg
from chessitize.web.routing import Reply, Routes, field, optional
from upload import pgntext
from vision.video.suffixes import VIDEO_SUFFIXES

_LONGEST_NAME = 255

route = Routes()


@route("GET", "/api/photos")
def uploads(context: Context) -> Reply:
    return {
        "uploads": list(map(_summary, context.batches.newest_first())),
        "suffixes": [*batches.PICTURE_SUFFIXES, *sorted(VIDEO_SUFFIXES)],
        "most_files": batches.MAX_FILES,
        "picture_mb": batches.MAX_PICTURE_BYTES // batches.MB,
        "total_mb": batches.MAX_BATCH_BYTES // batches.MB,
    }


def _summary(batch: Batch) -> Reply:
    try:
        about = batch.load()
    except ChessitizeError as error:
        about = {"files": [{"name": f"upload {batch.id} cannot be opened"}], "error": str(error)}
    tags, game = about.get("tags", {}), about.get("game")
    return {
        "id": batch.id,
        "names": [file["name"] for file in about["files"]],
        "error": about.get("error"),
        "white": tags.get("White", "?"),
        "black": tags.get("Black", "?"),
        "result": game and game["result"],
    }


@route("POST", "/api/photos")
def announce(context: Context) -> Reply:
    names, sizes = field("names", list), field("sizes", list)
    are_names = all(isinstance(name, str) and len(name) <= _LONGEST_NAME for name in names)
    if not (are_names and len(names) == len(sizes) and all(type(s) is int for s in sizes)):
        raise UsageError("Give each file's name and size.")
    batch = context.batches.announce(list(zip(names, sizes, strict=True)))
    return {"id": batch.id, "piece": batches.PIECE_BYTES}


@route("PUT", "/api/photos/<batch_id>/files/<number:int>/<offset:int>")
def receive(context: Context, batch_id: str, number: int, offset: int) -> None:
    context.batches.find(batch_id).receive(number, offset, request.body.read(batches.PIECE_BYTES))


@route("POST", "/api/photos/<batch_id>/sort")
def sort(context: Context, batch_id: str) -> None:
    batch = context.batches.find(batch_id)
    batch.check_whole()
    context.batches.start(batch, "sort")


@route("POST", "/api/photos/<batch_id>/read")
def read(context: Context, batch_id: str) -> None:
    batch, order = context.batches.find(batch_id), field("order", list)
    about = batch.load()
    batch.check_whole()
    if not order or not all(type(n) is int and 0 <= n < len(about["files"]) for n in order):
        raise UsageError("Keep at least one of the pictures.")
    if len(set(order)) < len(order):
        raise UsageError("Give each picture once.")
    start = arguments.stated_start(optional("fen", str))
    same = (order, start) == (about.get("order"), about.get("fen"))
    fixes = about.get("fixes", []) if same else []
    context.batches.start(batch, "read", order=order, fen=start, fixes=fixes)


@route("GET", "/api/photos/<batch_id>")
def upload(context: Context, batch_id: str) -> Reply:
    batch = context.batches.find(batch_id)
    progress = context.batches.progress.get(batch.id)  # First, or a job could end unseen.
    if (reply := _summary(batch))["error"]:
        return reply
    about = batch.load()
    reply |= {key: about.get(key) for key in ("order", "fen", "video")}
    reply |= {"working": progress is not None, "progress": progress}
    reply |= {"error": context.batches.errors.get(batch.id), "notes": about.get("notes", [])}
    if game := about.get("game"):
        reply |= _sheet(batch, about) | {"problem": game["problem"], "state": "finished"}
        server = context.site.config.lichess.url
        reply["links"] = scoresheet.analysis_links(_pgn(about), reply, server)
    return reply


def _sheet(batch: Batch, about: dict[str, Any]) -> Reply:
    first, *pictures = (
        f"/api/photos/{batch.id}/previews/{name}" if (batch.previews / name).exists() else None
        for name in about["pictures"]
    )
    rows = map(scoresheet.Row.of, about["game"]["moves"], pictures)
    return scoresheet.describe(batches.start_read(about), list(rows), first)


def _pgn(about: dict[str, Any]) -> str:
    return pgntext.with_tags(about["game"]["pgn"], about.get("tags", {}))


@route("GET", "/api/photos/<batch_id>/previews/<name:re:[0-9a-z-]+\\.jpg>")
def preview(context: Context, batch_id: str, name: str) -> Any:
    return jpeg(context.batches.find(batch_id).previews, name)


@route("GET", "/api/photos/<batch_id>/pgn")
def pgn(context: Context, batch_id: str) -> str:
    about = context.batches.find(batch_id).load()
    return download(about.get("game") and "\n".join([_pgn(about), *about["later"]]), batch_id)


@route("POST", "/api/photos/<batch_id>/move")
def correct_move(context: Context, batch_id: str) -> None:
    batch, about = _once_read(context, batch_id)
    ply, move = field("ply", int), field("move", str)
    scoresheet.check_fix(_sheet(batch, about), ply, move)
    context.batches.start(batch, "read", fixes=[*about["fixes"], [ply, move]])


@route("POST", "/api/photos/<batch_id>/details")
def correct_details(context: Context, batch_id: str) -> None:
    (batch, about), (tags, result) = _once_read(context, batch_id), details_given()
    batch.update(tags=tags)
    if result not in (None, about["game"]["result"]):
        context.batches.start(batch, "read", result=result)  # A known result is evidence.


def _once_read(context: Context, batch_id: str) -> tuple[Batch, dict[str, Any]]:
    batch = context.batches.find(batch_id)
    if batch.id in context.batches.progress or not (about := batch.load()).get("game"):
        raise ChessitizeError("These photos have not been read yet. Wait for that.")
    return batch, about


@route("DELETE", "/api/photos/<batch_id>")
def delete(context: Context, batch_id: str) -> None:
    context.batches.delete(context.batches.find(batch_id))
