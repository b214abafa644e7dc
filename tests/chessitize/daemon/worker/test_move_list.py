import random
import socket
from contextlib import closing
from dataclasses import replace

import chess

from chessitize.daemon.messages import Channel, Progress
from chessitize.daemon.worker.move_list import MoveList
from chessitize.journal.shots import Shot
from chessitize.journal.transcript import Transcript
from tracker.reading import Ply, Reading


def generate_transcripts(chance):
    """Readings that grow, shrink, change their minds, and are made from other pictures."""
    board, plies, looks = chess.Board(), [], 0
    for _ in range(150):
        for _ in range(min(len(plies), chance.choice([0, 0, 0, 1, 3]))):
            board.pop()
            plies.pop()
        for _ in range(chance.randrange(3)):
            if moves := list(board.legal_moves):
                move = chance.choice(moves)
                plies.append(Ply(move, board.san(move), 1.0, len(plies) + 1))
                board.push(move)
        if plies and chance.random() < 0.3:
            n = chance.randrange(len(plies))
            plies[n] = replace(plies[n], confidence=chance.random(), picture=n)
        looks += chance.random() < 0.1
        shots = tuple(Shot(press, looks) for press in range(len(plies) + 1))
        yield Transcript(Reading(plies=tuple(plies)), shots)


def test_what_crosses_the_link_in_parts_is_what_a_fresh_list_would_hold():
    one, other = map(Channel, socket.socketpair())
    listed = MoveList(chess.STARTING_FEN)
    with closing(one), closing(other):
        for transcript in generate_transcripts(random.Random(1)):
            listed.update(transcript)
            one.send(Progress(moves=listed.moves, shots=tuple(listed.shots)))
            fresh = MoveList(chess.STARTING_FEN)
            fresh.update(transcript)
            assert other.receive() == Progress(moves=fresh.moves, shots=tuple(fresh.shots))
            assert listed.board.fen() == transcript.reading.board().fen()
