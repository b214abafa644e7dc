"""Through the real reader and the rendered camera."""

import chess
import pytest

from chessitize.journal.store import GameStore
from tests.chessitize import toy
from tests.chessitize.rig import read_pgn
from tests.chessitize.web.visitor import Visitor, daemon_with_page, sans

ENDGAME = "r3k3/pp3ppp/8/8/8/8/PP3PPP/4K2R b - - 7 30"


@pytest.fixture
def daemon(state):
    with daemon_with_page(state) as daemon:
        yield daemon


@pytest.fixture
def phone(daemon):
    return Visitor(daemon.page.port)


def play(phone, moves, already=0, fen=chess.STARTING_FEN):
    white_side = phone.when("live", state="running")["white_side"]
    for ply in range(already + 1, len(moves) + 1):
        board = toy.after(moves[:ply], fen)
        phone.post("table", fen=board.fen())
        phone.post("button", key="left" if (white_side == "left") != board.turn else "right")
        # Or the next move may be on the board before this one's picture is taken.
        phone.when("live", moves=list(moves[:ply]))
    return phone.when("live", moves=list(moves))


def test_an_arbiter_counts_repetitions_and_goes_back_with_the_times(daemon, phone):
    shuffle = ["e4", "e5", "Nf3", "Nf6", "Ng1", "Ng8"]
    phone.post("start")
    game = f"games/{play(phone, shuffle)['game']}"
    assert phone.request("GET", f"/api/{game}").status_code == 409
    phone.post("pause")
    plies = phone.when(game, working=False)["plies"]
    assert (plies[-1]["times_seen"], plies[-1]["quiet"]) == (2, 4)
    assert "not on the clock" in phone.refusal(f"{game}/rewind", ply=7)

    phone.post(f"{game}/rewind", ply=1)
    live = phone.when("live", moves=["e4"], turn="black")
    assert live["ms"] == [round(plies[1]["seconds_left"] * 1000), 303_000]
    phone.post("resume")
    play(phone, ["e4", "c5", "d4"], already=1)
    phone.post("end", result="1-0")
    final = phone.when(game, working=False)
    assert (sans(final), final["problem"]) == (["e4", "c5", "d4"], None)
    assert [ply["picture"][-7:] for ply in final["plies"]] == [
        "000.jpg",
        "001.jpg",
        "007.jpg",
        "008.jpg",
    ]
    assert all(ply["seconds_left"] for ply in final["plies"][1:])


def test_with_no_clock_a_stored_game_is_corrected_and_its_upload_follows(rig, served):
    rig.start()
    rig.play(toy.OPENING[:2])
    rig.end("*")
    phone = Visitor(served)
    phone.post("games/1/details", white="Ann", black="Bo", result="1/2-1/2")
    game = phone.get("games/1")
    assert (game["white"], game["result"], sans(game)) == ("Ann", "1/2-1/2", ["e4", "e5"])
    assert game["upload"]["state"] == "waiting"


def test_a_game_is_set_up_and_then_corrected_at_every_stage_of_its_life(daemon, phone, state):
    found = phone.when("live", board="ready") and phone.get("camera")["corners"]
    assert "four-sided" in phone.refusal("corners", corners=[found[n] for n in (0, 2, 1, 3)])
    assert "no FEN" in phone.refusal("choices", time="1+0", white="", black="", fen="8/8")
    phone.post("choices", time="7+2", white="Ann", black="", fen=ENDGAME)
    phone.post("corners", corners=found)
    phone.post("start")
    game = f"games/{play(phone, ['Rd8', 'h3'], fen=ENDGAME)['game']}"
    assert (daemon.core.state.record.start.corners, phone.get("choices")["fen"]) == (found, None)

    def correct(move):
        phone.post(f"{game}/move", ply=1, move=move)
        return sans(phone.when(game, working=False))[:2]

    phone.post("pause")
    phone.when(game, working=False)
    assert correct("h2h4") == ["Rd8", "h4"]
    phone.post("end", result="*")
    phone.when(game, working=False)
    assert "not legal" in phone.refusal(f"{game}/move", ply=1, move="h2h5")
    phone.post("choices", time="7+2", white="", black="")
    assert correct("g2g3") == ["Rd8", "g3"]
    phone.post("start")
    assert correct("h2h3") == ["Rd8", "h3"]
    phone.post(f"{game}/details", white="Ann", black='B "]', result="0-1")
    assert phone.when(game, working=False)["links"]["chess_com"].endswith("h3%200-1")

    tags = read_pgn(phone.request("GET", f"/api/{game}/pgn").text).headers
    assert (tags["TimeControl"], tags["FEN"], tags["Result"]) == ("420+2", ENDGAME, "0-1")
    kinds = [type(event).__name__.lower() for event in GameStore(state).find("1").events()]
    assert (kinds.count("fix"), kinds.count("amend")) == (3, 1)
    assert [each["state"] for each in phone.get("games")["games"]] == ["in progress", "finished"]
