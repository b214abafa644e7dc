"""The peak memory of `chessitize transcribe` on large pictures and videos. Linux only.

python -m benchmarks.large_inputs [--keep FOLDER] [--desktop] [NAME ...]

The command is told that it has what a Pi Zero 2 W has left. It must read each input within that,
or refuse it. With --desktop it has this machine's memory, and must read them all.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

import av
import cv2
import pillow_heif
from PIL import Image

from chessitize.mock.cameras import RenderedCamera

LIMIT_MB = 200
"""Of 512 MB, the clock's processes take 200, and the system and the GPU about 110."""
SIZES = {
    "12mp": (4032, 3024),
    "50mp": (8160, 6120),
    "1080p": (1920, 1080),
    "4k": (3840, 2160),
    "8k": (7680, 4320),
}
READ = (
    *("12mp.webp", "12mp.png", "12mp.heic", "12mp-progressive.jpg", "50mp.jpg"),
    *("1080p-h264.mp4", "1080p-hevc.mp4"),
)
"""These may not be refused."""
OTHERS = (
    *("50mp.webp", "50mp.png", "50mp-progressive.jpg"),
    *("4k-h264.mp4", "4k-hevc.mp4", "8k-h264.mp4", "8k-hevc.mp4"),
)
_ENCODERS = {
    "h264": ("libx264", {"x264-params": "ref=3:bframes=2"}),
    "hevc": ("libx265", {"x265-params": "ref=3:log-level=none"}),
}
_COMMAND = """
import sys
from pathlib import Path
from chessitize.cli import main
from vision import memory

def own(key):
    return 1024 * int(Path("/proc/self/status").read_text().split(key)[1].split()[0])

if limit := int(sys.argv.pop(1)):
    memory.spare = lambda: limit - own("VmRSS:")
try:
    sys.exit(main())
finally:
    print(own("VmHWM:"))
"""


def make(path: Path) -> Path:
    size, _, kind = path.stem.partition("-")
    camera = RenderedCamera()
    if path.suffix != ".mp4":
        image = Image.fromarray(cv2.resize(camera.picture(0), SIZES[size])[..., ::-1])
        pillow_heif.register_heif_opener()
        quick = {"preset": "ultrafast"}
        is_progressive = kind == "progressive"
        image.save(path, progressive=is_progressive, method=0, compress_level=1, enc_params=quick)
        return path
    with av.open(str(path), "w") as container:
        codec, options = _ENCODERS[kind]
        stream = container.add_stream(codec, 4, options | {"preset": "ultrafast"})
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = SIZES[size]
        for press in range(2 if size == "8k" else 6):
            picture = cv2.resize(camera.picture(press), SIZES[size])
            frame = av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p")
            for number in range(4):
                frame.pts = 4 * press + number
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def passes(path: Path, limit_mb: int) -> bool:
    command = sys.executable, "-c", _COMMAND, str(limit_mb * 10**6), "transcribe", str(path)
    done = subprocess.run(command, capture_output=True, text=True)
    peak = int(done.stdout.split()[-1]) / 1e6
    is_refused = done.returncode == 1 and "MB of memory" in done.stderr
    outcome = "refused" if is_refused else done.stderr.strip() if done.returncode else "read"
    print(f"{path.name:22}{peak:4.0f} MB  {outcome}")
    if not limit_mb:
        return not done.returncode
    return peak < limit_mb and (not done.returncode or (is_refused and path.name not in READ))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[*READ, *OTHERS])
    parser.add_argument("--keep", type=Path, help="a folder that keeps the inputs for next time")
    parser.add_argument("--desktop", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(args.keep or scratch, name) for name in args.names]
        limit = 0 if args.desktop else LIMIT_MB
        failed = [p.name for p in paths if not passes(p if p.exists() else make(p), limit)]
    if failed:
        print(f"Over {LIMIT_MB} MB, or wrongly refused:", *failed)
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
