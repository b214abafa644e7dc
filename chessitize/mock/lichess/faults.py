"""What can go wrong between a clock and lichess."""

import enum


class Fault(enum.Enum):
    """Spoils one request. See also `StandIn.unplugged`, `cut_streams` and `stall_streams`."""

    RESET = "the connection drops before lichess has the request"
    HANG = "nothing happens until the client gives up"
    LOST_REPLY = "lichess acts, and the connection drops"
    LATE_REPLY = "lichess acts, and nothing comes until the client gives up"
    CUT_REPLY = "lichess acts, and half of the reply arrives"
    TRICKLE = "lichess acts, and the reply comes a byte at a time without end"
    BAD_GATEWAY = "lichess acts, and its front server answers 502"
    UNAVAILABLE = "503"
    REJECTED_TOKEN = "401"
    RATE_LIMITED = "429"
    SIGN_IN_PAGE = "a Wi-Fi sign-in page with status 200"
    SIGN_IN_REDIRECT = "a redirect to a Wi-Fi sign-in page"
