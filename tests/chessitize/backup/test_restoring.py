import contextlib
import json
import os
import shutil
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from chessitize import places
from chessitize.commands import restore as command
from chessitize.journal.events import Amend, Send, Skip, Start
from tests.chessitize.live import status_when, toy_daemon, wait_for
from upload import files

WHY = "it comes from a backup, and may have been sent or skipped since"
EVERYWHERE = "[study]\nenabled = true\n[broadcast]\nenabled = true\n"


def rezipped(backup, change):
    """`change` edits a dict of the files."""
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members = change(members) or members
    with zipfile.ZipFile(backup, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return backup


def test_everything_comes_back_on_a_new_card_and_twice_changes_nothing(old, new, lichess):
    old.configure(EVERYWHERE)
    old.players.add("Zoë")
    old.play(1), old.play(2)
    old.send_all()
    (old.state / "choices.json").write_text('{"version": 1}')
    (old.state / "photos/0000000001-abcdef/files").mkdir(parents=True)
    for name in ("batch.json", "files/0.heic"):
        (old.state / "photos/0000000001-abcdef" / name).write_text(name)
    new.config.write_text("# As installed.\n[clock]\n")
    backup, requests = old.backup(), len(lichess.requests)
    assert "2 added" in new.run("restore", backup)
    assert (new.files(), new.config.read_text()) == (old.files(), old.config.read_text())
    assert "0 added, 0 brought up to date, 2 already here" in new.run("restore", backup)
    new.send_all()
    assert (new.files(), len(lichess.requests)) == (old.files(), requests)


@pytest.mark.parametrize(
    "settings", [EVERYWHERE, "import_games = false\n[broadcast]\nenabled=true"]
)
def test_a_game_that_was_unsent_then_is_held_until_somebody_asks(old, new, lichess, settings):
    old.configure(settings), new.configure(settings)
    game = old.play()
    backup = old.backup()
    old.change(game, Amend(result="0-1"))
    old.send_all()
    requests = len(lichess.requests)
    assert f"after the backup: {game.id}" in new.run("restore", backup)
    shutil.rmtree(new.state / "outbox")
    new.send_all()
    assert (len(lichess.requests), WHY in new.entry(game).note) == (
        requests,
        True,
    )
    new.change(game, Send())
    new.send_all()
    assert new.entry(game).state == "sent"


def test_what_was_held_skipped_or_private_stays_so(old, new, lichess):
    old.players.add("Shy", publish=False)
    held, skipped = old.play(1, result="*"), old.play(2, events=[Skip(True)])
    private = old.play(3, ("Shy", "Bo"))
    new.players.add("shy")
    assert "Never published, as in the backup: shy" in new.run("restore", old.backup())
    later = new.play(4, ("Shy", "Ann"))
    new.send_all()
    assert "no result" in new.entry(held).note
    new.change(held, Amend(result="1-0"))
    new.change(private, Send())
    new.send_all()
    states = [new.entry(game).state for game in (held, skipped, private, later)]
    assert (states, lichess.requests) == (["held", "skipped", "private", "private"], [])


def test_an_old_backup_undoes_nothing_that_has_happened_since(old, lichess):
    old.players.add("Cy")
    corrected, deleted = old.play(1), old.play(2)
    backup = old.backup()
    old.change(corrected, Amend(result="0-1"))
    old.run("games", "delete", deleted.id)
    old.players.add("Cy", publish=False)
    old.play(3)
    old.send_all()
    old.configure("[event]\nround = 2")
    before, settings = old.files(), old.config.read_text()
    assert "config.toml.restored" in old.run("restore", backup)
    old.send_all()
    assert before.items() < old.files().items() and old.config.read_text() == settings
    assert (len(lichess.imports), old.entry(deleted).state) == (2, "held")


def test_a_later_backup_brings_a_game_up_to_date_but_not_one_changed_here(old, new, lichess):
    games = old.play(1), old.play(2)
    new.run("restore", old.backup("--no-pictures"))
    new.change(games[1], Amend({"White": "Here"}))
    for game in games:
        old.change(game, Amend({"White": "There"}))
    old.send_all()
    said = new.run("restore", old.backup())
    assert "1 brought up to date" in said and f"differ: {games[1].id}" in said
    new.send_all()
    assert [game.summary().white for game in new.store.newest_first()] == ["Here", "There"]
    assert [new.entry(game).state for game in games] == ["sent", "held"]
    assert new.store.game(games[0].id).has_pictures and len(lichess.imports) == 2


def test_another_game_with_the_same_id_is_kept_and_a_damaged_one_mended(old, new):
    old.play(1), old.play(2)
    other, damaged = new.play(1, ("Cy", "Di")), new.play(2)
    damaged.journal.write_text(rest := damaged.journal.read_text()[9:])
    new.run("restore", old.backup())
    assert (other.record().names, damaged.record().names) == (("Cy", "Di"), ("Ann", "Bo"))
    assert damaged.journal.with_suffix(".damaged").read_text() == rest


def test_games_of_two_clocks_that_share_a_number_are_both_kept(old, new):
    old.play(1)
    new.store.game("000001-0000").append(Start(at=0, time="5+3"))
    assert "000001-0000 is in progress" in new.run("restore", old.backup(), status=1)
    new.play(2)
    new.run("restore", old.backup())
    assert "000001-0000 or 000001-abcd" in new.run("games", "1", status=1)


def test_a_power_cut_at_any_step_publishes_nothing_and_a_second_run_finishes(
    old, new, lichess, monkeypatch
):
    game, move = old.play(), files.move
    backup = old.backup()
    for steps in range(3):
        shutil.rmtree(new.state)
        left = iter(range(steps))

        def move_until_cut(*paths, left=left):
            if next(left, None) is None:
                raise KeyboardInterrupt
            move(*paths)

        with monkeypatch.context() as cut:
            cut.setattr(files, "move", move_until_cut)
            new.run("restore", backup, status=130 if steps < 2 else 0)
        new.send_all()
        new.run("restore", backup)
        new.send_all()
        assert (new.entry(game).state, lichess.requests) == ("held", [])


def _cut(backup):
    backup.write_bytes(backup.read_bytes()[:-30])


def _flip(backup):
    backup.write_bytes(backup.read_bytes().replace(b"picture 1 003", b"pictura 1 003"))


def _with(name, content):
    return lambda backup: rezipped(backup, lambda members: members | {name: content})


def _without(name):
    return lambda backup: rezipped(backup, lambda members: members.__delitem__(name))


def _link():
    link = zipfile.ZipInfo("games/000001-abcd/pictures/004.jpg")
    link.external_attr = 0o120777 << 16
    return link


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (_cut, "cut short"),
        (_flip, "003.jpg in it cannot be read"),
        (lambda backup: backup.write_text("1. e4 *"), "not a whole chessitize backup"),
        (lambda backup: backup.write_text(""), "not a whole chessitize backup"),
        (lambda backup: backup.unlink(), "No such file"),
        (_without("backup.json"), "not a whole chessitize backup"),
        (_without("games/000001-abcd/journal.jsonl"), "files are missing"),
        (_with("backup.json", '{"kind": "chessitize backup", "version": 2}'), "upgrade"),
        (_with("backup.json", '{"kind": "chessitize backup", "version": 1}'), "makes no sense"),
        (_with("games/000001-abcd/journal.jsonl", '{"version": 99}'), "upgrade"),
        (_with("players.json", "{"), "damaged"),
        (_with("../escaped", "x"), "leads outside"),
        (_with("games\\..\\..\\escaped", "x"), "leads outside"),
        (lambda backup: _with(f"{backup.parent}/escaped", "x")(backup), "leads outside"),
        (_with(_link(), "../../../../config.toml"), "leads outside"),
    ],
)
def test_a_bad_archive_is_refused_and_nothing_changes(old, new, tmp_path, spoil, message):
    old.players.add("Ann")
    old.play(), new.play(2), new.config.unlink()
    spoil(backup := old.backup())
    before = new.files()
    assert message in new.run("restore", backup, status=1)
    assert (new.files(), new.config.exists()) == (before, False)
    assert not list(tmp_path.rglob("escaped"))


