#!/bin/sh
# Usage: make-venv.sh FOLDER [EXTRA...]
# Makes a virtual environment with chessitize's dependencies, on apt's numpy and OpenCV.
#
# pip cannot see apt's OpenCV. Left alone it would fetch its own, and with it a numpy that breaks
# picamera2. So the other dependencies go in by name, and chessitize needs --no-deps afterwards.
set -eu

venv=$1
shift
python=/usr/bin/python3

if ! "$python" -c 'import cv2, ensurepip, numpy' 2>/dev/null; then
    echo "First run: sudo apt install python3-numpy python3-opencv python3-venv" >&2
    exit 1
fi
"$python" -m venv --system-site-packages "$venv"

"$python" - "$(dirname "$0")/../pyproject.toml" "$@" >"$venv/requirements.txt" <<'PYTHON'
import sys, tomllib, numpy

with open(sys.argv[1], "rb") as file:
    project = tomllib.load(file)["project"]
extras = (project["optional-dependencies"][name] for name in sys.argv[2:])
wanted = sum(extras, project["dependencies"])
print(*(line for line in wanted if not line.startswith(("numpy", "opencv"))), sep="\n")
print(f"numpy=={numpy.__version__}")
PYTHON

"$venv/bin/pip" install --quiet --only-binary :all: --requirement "$venv/requirements.txt"

# Bookworm's av is too old to read video, so there pip's hides it. Through this link the process
# that has the camera still gives picamera2 the one that it was packaged with.
if [ -d /usr/lib/python3/dist-packages/av ]; then
    mkdir -p "$venv/camera"
    ln -sfn /usr/lib/python3/dist-packages/av "$venv/camera/av"
fi
