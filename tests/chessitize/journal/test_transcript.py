import json

from chessitize.journal.transcript import Transcript

VERSION_1 = """{"edition": 1, "shots": [[0, 0], [1, 0]], "box": [1, 2, 3, 4], "reading": {
"fen": "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", "plies": [{"move": "e2e4",
"san": "e4", "confidence": 0.9, "picture": 1, "alternatives": {"e2e3": 0.1}}], "confidence": 0.9,
"problem": null, "sequels": [], "ending": "pieces cleared", "ending_confidence": 1.0,
"result": "*", "ending_picture": 1}}"""


def test_a_stored_reading_of_version_1_opens_whole():
    stored = json.loads(VERSION_1)
    again = json.loads(Transcript.from_json(stored).to_bytes())
    del stored["reading"]["ending_picture"]
    assert again == stored | {"version": 1}
