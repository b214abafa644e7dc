"""Decides where a game has still to go, and with whose token. No I/O."""

from collections.abc import Iterable
from dataclasses import dataclass

from upload.game import Game
from upload.outbox import Delivery, Entry, State
from upload.players import Link, Player, Roster
from upload.settings import Settings

IMPORT, STUDY, BROADCAST = "import", "study", "broadcast"

NO_TOKEN = (
    "There is no lichess token, so games stay on this clock. "
    "Add one with `chessitize players owner`, or set LICHESS_TOKEN."
)
FORFEIT_NOTE = "A forfeit goes only to a broadcast."
OLD_ROUND_NOTE = "Its round was corrected, but it stays in the broadcast round that first got it."
NO_OWNER_TOKEN = (
    "Games wait for the lichess token of the clock's owner. "
    "Add it with `chessitize players owner`, or set LICHESS_TOKEN."
)


@dataclass(frozen=True)
class Job:
    destination: str
    """The key of the entry's delivery: "import", "import for NAME", "study" or "broadcast"."""
    link: Link | None
    player: str = ""


@dataclass(frozen=True)
class Plan:
    state: State
    note: str = ""
    jobs: tuple[Job, ...] = ()


def plan(entry: Entry, settings: Settings, roster: Roster) -> Plan:
    game = entry.game
    lasting = copies(entry, settings, roster)
    if settings.study.enabled and not game.is_forfeit and _is_behind(entry, STUDY):
        lasting.append(Job(STUDY, roster.owner))
    live = []
    if settings.broadcast.enabled and not game.has_computer and _is_behind(entry, BROADCAST):
        live.append(Job(BROADCAST, roster.owner))

    if not lasting and not live:
        return _outcome(entry)
    if entry.skipped:
        return Plan(
            "skipped", f"Its upload was skipped. `chessitize games send {game.id}` sends it."
        )
    if shy := entry.private or unpublished_player(names(game), roster):
        return Plan("private", f"{shy} chose never to be published.")
    doubtful, asked = settings.lichess.hold_doubtful, entry.requests > 0
    reasons = game.reason_to_hold(hold_doubtful=doubtful, asked=asked), entry.hold
    reason = ", and ".join(filter(None, reasons))
    if entry.hold or (lasting and reason):
        # Spectators have followed the game so far, so the broadcast gets its end, unless what
        # became of the game is unknown.
        fix = f"`chessitize games send {game.id}` sends it as it is"
        note = f"Held for review, because {reason}. {fix}"
        note += ", as a second game." if _was_imported_otherwise(entry) else "."
        return Plan("held", note, tuple(job for job in live if job.link and not entry.hold))
    return _waiting(entry, live + lasting, roster)


def unpublished_player(names: Iterable[str], roster: Roster) -> str:
    return next((each.name for each in map(roster.find, names) if each and not each.publish), "")


def imports_of(entry: Entry) -> dict[str, Delivery]:
    return {name: each for name, each in entry.deliveries.items() if name.startswith(IMPORT)}


def token_advice(roster: Roster, player: str, fault: str) -> str:
    """What to do about the token of `player`, or of the owner."""
    if player:
        fix = f"Give a new one with `chessitize players add --link -- {_quoted(player)}`."
        return f"The lichess token of {player} {fault}. {fix}"
    if roster.owner_source:
        fix = "Put a new one there and restart the clock; `chessitize players link` shows how."
        return f"The token in {roster.owner_source} {fault}. {fix}"
    return f"The owner's lichess token {fault}. Give a new one with `chessitize players owner`."


def names(game: Game) -> tuple[str, str]:
    return game.white or game.tags.get("White", ""), game.black or game.tags.get("Black", "")


def copies(entry: Entry, settings: Settings, roster: Roster) -> list[Job]:
    """The imports that are still to be made, with those that wait for a token."""
    if not settings.lichess.import_games or entry.game.is_forfeit:
        return []
    begun = imports_of(entry)
    if not any(each.text for each in begun.values()):
        return _recipients(entry.game, roster)
    # Once a copy may be on lichess, linking or renaming a player must not make another.
    jobs = []
    for destination, delivery in begun.items():
        player = roster.find(delivery.player)
        if not delivery.player and not delivery.link:
            jobs.append(Job(destination, roster.owner))
        elif player and _gets_copy(player, entry.game) and not delivery.link:
            jobs.append(Job(destination, player.link, player.name))
    return jobs


def _recipients(game: Game, roster: Roster) -> list[Job]:
    by_account: dict[str, Job] = {}
    for player in filter(None, map(roster.find, names(game))):
        if _gets_copy(player, game):
            job = Job(f"{IMPORT} for {player.name}", link := player.link, player.name)
            by_account.setdefault((link.account or link.token) if link else job.destination, job)
    return list(by_account.values()) or [Job(IMPORT, roster.owner)]


def _gets_copy(player: Player, game: Game) -> bool:
    return bool(player.link) or game.id in player.owed


def _is_behind(entry: Entry, destination: str) -> bool:
    delivery = entry.deliveries.get(destination, Delivery())
    return not delivery.link or delivery.revision != entry.game.revision


def _waiting(entry: Entry, jobs: list[Job], roster: Roster) -> Plan:
    notes = [entry.deliveries.get(job.destination, Delivery()).problem for job in jobs if job.link]
    notes += [_signed_out(job.player) for job in jobs if job.player and not job.link]
    if not all(job.link or job.player for job in jobs):
        notes.append(NO_OWNER_TOKEN if roster.has_token() else NO_TOKEN)
    return Plan("waiting", next(filter(None, notes), ""), tuple(job for job in jobs if job.link))


def _signed_out(player: str) -> str:
    fix = f"Give one with `chessitize players add --link -- {_quoted(player)}`."
    return f"The lichess token of {player} was removed, so their copy waits. {fix}"


def _quoted(name: str) -> str:
    return "'" + name.replace("'", "'\\''") + "'"


def _outcome(entry: Entry) -> Plan:
    if not entry.links():
        note = FORFEIT_NOTE if entry.game.is_forfeit else "It has no destination."
        return Plan("kept", note)
    notes = [OLD_ROUND_NOTE] if "Round" in entry.first_tags else []
    if _was_imported_otherwise(entry):
        again = f"`chessitize games send {entry.game.id}` imports it again, as a second game."
        notes.append(f"It was changed after its import. {again}")
    return Plan("sent", " ".join(notes))


def _was_imported_otherwise(entry: Entry) -> bool:
    revisions = {each.revision for each in imports_of(entry).values() if each.link}
    return bool(revisions - {entry.game.revision})
