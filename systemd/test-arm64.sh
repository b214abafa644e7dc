#!/bin/sh
# Installs this checkout in an arm64 Debian under qemu-user, and has it read a real game:
#     sudo systemd/test-arm64.sh ROOT GAME [SUITE]
# ROOT is made if it is missing, and kept for the next run. GAME is a folder of pictures with their
# game.pgn. SUITE is bookworm, the default, or trixie.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
binfmt=/proc/sys/fs/binfmt_misc

fail() {
    printf 'test-arm64.sh: %s\n' "$*" >&2
    exit 1
}

[ "$#" -eq 2 ] || [ "$#" -eq 3 ] || fail "run: sudo systemd/test-arm64.sh ROOT GAME [SUITE]"
[ "$(id -u)" -eq 0 ] || fail "it needs root; run it with sudo"
[ -f "$2/game.pgn" ] || fail "$2 has no game.pgn; give a folder such as ../shared/games/high/butler-02"
if ! command -v mmdebstrap >/dev/null || [ ! -f /usr/lib/binfmt.d/qemu-aarch64.conf ]; then
    fail "first run: sudo apt install mmdebstrap qemu-user-static"
fi

# Whatever is mounted from here on goes away with the script.
[ "${UNSHARED-}" ] || UNSHARED=yes exec unshare --mount --pid --fork --kill-child --mount-proc "$0" "$@"
root=$(realpath -m "$1")
game=$2
suite=${3:-bookworm}

mount -t binfmt_misc none "$binfmt"
[ -e "$binfmt/qemu-aarch64" ] || cat /usr/lib/binfmt.d/qemu-aarch64.conf >"$binfmt/register"

if [ ! -e "$root" ]; then
    mmdebstrap --arch=arm64 --variant=apt --include=ca-certificates,passwd,systemd \
        --skip=check/qemu --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' \
        "$suite" "$root"
    touch "$root/.test-arm64"
fi
[ -e "$root/.test-arm64" ] || fail "$root is not a root that this script made; give a new folder"

inside() {
    env -i PATH=/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin HOME=/root LANG=C.UTF-8 \
        PIP_CERT=/run/host.crt chroot "$root" "$@"
}

mount -t proc proc "$root/proc"
mount -t tmpfs tmpfs "$root/run"
mkdir "$root/run/checkout" "$root/run/game"
mount --bind -o ro "$here/.." "$root/run/checkout"
mount --bind -o ro "$game" "$root/run/game"
cp /etc/ssl/certs/ca-certificates.crt "$root/run/host.crt"

inside /run/checkout/systemd/install.sh
inside chessitize transcribe /run/game >"$root/run/read.pgn"
inside /opt/chessitize/venv/bin/python -c \
    'from vision.video.decoding import av; av.VideoFrame.rotation; print("Video has av", av.__version__)'
inside /opt/chessitize/venv/bin/python - <<'PYTHON'
import os, platform, sys

from chessitize.daemon.worker.choice import prefer_picamera2s_libraries

prefer_picamera2s_libraries()
import av, chess.pgn, cv2, numpy

print(f"Python {platform.python_version()} on {platform.machine()}")
for module in (av, cv2, numpy):
    print(f"The camera has {module.__name__} {module.__version__}")
    if not os.path.realpath(module.__file__).startswith("/usr/lib/"):
        sys.exit(f"pip's {module.__name__} hides apt's, with which picamera2 is built.")
read, true = (
    list(chess.pgn.read_game(open(path)).mainline_moves())
    for path in ("/run/read.pgn", "/run/game/game.pgn")
)
if read != true:
    sys.exit(f"The moves differ from game.pgn's. It read:\n{open('/run/read.pgn').read()}")
print(f"All {len(true)} plies are right.")
PYTHON
