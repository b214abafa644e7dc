"""Byrne–Fischer, New York 1963, with the finish that Fischer gave."""

WHITE, BLACK = "Byrne, Robert", "Fischer, Robert J."

_SCORE = """
d4 Nf6 c4 g6 g3 c6 Bg2 d5 cxd5 cxd5 Nc3 Bg7 e3 O-O Nge2 Nc6 O-O b6 b3 Ba6 Ba3 Re8 Qd2 e5 dxe5 Nxe5
Rfd1 Nd3 Qc2 Nxf2 Kxf2 Ng4+ Kg1 Nxe3 Qd2 Nxg2 Kxg2 d4 Nxd4 Bb7+ Kf1 Qd7 Qf2 Qh3+ Kg1 Re1+ Rxe1 Bxd4
Qxd4 Qg2#
"""
MOVES = tuple(_SCORE.split())
