import pytest

from chessitize.mock.lichess.faults import Fault
from tests.upload.rig import make_game
from upload import pgntext


def test_a_game_is_imported_with_one_request_and_its_clock_times(rig, lichess):
    game = make_game(GameId="1")
    rig.submit(game)
    rig.run(60)
    assert lichess.requests == [("POST", "/api/import")]
    assert [(each.user, each.pgn) for each in lichess.imports] == [("owner", game.pgn)]
    assert rig.status()["games"][0]["url"] == lichess.imports[0].url


def test_submitting_again_sends_nothing(rig, lichess):
    rig.play()
    rig.restart()
    rig.play()
    assert len(lichess.requests) == 1


def test_two_games_that_are_alike_stay_two(rig, lichess):
    rig.play("1")
    rig.play("2")
    assert len(lichess.imports) == 2


@pytest.mark.parametrize(
    ("linked", "accounts"),
    [
        ({}, ["owner"]),
        ({"Jo Ann": "jo"}, ["jo"]),
        ({"JOANN": "joann"}, ["joann"]),
        ({"Jo Ann": "jo", "JoAnn": "joann"}, ["jo", "joann"]),
        ({"Jo Ann": "family", "JoAnn": "family"}, ["family"]),
        ({"Somebody else": "else"}, ["owner"]),
    ],
)
def test_linked_players_get_a_copy_each_and_the_owner_only_otherwise(
    rig, lichess, linked, accounts
):
    for name, account in linked.items():
        rig.link(name, account)
    rig.play(names=("Jo Ann", "JoAnn"))
    assert [each.user for each in lichess.imports] == accounts


def test_a_correction_after_a_lost_reply_does_not_change_the_text(rig, lichess):
    lichess.faults.append(Fault.LOST_REPLY)
    rig.play()
    with lichess.unplugged():
        rig.run(10)
        rig.play(result="0-1")
    rig.run(60)
    assert [pgntext.read_tags(each.pgn)["Result"] for each in lichess.imports] == ["1-0"]
    assert "games send 1" in rig.entry().note


def test_a_correction_made_while_offline_is_what_gets_imported(rig, lichess):
    with lichess.unplugged():
        rig.play()
        rig.play(result="0-1")
    rig.run(30)
    assert [pgntext.read_tags(each.pgn)["Result"] for each in lichess.imports] == ["0-1"]
    assert (rig.entry().state, rig.entry().note) == ("sent", "")


def test_a_corrected_game_is_imported_again_only_on_request(rig, lichess):
    rig.play()
    rig.play(result="0-1")
    rig.run(60)
    assert len(lichess.imports) == 1
    for _ in range(2):
        rig.send("1")
        rig.run()
        assert len(lichess.imports) == 2
        assert rig.entry().links() == {"import": lichess.imports[1].url}


def test_linking_a_player_after_a_lost_reply_makes_no_second_copy(rig, lichess):
    lichess.faults.append(Fault.LOST_REPLY)
    rig.play()
    rig.link("Ann")
    rig.run(30)
    assert [each.user for each in lichess.imports] == ["owner"]
    assert rig.entry().state == "sent"


def test_a_player_linked_while_offline_gets_the_game(rig, lichess):
    with lichess.unplugged():
        rig.play()
    rig.link("Ann")
    rig.run(30)
    assert [each.user for each in lichess.imports] == ["ann"]


def test_a_removed_players_copy_is_dropped(rig, lichess):
    rig.link("Ann")
    rig.link("Bob")
    lichess.faults.extend([None, Fault.REJECTED_TOKEN])
    rig.play()
    rig.queue.players.remove("Bob")
    rig.run(30)
    assert [each.user for each in lichess.imports] == ["ann"]
    assert rig.status()["pending"] == 0


@pytest.mark.parametrize(
    ("given", "sent"),
    [("rules infraction", "normal"), ("abandoned", "normal"), ("time forfeit", "time forfeit")],
)
def test_nobody_is_shown_as_a_cheat(rig, lichess, given, sent):
    rig.play(Termination=given)
    assert pgntext.read_tags(lichess.imports[0].pgn)["Termination"] == sent


def test_awkward_names_arrive_as_text(rig, lichess):
    name = 'O"Hara] [Result "0-1"] \\ 李&pgn=x'
    rig.link(name, "hara")
    rig.play(names=(name, "Bob"))
    tags = pgntext.read_tags(lichess.imports[0].pgn)
    assert (lichess.imports[0].user, tags["White"], tags["Result"]) == ("hara", name, "1-0")
    assert len(lichess.imports[0].moves) == 7
