"""Keeps each game as one chapter of a study, with its annotations once it has been analysed.

Every call adds a chapter, so the study is read before each one: that tells whether a lost reply
left the chapter there, and whether there is room.
"""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from upload import annotations, dialect, files, pgntext
from upload.errors import BadToken, Missing, Refused
from upload.game import Game
from upload.lichess import Chapter, Lichess
from upload.links import SCOPES
from upload.queue import Receipt
from upload.routing import STUDY
from upload.settings import AFTER_EVENT, StudySettings, title_for

MOST_CHAPTERS = 64
_EARLIER_KEPT = 4
_CORRECTED_TAGS = "Event Site Date Round Board White Black Result TimeControl Termination"


@dataclass
class _Current:
    """The study that takes new games."""

    made_for: list[str]
    study: str = ""
    number: int = 1
    namesakes: list[str] | None = None
    """While it is being made, the studies that had its name before."""
    earlier: list["_Current"] = field(default_factory=list)
    """Those of the events before, to which a late game may belong."""


class Studies:
    def __init__(self, folder: Path, settings: StudySettings) -> None:
        self._path, self._state_dir = folder / "study.json", folder.parent
        self._settings = settings

    def deliver(self, lichess: Lichess, receipt: Receipt) -> None:
        """One step: the game is delivered, or else the way is cleared for the next step."""
        with receipt.editing():  # An analysis is stored under the same lock.
            text = annotations.for_study(self._state_dir, receipt.game)
        current = self._load(lichess, receipt.game)
        study = receipt.delivery.place or current.study or self._create(lichess, current)
        chapters = self._read(lichess, study)
        chapter = _find(found := chapters or [], receipt)
        if chapter is None and (chapters is None or len(chapters) >= MOST_CHAPTERS):
            if study == current.study:
                self._save(
                    _Current(current.made_for, "", current.number + 1, None, current.earlier)
                )
            receipt.record(place="", link="")
            return
        game, pgn = receipt.game, dialect.for_lichess(text)
        if chapter is None:
            mark = receipt.delivery.text or _mark(game)
            self._record(receipt, text, place=study, text=mark, link="")
            pgn = pgntext.with_tags(pgn, {"GameId": mark})
            chapter = lichess.add_chapter(study, _title(game, mark), pgn)
        elif receipt.delivery.revision != game.revision:
            if any(each.id == chapter and _start(each.tags) != _start(game.tags) for each in found):
                # A chapter keeps its variant and start position, so the next step makes another.
                lichess.delete_chapter(study, chapter)
                return receipt.record(place=study, link="")
            receipt.record(place=study, text=receipt.delivery.text or _mark(game), revision="")
            told = pgntext.read_tags(pgn)
            tags = {name: told.get(name, "") for name in _CORRECTED_TAGS.split()}
            lichess.replace_chapter(study, chapter, pgn, tags)
        link = f"{lichess.url}/study/{study}/{chapter}"
        self._record(receipt, text, link=link, problem="")

    def _record(self, receipt: Receipt, sent: str, **changes: str) -> None:
        """An analysis that has ended since `sent` was made leaves the chapter behind."""
        with receipt.editing() as entry:
            is_latest = annotations.for_study(self._state_dir, receipt.game) == sent
            vars(entry.delivery(STUDY)).update(changes, revision=receipt.game.revision * is_latest)

    def _read(self, lichess: Lichess, study: str) -> list[Chapter] | None:
        """None if a study of our making has been deleted."""
        try:
            return lichess.chapters(study)
        except Missing:
            if study == self._settings.id:
                raise Refused(f"there is no study {study}; check `id` under [study]") from None
            return None

    def _create(self, lichess: Lichess, current: _Current) -> str:
        name = pgntext.one_line(current.made_for[3])
        name += f" {current.number}" if current.number > 1 else ""
        found = lichess.studies_named(current.made_for[0], name)
        if current.namesakes is None:
            current.namesakes = found
            self._save(current)
        ours = [study for study in found if study not in current.namesakes]
        current.study = ours[0] if ours else lichess.create_study(name, self._settings.visibility)
        self._save(current)
        return current.study

    def _load(self, lichess: Lichess, game: Game) -> _Current:
        account = lichess.account()
        if not account.scopes.issuperset(SCOPES):
            raise BadToken(f"lacks the scopes {' and '.join(SCOPES)}")
        settings = self._settings
        name = settings.name if settings.id else title_for(settings.name, game.tags)
        name = StudySettings.name if name == AFTER_EVENT else name
        made_for = [account.name, lichess.url, settings.id, name, settings.visibility]
        latest = files.read_as(self._path, _Current)
        known = [replace(latest, earlier=[]), *latest.earlier] if latest else []
        current = next(
            (e for e in known if e.made_for == made_for), _Current(made_for, settings.id)
        )
        return replace(current, earlier=[e for e in known if e is not current][:_EARLIER_KEPT])

    def _save(self, current: _Current) -> None:
        files.write_json(self._path, asdict(current))


def _start(tags: Mapping[str, str]) -> tuple[bool, list[str]]:
    """The variant, the pieces and the side to move. lichess may spell the rest its own way."""
    return pgntext.is_chess960(tags), tags.get("FEN", pgntext.USUAL_START).split()[:2]


def _mark(game: Game) -> str:
    return pgntext.digest(game.id, game.pgn)


def _title(game: Game, mark: str) -> str:
    # The mark is in the title too, because not every version of lichess keeps the tag.
    names = (pgntext.one_line(game.tags.get(side, "?"))[:16] for side in ("White", "Black"))
    return f"{' - '.join(names)} ({mark})"


def _find(chapters: list[Chapter], receipt: Receipt) -> str | None:
    mark = receipt.delivery.text or _mark(receipt.game)
    for chapter in chapters:
        if (
            chapter.tags.get("GameId") == mark
            or chapter.tags.get("ChapterName", "").endswith(f"({mark})")
            or receipt.delivery.link.endswith(f"/{chapter.id}")
        ):
            return chapter.id
    return None
