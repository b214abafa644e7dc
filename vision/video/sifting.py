"""Of the frames whose squares were read, keeps those that show a piece newly put down.

A lifted piece or a passing hand is no news. A frame with a hand in it is kept only if a later one
bears it out, and none shows the same moves better. A piece may also land unseen, or be taken at
once; the frame is then kept because the other side goes on to move.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tracker.evidence import BLACK, EMPTY, WHITE, Evidence
from vision.video.picking import Pick
from vision.watcher import is_clear

_SIDES = ((WHITE, BLACK), (BLACK, WHITE))
_LOOK_AHEAD = 6
_VISIBLE = 0.3
_OTHER_CONTENT = 0.55
_A_CHANGE = 3.0
_UPHEAVAL = 6
"""With this many squares changed, the pieces are being cleared or set up."""


@dataclass(frozen=True, eq=False)
class News:
    pick: Pick
    landings: dict[int, float]
    """The squares on which a piece was put down, and when each was first seen there."""
    covered: np.ndarray | None = None
    """The squares that are not to be believed: fingers, or a piece being carried off or past."""


@dataclass(frozen=True, eq=False)
class _Look:
    pick: Pick
    evidence: Evidence
    kept_before: int

    @property
    def visible(self) -> np.ndarray:
        return self.evidence.hidden < _VISIBLE

    @property
    def settled(self) -> bool:
        return self.pick.still and is_clear(self.evidence)

    def shows(self, content: int) -> np.ndarray:
        return self.visible & (self.evidence.content[:, content] > 0.5)

    def left_since(self, earlier: "_Look", colour: int) -> np.ndarray:
        return earlier.shows(colour) & self.shows(EMPTY)


class Sifter:
    def __init__(self, first: Evidence) -> None:
        self._known = first.content.copy()
        """Each square as it was when last visible in a kept frame."""
        self._shown = first.hidden < _VISIBLE
        self._tentative = not is_clear(first)
        self._kept = 0
        self._waiting: deque[_Look] = deque()
        self._landed_at = np.full(64, np.inf)
        self._previous: _Look | None = None
        self._spare: _Look | None = None
        """A clear frame that shows a change, but no piece put down."""

    def sift(self, pick: Pick, evidence: Evidence) -> Iterator[News]:
        """The evidence measures change from the latest frame that was yielded."""
        look = _Look(pick, evidence, self._kept)
        self._waiting.append(look)
        while len(self._waiting) > (0 if look.settled else _LOOK_AHEAD):
            yield from self._judge(self._waiting.popleft())

    def flush(self) -> Iterator[News]:
        """What is still held back, when the game's frames have run out."""
        while self._waiting:
            yield from self._judge(self._waiting.popleft())
        # The last piece to move may stand hidden behind another.
        if self._spare:
            yield self._keep(self._spare, np.zeros(64, bool))

    def _judge(self, look: _Look) -> Iterator[News]:
        if self._spare and self._is_answered(self._spare, look):
            yield self._keep(self._spare, np.zeros(64, bool))
        landed, changed = self._landed(look), self._changed(look)
        self._landed_at[look.visible & ~landed] = np.inf
        self._landed_at[landed] = np.minimum(self._landed_at[landed], look.pick.time)
        fleeting = np.zeros(64, bool)
        if look.settled:
            self._spare = look if changed.any() else None
            completes = self._tentative and not (changed & self._shown).any()
            wanted = landed.any() or completes or changed.sum() >= _UPHEAVAL
        else:
            undone = self._undone(changed & ~landed)
            lasting = self._lasting(look, landed) | self._taken(
                look, landed, changed & ~landed & ~undone
            )
            fleeting = (landed & ~lasting) | undone | self._in_the_air(look, lasting)
            wanted = lasting.any() and not self._is_shown_better(look, lasting)
            if is_clear(look.evidence) and changed.any() and not (landed | undone).any():
                self._spare = look
        if wanted:
            yield self._keep(look, fleeting)
        self._previous = look

    def _changed(self, look: _Look) -> np.ndarray:
        changed = abs(look.evidence.content - self._known).max(axis=1) > _OTHER_CONTENT
        if look.kept_before == self._kept:
            changed |= self._shown & (look.evidence.change > _A_CHANGE)
        return changed & look.visible

    def _landed(self, look: _Look) -> np.ndarray:
        left = (look.evidence.content[:, EMPTY] > 0.5) & (self._known[:, EMPTY] < 0.5)
        return self._changed(look) & ~left

    def _lasting(self, look: _Look, landed: np.ndarray) -> np.ndarray:
        """The landings that the next sight of their squares bears out."""
        lasting, unseen = np.zeros(64, bool), landed.copy()
        for later in self._waiting:
            same = abs(later.evidence.content - look.evidence.content).max(axis=1) < _OTHER_CONTENT
            if is_clear(look.evidence):  # Then it is no finger, though its colour may be misread.
                same |= ~(look.shows(EMPTY) | later.shows(EMPTY)) & (self._known[:, EMPTY] > 0.5)
            lasting |= unseen & self._landed(later) & same
            unseen &= ~later.visible
        return lasting | (unseen & (look.pick.still or is_clear(look.evidence)))

    def _taken(self, look: _Look, landed: np.ndarray, left: np.ndarray) -> np.ndarray:
        """The landings that the other side has captured by the next sight of their squares."""
        taken, unseen = np.zeros(64, bool), landed.copy()
        for later in self._waiting:
            for own, other in _SIDES:
                moved = (left & (self._known[:, own] > 0.5)).any()
                elsewhere = (self._landed(later) & later.shows(own) & ~landed).any()
                if moved and not elsewhere and later.left_since(look, other).any():
                    taken |= unseen & look.shows(own) & later.shows(other)
            unseen &= ~later.visible
        return taken

    def _in_the_air(self, look: _Look, lasting: np.ndarray) -> np.ndarray:
        """The squares just left by a side that has put nothing down."""
        lifted = np.zeros(64, bool)
        for colour in (WHITE, BLACK):
            if self._previous and not (lasting & look.shows(colour)).any():
                lifted |= look.left_since(self._previous, colour)
        return lifted

    def _is_answered(self, spare: _Look, look: _Look) -> bool:
        """Whether a piece that left in `spare` is still gone, and the other side has now moved."""
        gone = self._changed(spare) & spare.shows(EMPTY) & look.shows(EMPTY)
        return is_clear(look.evidence) and any(
            (gone & (self._known[:, own] > 0.5)).any() and look.left_since(spare, other).any()
            for own, other in _SIDES
        )

    def _undone(self, left: np.ndarray) -> np.ndarray:
        """The squares that seem left, but are as before at the next sight of them."""
        undone, unseen = np.zeros(64, bool), left.copy()
        for later in self._waiting:
            undone |= unseen & later.visible & ~self._changed(later)
            unseen &= ~later.visible
        return undone

    def _is_shown_better(self, look: _Look, lasting: np.ndarray) -> bool:
        for later in self._waiting:
            if any(later.left_since(look, colour).any() for colour in (WHITE, BLACK)):
                continue
            landed = self._landed(later)
            better = later.settled or later.evidence.hidden.sum() < look.evidence.hidden.sum() - 0.5
            if better and landed[lasting].all() and not landed[~self._landed(look)].any():
                return True
        return False

    def _keep(self, look: _Look, fleeting: np.ndarray) -> News:
        shown = look.visible & ~fleeting
        squares = np.flatnonzero(self._landed(look) & shown).tolist()
        landings = {s: min(float(self._landed_at[s]), look.pick.time) for s in squares}
        self._known[shown] = look.evidence.content[shown]
        self._landed_at[look.visible] = np.inf
        self._shown, self._tentative, self._spare = shown, not look.settled, None
        self._kept += 1
        return News(look.pick, landings, fleeting)
