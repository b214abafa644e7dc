"""Draws the diagram of a game's life in architecture.md: python -m docs.make_life"""

import re
from pathlib import Path

from chessitize.daemon.life import LIFE

PAGE = Path(__file__).with_name("architecture.md")


def diagram() -> str:
    arrows: dict[str, list[str]] = {}
    for stage, step, following in LIFE:
        arrows.setdefault(f"{stage} --> {following}", []).append(step)
    lines = "".join(f"    {arrow}: {', '.join(steps)}\n" for arrow, steps in arrows.items())
    return f"```mermaid\nstateDiagram-v2\n{lines}```"


if __name__ == "__main__":
    PAGE.write_text(
        re.sub("```mermaid\nstateDiagram.*?```", diagram(), PAGE.read_text(), flags=re.S)
    )
