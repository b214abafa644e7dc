"""An analysis as data, for `--json`, the summary and the page. Imports nothing heavy."""

from typing import Any

from chessitize.analysis import grading
from chessitize.analysis.spent import seconds_spent
from upload import pgntext
from upload.annotations import Analysis, Movetext, Score, annotated, numbered

Report = dict[str, Any]


def report(pgn: str, analysis: Analysis) -> Report:
    tags, first = pgntext.read_tags(pgn), pgntext.first_ply(pgn)
    white_first = first % 2 == 0
    scores = [analysis.start, *(note.score for note in analysis.notes)]
    accuracy = grading.accuracies(scores, white_first)
    spent = seconds_spent(Movetext(pgn).plies, tags, white_first)
    moves = []
    for index, (note, seconds) in enumerate(zip(analysis.notes, spent, strict=True), first):
        name, mark = grading.FAULTS.get(note.nag, (None, ""))
        moves.append(
            {
                "san": note.san,
                "label": next(numbered([note.san + mark], index)),
                "color": "black" if index % 2 else "white",
                **_score(note.score),
                "fault": name,
                "better": " ".join(numbered(note.better, index)) or None,
                "seconds": seconds,
            }
        )
    return {
        "white": tags.get("White", "?"),
        "black": tags.get("Black", "?"),
        "result": tags.get("Result", "*"),
        "engine": analysis.engine,
        "accuracy": {"white": _rounded(accuracy[True]), "black": _rounded(accuracy[False])},
        "start": _score(analysis.start),
        "moves": moves,
        "pgn": annotated(pgn, analysis),
    }


def _score(score: Score) -> Report:
    return {"eval": str(score), "win_percent": _rounded(grading.win_percent(score))}


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else round(percent, 1)