def test_a_backup_that_was_unpacked_and_zipped_again_is_the_same(old, new):
    def as_a_mac_does(members):
        litter = {"__MACOSX/copy/._backup.json": "", "copy/games/.DS_Store": "", "copy/": ""}
        return {f"copy/{name}": each for name, each in members.items()} | litter

    old.play(), old.send_all()
    new.run("restore", rezipped(old.backup(), as_a_mac_does))
    assert new.files("games/**/*") == old.files("games/**/*")


def test_too_little_room_is_found_out_first(old, new, monkeypatch):
    old.play()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=3_000_000))
    assert "3 MB free" in new.run("restore", old.backup(), status=1)
    assert new.files() == {}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_under_sudo_the_service_owns_the_games_and_the_caller_the_backup(old, new, monkeypatch):
    old.play()
    monkeypatch.setenv("SUDO_UID", "1234"), monkeypatch.setenv("SUDO_GID", "1234")
    backup = old.backup()
    os.chown(new.state, 999, 998), new.state.chmod(0o2770), new.config.unlink()
    mask = os.umask(0o077)
    try:
        new.run("restore", backup)
    finally:
        os.umask(mask)
    found = {path.name: path.stat() for path in new.state.rglob("*")}
    assert {(each.st_uid, each.st_gid) for each in found.values()} == {(999, 998)}
    modes = [found[name].st_mode & 0o777 for name in ("pictures", "journal.jsonl", "players.json")]
    assert (modes, new.config.stat().st_mode & 0o777) == ([0o770, 0o660, 0o600], 0o644)
    assert backup.stat().st_uid == 1234
    monkeypatch.setattr(os, "geteuid", lambda: 1234)
    assert "use sudo" in new.run("restore", backup, status=1)


