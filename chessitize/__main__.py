"""`python -m chessitize`."""

import sys

from chessitize.cli import main

sys.exit(main())
