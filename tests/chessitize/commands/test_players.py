import io
import json
import sys

import pytest

from chessitize.cli import main
from chessitize.config import state_dir
from chessitize.mock.lichess.server import StandIn
from upload.players import Players


@pytest.fixture(autouse=True)
def lichess(tmp_path, monkeypatch):
    with StandIn() as stand_in:
        (tmp_path / "config.toml").write_text(f'[lichess]\nurl = "{stand_in.url}"\ntimeout = 120\n')
        monkeypatch.setenv("CHESSITIZE_CONFIG", str(tmp_path / "config.toml"))
        yield stand_in


@pytest.fixture
def players(capsys, monkeypatch):
    def run(*arguments, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        assert main(["players", *arguments]) == status
        printed = capsys.readouterr()
        assert "lip_" not in (printed.out + printed.err).replace("starts with lip_.", "")
        return printed

    return run


def test_add_list_change_and_remove(players, lichess):
    players("add", "Ann", "--link", typed=f"\ufeff{lichess.add_account('ann99')}\r\n")
    players("add", "Bob", "--no-publish")
    players("add", "bob")
    assert players().out == "Ann: linked to ann99\nBob: never published\n"
    players("add", "Ann", "--unlink")
    assert "published like any others" in players("remove", "Bob").err
    listed = json.loads(players("--json").out)
    assert listed == [{"name": "Ann", "linked": False, "account": None, "publish": True}]
    assert "lip_" not in (state_dir() / "players.json").read_text()


@pytest.mark.parametrize(
    ("typed", "message"),
    [("lip_wrong", "lichess rejects"), ("", "no token"), ("my password", "not a lichess token")],
)
def test_a_bad_token_is_not_stored(players, typed, message):
    assert message in players("add", "Ann", "--link", typed=typed, status=1).err
    assert Players(state_dir()).names() == []


def test_a_token_given_offline_is_stored_and_checked_later(players, lichess):
    with lichess.unplugged():
        assert "unchecked" in players("owner", typed=lichess.add_account("club")).err
        assert "cannot be reached" in players("check", status=1).out
    assert players("check").out == "owner: The token works, for the account club.\n"
    lichess.accounts.tokens.clear()
    assert "chessitize players owner" in players("check", status=1).out
    players("owner", "--unlink")
    assert "There is no lichess token" in players("check", status=1).err


def test_the_token_links_need_no_request(players, lichess):
    assert players("link").out.count(f"{lichess.url}/account/oauth/token/create?") == 2
    assert lichess.requests == []


def test_removing_a_stranger_says_where_the_names_are(players):
    assert "`chessitize players` lists them" in players("remove", "Nobody", status=1).err
