import io
from urllib.parse import parse_qs, urlsplit

import chess.pgn

from tests.upload.rig import make_game
from upload.links import analysis_link, chess_com_link, token_link

SERVER = "https://lichess.org/"
FEN = "4k3/8/8/8/8/8/p7/4K3 b - - 0 40"
ENDGAME = f'[Result "*"]\n[SetUp "1"]\n[FEN "{FEN}"]\n\n40... a1=Q+ {{ Or a1=R. }} 41. Ke2 *\n'


def read_chess_com(link):
    (pgn,) = parse_qs(urlsplit(link).query)["pgn"]
    return pgn, chess.pgn.read_game(io.StringIO(pgn))


def test_the_analysis_link_escapes_the_mate_sign():
    link = analysis_link(make_game().pgn, SERVER)
    assert link == "https://lichess.org/analysis/pgn/e4_e5_Qh5_Nc6_Bc4_Nf6_Qxf7%23"


def test_the_analysis_link_carries_the_start_position():
    assert analysis_link(ENDGAME, SERVER).endswith(
        "/pgn/%5BFEN_%224k3%2F8%2F8%2F8%2F8%2F8%2Fp7%2F4K3_b_-_-_0_40%22%5D_a1%3DQ_Ke2"
    )


def test_a_game_that_lichess_would_cut_short_gets_no_analysis_link():
    assert analysis_link(make_game(moves="Nf3 Nf6 Ng1 Ng8 " * 320).pgn, SERVER) is None


def test_names_stay_text_in_the_chess_com_link():
    name = 'A "B" [c]&pgn=1#李'
    _, game = read_chess_com(chess_com_link(make_game(names=(name, "Bob")).pgn))
    assert (game.headers["White"], game.end().board().is_checkmate()) == (name, True)


def test_the_chess_com_link_numbers_moves_from_the_start_position():
    pgn, game = read_chess_com(chess_com_link(ENDGAME))
    assert pgn.endswith("\n\n40... a1=Q+ 41. Ke2 *") and game.board().fen() == FEN


def test_the_token_form_asks_a_player_only_for_play():
    form = "https://lichess.org/account/oauth/token/create?"
    scopes = "scopes[]=study:read&scopes[]=study:write&scopes[]=board:play&"
    assert token_link(SERVER) == f"{form}{scopes}description=Chess+clock"
    assert token_link(SERVER, owner=False) == f"{form}scopes[]=board:play&description=Chess+clock"
