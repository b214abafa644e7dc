import struct
import wave

import av
import cv2
import numpy as np
import pytest

from benchmarks.video_film import encode
from vision.motion import difference, thumbnail
from vision.video.decoding import Video, VideoError

MARKED = cv2.rectangle(np.full((48, 64, 3), 60, np.uint8), (0, 0), (19, 9), (250, 250, 250), -1)


def write(path, times=(0, 0.1, 0.2), picture=MARKED):
    return encode(path, ((time, picture) for time in times), 10)


def times_in(path):
    with Video(path) as video:
        return [frame.time for frame in video], video


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "é %03d: [x].mov"])
def test_a_variable_frame_rate_keeps_its_times(tmp_path, name):
    times, video = times_in(write(tmp_path / name, [0, 0.03, 0.5, 4, 4.1]))
    assert times == pytest.approx([0, 0.03, 0.5, 4, 4.1])
    assert video.damage is None


def test_raw_h264_that_states_an_absurd_rate_gets_the_usual_one_and_is_measured_by_its_size(
    tmp_path,
):
    times, video = times_in(write(tmp_path / "a.h264", np.arange(100) / 10))
    assert times == pytest.approx([n / 25 for n in range(100)])
    assert 0.9 < video.progress <= 1


def test_joined_recordings_run_on_in_time_at_the_first_ones_size(tmp_path):
    first = write(tmp_path / "a.ts", np.arange(30) / 10).read_bytes()
    second = write(tmp_path / "b.ts", picture=cv2.resize(MARKED, (128, 96))).read_bytes()
    (tmp_path / "c.ts").write_bytes(first + second)
    with Video(tmp_path / "c.ts") as video:
        frames = list(video)
        assert len(frames) == 33
        assert all(0.03 < step < 0.11 for step in np.diff([frame.time for frame in frames]))
        assert frames[-1].picture().shape == MARKED.shape
        assert difference(frames[-1].thumbnail(None), frames[0].thumbnail(None)) < 40


@pytest.mark.parametrize(("clockwise", "cos", "sin"), [(1, 0, 1), (2, -1, 0), (3, 0, -1)])
def test_a_phones_rotation_is_applied(tmp_path, clockwise, cos, sin):
    data = bytearray(write(tmp_path / "a.mp4").read_bytes())
    matrix = data.index(b"tkhd") + 44
    data[matrix : matrix + 20] = struct.pack(">5i", *(n << 16 for n in (cos, sin, 0, -sin, cos)))
    (tmp_path / "a.mp4").write_bytes(data)
    upright, outline = np.rot90(MARKED, -clockwise), np.array([[0, 0], [48, 30]])
    with Video(tmp_path / "a.mp4") as video:
        frame = next(iter(video))
        assert frame.picture() == pytest.approx(upright, abs=25)
        assert difference(frame.thumbnail(outline), thumbnail(upright[..., 0], outline)) == 0


@pytest.mark.parametrize(
    ("name", "codec", "layout"),
    [
        ("a.mov", "libx264", "yuv420p10le"),
        ("a.mov", "png", "rgb24"),
        ("a.webm", "libvpx", "yuv420p"),
        ("a.ogv", "libvpx", "yuv420p"),
        ("a.avi", "mjpeg", "yuvj422p"),
        ("a.mjpeg", "mjpeg", "yuvj420p"),
        ("a.wmv", "wmv2", "yuv420p"),
        ("a.flv", "flv", "yuv420p"),
        ("a.mpg", "mpeg2video", "yuv420p"),
    ],
)
def test_other_formats_give_the_same_pictures(tmp_path, name, codec, layout):
    with av.open(str(tmp_path / name), "w") as container:
        stream = container.add_stream(codec, 25, width=64, height=48, pix_fmt=layout)
        for _ in range(5):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(MARKED, "bgr24")))
        container.mux(stream.encode())
    with Video(tmp_path / name) as video:
        frames = list(video)
        assert len(frames) == 5
        assert frames[-1].picture().mean() == pytest.approx(MARKED.mean(), abs=4)
        assert frames[-1].thumbnail(None).mean() == pytest.approx(MARKED.mean(), rel=0.2)


def test_4k_is_reduced(tmp_path):
    with Video(write(tmp_path / "a.mp4", [0], cv2.resize(MARKED, (3840, 48)))) as video:
        assert (video.reduction, next(iter(video)).picture().shape) == (3, (16, 1280, 3))


@pytest.mark.parametrize("suffix", [".mkv", ".h264"])
def test_a_file_cut_short_gives_its_first_frames(tmp_path, suffix):
    noise = np.random.default_rng(0).integers(0, 255, (100, 48, 64, 3), np.uint8)
    path = encode(tmp_path / f"a{suffix}", zip(np.arange(100) / 10, noise, strict=True), 10)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    times, video = times_in(path)
    assert 35 < len(times) < 60
    assert suffix == ".h264" or "cut short" in video.damage


def test_what_is_no_video_is_refused_with_its_cause(tmp_path):
    whole = write(tmp_path / "whole.mp4").read_bytes()
    write(tmp_path / "part.ts")
    contents = {
        "empty.mp4": b"",
        "notes.txt": b"1. e4 e5\n" * 500,
        "noise.h264": bytes(range(256)) * 9,
        "broken off.mp4": whole[: whole.index(b"moov") - 4],
        "list.mp4": b"ffconcat version 1.0\nfile part.ts\n",
    }
    for name, data in contents.items():
        (tmp_path / name).write_bytes(data)
    with wave.open(str(tmp_path / "sound.mp4"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    causes = {"broken off.mp4": "index is missing", "absent": "No such"}
    for name in [*contents, "sound.mp4", "absent"]:
        with pytest.raises(VideoError, match=f"{name}: .*{causes.get(name, 'neither a video')}"):
            Video(tmp_path / name)
