"""Messages for somebody with a phone and no terminal.

A message is written once, with a terminal's remedy. It reaches the page as plain text: over the
daemon's socket, from a helper process, or from a record that an earlier release stored. So it is
reworded here, as it leaves: the cause stays, and the remedy becomes a screen or a person.
`test_wording.py` reads the source, and fails for a message that needs a row and has none.
"""

import re
from functools import lru_cache
from typing import Any

KEEPER = "Whoever looks after this clock"
_CAN_MEND = f"{KEEPER} can mend that."
_keeper = KEEPER.lower()

MESSAGE_KEYS = frozenset(
    {"advice", "error", "hold", "message", "news", "note", "notes", "problem", "problems"}
    | {"reason", "remark", "said", "trouble", "troubles", "warnings"}
)
"""The keys of a reply whose text is a message. Names and other users' text are left alone."""
_FAULT_KEYS = "faults", "edit_faults"

# A terminal's words, as a regular expression, and the page's.
_REMEDIES = {
    # Games
    r"start one with `chessitize new`": "start one under Set up",
    r"finish it with `chessitize end RESULT`, or with .* no result": "end it first, under Live",
    r"`chessitize end` it first": "end it first, under Live",
    r"to correct it, run `chessitize games edit .*`": "correct its result under Games",
    r"`chessitize games edit last --result` corrects it": "correct its result under Games",
    r"add --played if it was played out": "if it was played out, choose Played, no forfeit",
    r"`chessitize games \S+` shows it as it stands": "open it again to see it as it stands",
    r"run `chessitize games undo \S+` first": "undo that first, in the later game",
    r"`chessitize games` lists the ids": "look for it under Games",
    r"`chessitize games` lists them": "Look for it under Games",
    r"`chessitize transcribe .*` may still read": f"{_keeper} may still be able to read",
    r"edit a copy of .* to keep pictures for longer": "download its PGN, and correct that",
    r"say where the first game ends, with --plies or --press": "choose its last move first",
    r"Use `chessitize transcribe`": "Send it in parts, or scale it down",
    r"Give it in quotes, such as '(.*)'": r"One looks like this: \1",
    r"Give x,y of the playing area's outer corners at": "Put them on the outer corners of",
    # Uploads
    r"`chessitize games --held` says why": "Each says why under Games",
    r"`chessitize games send \S+` sends it as it is": "It can be sent as it is",
    r"`chessitize games send \S+` sends it": "It can still be sent",
    r"`chessitize games send \S+` imports it again": "It can be imported again",
    r"To stop trying: `chessitize games skip \S+`": "The clock tries again every hour",
    r"Add (one|it) with `chessitize players owner`, or set LICHESS_TOKEN": (
        "The owner can sign in under Settings"
    ),
    r"Give a new one with `chessitize players owner`": "The owner can sign in again under Settings",
    r"Give (a new )?one with `chessitize players add --link .*`": (
        "They can sign in again under Settings"
    ),
    r"The token in (LICHESS_TOKEN|the service's lichess-token credential)": "The owner's token",
    r"Put a new one there and restart the clock; `chessitize players link` shows how": (
        f"{KEEPER} set it, and can replace it"
    ),
    r"^.* does not hold a lichess token. Put only the token there": (
        f"What was set as the owner's lichess token is not one. {KEEPER} can replace it"
    ),
    r"`chessitize players` lists them": "They may have been removed",
    r"Delete it and add the players again with `chessitize players add`.": _CAN_MEND,
    r"check `\w+` under \[\w+\]": f"{_keeper} can correct that in its settings file",
    r", and `url` under \[lichess\]": f". {KEEPER} can check which server it is set to",
    r"Run the command as the service's user: sudo .*": _CAN_MEND,
    r"See the log.": "The report under Settings has the details.",
    # Opponents
    r"sign in on the page, or use `chessitize players`": "sign in under Settings",
    r"(?<=: )see the log$": "the report under Settings has the details",
    r"(Install it again, or correct|Correct|Install Stockfish .*) \[engine\] program .*": _CAN_MEND,
    # The device
    r"(?<=text) in quotes|,? without quotes": "",
    r"\[clock\] buzzer: \[pins\] .*": f"the buzzer's pin is taken; {_keeper} can choose another",
    r"free some space, or lower \[storage\] pictures_mb": "delete some games or uploads",
    r"with `chessitize doctor --report FILE` or from the page's Settings": (
        "with the report under Settings"
    ),
    r"its log has the details": "the report under Settings has the details",
    r"; upgrade chessitize( to use it)?": f"; {_keeper} can upgrade it",
    r"Upgrade to use it.": f"{KEEPER} can upgrade it.",
    r"run the installer again, .*": f"{_keeper} can give it that right",
    r"Set it with raspi-config.": f"{KEEPER} can set it.",
    r"start one with `chessitize run`, or set CHESSITIZE_STATE_DIR .*": f"{_keeper} can start it",
    r"see `chessitize status` before": "look at Live before",
    r"(stop it, or )?set CHESSITIZE_STATE_DIR to .*": f"{_keeper} can mend that",
    r"press one, or use `chessitize run --mock`": "press one",
    r"check its wires, (and run|that I2C is on).*": f"{_keeper} can check its wires and set-up",
    r"with acknowledges = false, .*": f"{_keeper} can check its set-up",
    r"Run `sudo apt install python3-picamera2`, .*": _CAN_MEND,
    r"Remove pip's numpy and use the one from apt.": _CAN_MEND,
    r"; `rpicam-hello --list-cameras` shows what is attached": "",
    r"close other programs that use it, join the group .*": "and close other programs that use it.",
}
_UNFORESEEN = re.compile(r"(?:(?<=[.;] )|^)(?:(?![.;] ).)*`(?:chessitize|sudo) .*")


def with_page_remedy(message: str) -> str:
    for terminal, page in _REMEDIES.items():
        message = re.sub(terminal, page, message)
    return message


@lru_cache(64)
def for_phone(message: str) -> str:
    """A command for which there is no row, as in an old record, goes with its clause."""
    message = with_page_remedy(message)
    if found := _UNFORESEEN.search(message):
        cause = message[: found.start()].rstrip(".; ")
        return f"{cause}. {_CAN_MEND}" if cause else _CAN_MEND
    return message


def fault_for_phone(fault: str) -> str:
    """Where the settings file is wrong. What to type there is for whoever can open it."""
    cause = re.sub(r"; (?!did you mean [\w-]+\?$).*", "", fault)
    return re.sub(r": give .*", ": this value will not do", cause)


def reworded(reply: Any, key: str = "") -> Any:
    """A reply with each of its messages as a phone should have it."""
    if isinstance(reply, dict):
        return {name: reworded(value, name) for name, value in reply.items()}
    if isinstance(reply, list | tuple):
        return [reworded(each, key) for each in reply]
    if not (reply and isinstance(reply, str)):
        return reply
    if key in _FAULT_KEYS:
        return fault_for_phone(reply)
    return for_phone(reply) if key in MESSAGE_KEYS else reply
