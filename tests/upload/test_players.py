import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from upload.errors import UploadError
from upload.players import Link, Players


def test_names_match_whatever_their_case_spacing_and_composition(tmp_path):
    players = Players(tmp_path)
    players.add(" Zoe\u0308\r\nSmith ", link=Link("lip_a", "zoe"))
    players.add("ZOË  SMITH", publish=False)
    players.add("ann")
    assert players.names() == ["ann", "Zoë Smith"]
    zoe = players.roster().find("zoë smith")
    assert (zoe.link, zoe.publish) == (Link("lip_a", "zoe"), False)


def test_only_the_service_can_read_tokens(tmp_path):
    before = os.umask(0)
    try:
        Players(tmp_path).set_owner(Link("lip_" + "x" * 600))
    finally:
        os.umask(before)
    holders = [path for path in tmp_path.iterdir() if "lip_" in path.read_text()]
    assert [path.stat().st_mode & 0o777 for path in holders] == [0o600]


def test_the_environment_outranks_the_credential_and_that_the_stored_token(tmp_path):
    Players(tmp_path).set_owner(Link("lip_stored"))
    (tmp_path / "lichess-token").write_bytes(b"\xef\xbb\xbflip_credential\r\n")
    credential = {"CREDENTIALS_DIRECTORY": str(tmp_path)}
    environs = [{"LICHESS_TOKEN": ""}, credential, credential | {"LICHESS_TOKEN": "lip_given\n"}]
    tokens = [Players(tmp_path, each).roster().owner.token for each in environs]
    assert tokens == ["lip_stored", "lip_credential", "lip_given"]


def test_a_malformed_token_is_named_but_not_shown(tmp_path):
    with pytest.raises(UploadError, match="LICHESS_TOKEN") as raised:
        Players(tmp_path, {"LICHESS_TOKEN": "Bearer lip_secret"}).roster()
    assert "secret" not in str(raised.value)


@pytest.mark.parametrize("name", ["", " \n", "?", "x" * 81, "lip_AbCdEfGhIjKlMnOpQrSt"])
def test_bad_names_are_refused(tmp_path, name):
    with pytest.raises(UploadError, match="name"):
        Players(tmp_path).add(name)


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"version": 2}', "newer")])
def test_a_list_that_cannot_be_read_is_not_overwritten(tmp_path, content, message):
    (tmp_path / "players.json").write_text(content)
    with pytest.raises(UploadError, match=message):
        Players(tmp_path).add("Ann")
    assert (tmp_path / "players.json").read_text() == content


def test_players_added_at_the_same_time_are_all_kept(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Players(tmp_path).add(f"Player {n}"), range(20)))
    assert len(Players(tmp_path).names()) == 20