def test_the_service_is_stopped_meanwhile_and_another_daemon_never(
    old, new, opening_pictures, monkeypatch
):
    game, calls, running = old.play(), [], contextlib.ExitStack()
    backup = old.backup()

    def systemctl(verb):
        calls.append(verb)
        if verb == "stop":
            running.close()
        return True

    monkeypatch.setattr(command, "_systemctl", systemctl)
    with running:
        daemon = running.enter_context(toy_daemon(new.state, opening_pictures))
        assert "stop it, and restore again" in new.run("restore", backup, status=1)
        monkeypatch.setattr(places, "SYSTEM_STATE", new.state)
        daemon.ask("new")
        assert "being played" in new.run("restore", backup, status=1)
        assert (calls, game.id in new.store.ids()) == ([], False)
        daemon.ask("end", result="*")
        new.run("restore", backup)
    assert (calls, game.id in new.store.ids()) == (["is-active", "stop", "start"], True)


def test_the_first_releases_folder_comes_back_whole_and_sends_nothing(
    shared, old, new, lichess, opening_pictures
):
    with tarfile.open(shared / "released" / "25a7058.tar.xz") as archive:
        archive.extractall(old.folder, filter="data")
    expected = json.loads((old.folder / "expected.json").read_text())
    new.run("restore", old.backup())
    assert json.loads(new.run("players", "--json")) == expected["players"]
    assert new.files("games/*/pictures/*") == old.files("games/*/pictures/*")
    with toy_daemon(new.state, opening_pictures, lichess) as daemon:
        status = status_when(daemon, backlog=0, uploads_pending=0)
        wait_for(lambda: not set(new.store.unsettled()) - {status["game"]})
        for game in expected["games"]:
            shown = json.loads(new.run("games", game["id"], "--json"))
            if game["upload"] and game["upload"]["state"] == "held":
                game["upload"]["note"] = game["upload"]["note"].replace(". ", f", and {WHY}. ", 1)
            assert {key: shown[key] for key in game} == game
    for key in ("state", "game", "white_ms", "black_ms", "presses"):
        assert status[key] == expected["status"][key]
    assert lichess.requests == []


def test_faulty_settings_stop_neither_command_and_are_not_taken_for_none(old, new):
    old.play()
    old.config.write_text("[event]\nbord = 3")
    new.config.write_text("[event]\nruond = 3")
    assert "1 added" in new.run("restore", old.backup())
    assert "ruond" in new.config.read_text()
    assert "bord" in new.config.with_name("config.toml.restored").read_text()
