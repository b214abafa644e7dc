"""Through `chessitize serve`."""

import cv2
import numpy as np

from tests.chessitize.web.visitor import Visitor, draw_game, sans

MOVES = ["e4", "c5"]


def send(phone, files):
    batch = phone.post("photos", names=list(files), sizes=[len(data) for data in files.values()])
    path = f"photos/{batch['id']}"
    for number, data in enumerate(files.values()):
        for offset in range(0, len(data), batch["piece"]):
            piece = data[offset : offset + batch["piece"]]
            assert phone.request("PUT", f"/api/{path}/files/{number}/{offset}", data=piece).ok
    return path


def test_a_video_is_read_corrected_and_deleted(served, tmp_path):
    frames = [
        cv2.imread(str(p)) for p in draw_game(tmp_path / "in", MOVES, ["0.png", "1.png", "2.png"])
    ]
    video = cv2.VideoWriter(
        str(tmp_path / "game.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 5, frames[0].shape[1::-1]
    )
    for frame in frames:
        for _ in range(10):
            video.write(frame)
    video.release()
    phone = Visitor(served)
    path = send(phone, {"My game.avi": (tmp_path / "game.avi").read_bytes()})
    phone.post(f"{path}/read", order=[0])
    game = phone.when(path, working=False)
    assert (game["error"], sans(game)) == (None, MOVES)
    pictures = {phone.request("GET", ply["picture"]).content for ply in game["plies"]}
    assert len(pictures) == 3

    phone.post(f"{path}/move", ply=1, move="c7c6")
    assert sans(phone.when(path, working=False))[:2] == ["e4", "c6"]
    assert phone.request("DELETE", f"/api/{path}").ok
    assert phone.get("photos")["uploads"] == []


def test_a_failure_names_the_file_as_its_owner_knows_it(served, tmp_path):
    phone = Visitor(served)
    wall = cv2.imencode(".png", np.full((240, 320, 3), 90, np.uint8))[1].tobytes()
    path = send(phone, {"the wall (1).png": wall})
    assert "Keep at least one" in phone.refusal(f"{path}/read", order=[1])
    phone.post(f"{path}/read", order=[0])
    assert phone.when(path, working=False)["error"].startswith("the wall (1).png: No chessboard")
    assert "no clock" in phone.refusal("pause")
