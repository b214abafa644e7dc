"""The club file, to download from one clock and give to the others."""

from bottle import request, response

from chessitize.web.context import Context
from chessitize.web.routing import Reply, Routes

route = Routes()


@route("GET", "/api/club")
def download(context: Context) -> bytes:
    from chessitize import club  # Most visits do without its memory.

    data = club.club_file(context.site.state, context.site.config)
    response.content_type = "application/json"
    response.set_header("Content-Disposition", f'attachment; filename="{club.NAME}"')
    return data


@route("PUT", "/api/club")
def join(context: Context) -> Reply:
    from chessitize import club

    return {"said": club.join_club(context.site.state, request.body.read(club.MAX_BYTES + 1))}
