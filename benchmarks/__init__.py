"""Speed and memory. Run each from the repository's root: `python -m benchmarks.NAME`."""

import os

# As the command does, before numpy is loaded.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
