"""A report in words, for a terminal."""

import math
from collections import Counter
from collections.abc import Iterator

from chessitize.analysis.report import Report
from upload.pgntext import one_line

_COLUMNS, _HALF_HEIGHT, _MARGIN = 70, 4, 7
_PLURALS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}


def summary(report: Report) -> str:
    names = {side: one_line(report[side]) for side in ("white", "black")}
    names = {side: side.title() if name in ("", "?") else name for side, name in names.items()}
    title = f"{names['white']} - {names['black']}  {one_line(report['result'])}"
    if not report["moves"]:
        return f"{title}\nThis game has no moves.\n"
    lines = [title, f"Analysed by {report['engine']}.", "", *_graph(report["moves"]), ""]
    for side, name in names.items():
        if (accuracy := report["accuracy"][side]) is not None:
            found = Counter(move["fault"] for move in report["moves"] if move["color"] == side)
            counts = (f"{found[f]} {f if found[f] == 1 else many}" for f, many in _PLURALS.items())
            lines.append(f"{name}: accuracy {accuracy:.0f}%, {', '.join(counts)}")
    before = report["start"]
    for move in report["moves"]:
        if move["fault"]:
            spent = "" if move["seconds"] is None else f", in {_duration(move['seconds'])}"
            change = f"{before['eval']} to {move['eval']}"
            lines += ["", f"{move['label']}  {move['fault'].title()}, {change}{spent}"]
            lines.append(f"    Better: {move['better']}")
        before = move
    return "\n".join(lines) + "\n"


def _graph(moves: list[Report]) -> Iterator[str]:
    """White's winning chances, above and below the level line, and under that the move numbers."""
    width = min(_COLUMNS, 4 * len(moves))
    shown = [moves[round(column * (len(moves) - 1) / (width - 1))] for column in range(width)]
    heights = [(move["win_percent"] - 50) / 50 * _HALF_HEIGHT for move in shown]
    for row in range(_HALF_HEIGHT, -_HALF_HEIGHT - 1, -1):
        label = {_HALF_HEIGHT: "White", 0: "level", -_HALF_HEIGHT: "Black"}.get(row, "")
        cells = (_cell(height * math.copysign(1, row) - abs(row) + 1) for height in heights)
        yield f"{label:>{_MARGIN - 2}} |{''.join(cells) if row else '-' * width}".rstrip()
    axis, last = "", ""
    for column, move in enumerate(shown):
        number = move["label"].partition(".")[0]
        if number != last and (not axis or column >= len(axis) + 5):
            axis = axis.ljust(column) + number
        last = number
    yield f"{'move':>{_MARGIN - 2}}  {axis}"


def _cell(share: float) -> str:
    return "#" if share >= 0.7 else ":" if share >= 0.25 else " "


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{seconds:g} s"
