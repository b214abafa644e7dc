import math

import numpy as np
import pytest
from PIL import Image, ImageFile

from benchmarks.video_film import encode
from chessitize.cli import main
from chessitize.config import Config
from chessitize.daemon.page.site import Site
from chessitize.errors import ChessitizeError
from chessitize.mock.cameras import FolderCamera
from chessitize.web.batches import Batches
from chessitize.web.jobs import photos
from vision import memory
from vision.cameras.camera import CameraError
from vision.pictures import RefusedPictureError, load_picture, upright_size
from vision.video.decoding import Video, VideoError

SERVICE = "sys/fs/cgroup/system.slice/chessitize.service"
MACHINE = {
    "proc/meminfo": "MemTotal:  426000 kB\nMemFree:  20000 kB\nMemAvailable:  200000 kB\n",
    "proc/self/cgroup": "0::/system.slice/chessitize.service\n",
    f"{SERVICE}/memory.max": "max\n",
    f"{SERVICE}/memory.current": "250000000\n",
    f"{SERVICE}/memory.stat": "anon 1\ninactive_file 30000000\nactive_file 10000000\n",
}
SLICE = {
    "sys/fs/cgroup/system.slice/memory.max": "300000000\n",
    "sys/fs/cgroup/system.slice/memory.current": "280000000\n",
    "sys/fs/cgroup/system.slice/memory.stat": "inactive_file 0\nactive_file 0\n",
}


@pytest.mark.parametrize(
    ("files", "spare"),
    [
        ({}, math.inf),
        (MACHINE, 204_800_000),
        (MACHINE | {f"{SERVICE}/memory.max": "300000000\n"}, 90_000_000),
        (MACHINE | SLICE, 20_000_000),
    ],
)
def test_the_tightest_limit_counts(tmp_path, monkeypatch, files, spare):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    assert memory.spare() == spare


@pytest.fixture
def leave(monkeypatch):
    """So many bytes. Small files then stand for large ones."""
    monkeypatch.setattr(memory, "_TRIFLE", 0)
    monkeypatch.setattr(memory, "_RESERVE", 0)
    return lambda spare: monkeypatch.setattr(memory, "spare", lambda: spare)


@pytest.mark.parametrize("name", ["a.png", "a.webp", "progressive.jpg"])
def test_a_picture_too_large_is_refused_undecoded(tmp_path, leave, monkeypatch, capsys, name):
    for each in (name, "plain.jpg"):
        Image.new("RGB", (400, 250)).save(tmp_path / each, progressive="progressive" in each)
    leave(250_000)
    assert load_picture(tmp_path / "plain.jpg", 4).shape == (63, 100, 3)
    monkeypatch.setattr(ImageFile.ImageFile, "load", None)
    monkeypatch.setattr("cv2.imdecode", None)
    for read in (upright_size, load_picture):
        with pytest.raises(RefusedPictureError, match=r"MB of memory.*Scale the pictures down"):
            read(tmp_path / name)
    with pytest.raises(CameraError, match="MB of memory"):
        FolderCamera(tmp_path).picture(0)
    assert main(["transcribe", str(tmp_path)]) == 1
    assert f"{name}: reading it takes about" in capsys.readouterr().err


def test_a_refusal_at_the_size_that_is_read_is_no_missed_picture(tmp_path, leave, capsys):
    Image.new("RGB", (400, 250)).save(tmp_path / "a.jpg")
    leave(250_000)
    assert main(["transcribe", str(tmp_path)]) == 1
    said = capsys.readouterr().err
    assert "MB of memory" in said and "missed" not in said


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
def test_the_page_names_a_photo_that_is_too_large_as_its_owner_does(tmp_path, leave, suffix):
    Image.new("RGB", (400, 250)).save(photo := tmp_path / f"café{suffix}")
    site = Site(tmp_path, Config())
    batch = Batches(site).announce([(photo.name, photo.stat().st_size)])
    batch.receive(0, 0, photo.read_bytes())
    leave(250_000)
    with pytest.raises(ChessitizeError, match=rf"^{photo.name}: reading it takes about"):
        photos.sort(site, batch, batch.load())


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_webp_is_turned_and_reduced_as_a_png_is(tmp_path, orientation):
    image = Image.fromarray(np.random.default_rng(0).integers(0, 256, (151, 77, 4), np.uint8))
    (exif := Image.Exif())[0x112] = orientation
    for name in ("a.png", "a.webp"):
        image.save(tmp_path / name, exif=exif, lossless=True, exact=True, method=0)
    assert np.array_equal(load_picture(tmp_path / "a.webp", 2), load_picture(tmp_path / "a.png", 2))


def test_a_video_is_read_sparingly_when_memory_is_short_and_then_refused(tmp_path, leave):
    picture = np.full((64, 3840, 3), 60, np.uint8)
    picture[:32, :1200] = 200, 120, 40
    path = encode(tmp_path / "a.mp4", ((n / 10, picture) for n in range(3)), 10)

    def last_frame(spare):
        leave(spare)
        with Video(path) as video:
            return list(video)[-1]

    roomy, cramped = last_frame(math.inf), last_frame(8e6)
    assert (roomy._decoded.width, cramped._decoded.width) == (3840, 1280)
    assert np.array_equal(cramped.picture(), roomy.picture())
    with pytest.raises(VideoError, match=r"about 6 MB of memory.* 4 MB to spare. Scale it down"):
        last_frame(4e6)
