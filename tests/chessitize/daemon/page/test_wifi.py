import pytest

from chessitize.daemon.page.wifi import Wifi
from chessitize.errors import ChessitizeError, UsageError
from tests.chessitize.live import wait_for
from tests.chessitize.web import nmcli

HOME, KEY = "Home: 2.4", "open sesame"


@pytest.fixture
def radio(tmp_path):
    return nmcli.install(tmp_path)


@pytest.fixture
def wifi(radio, tmp_path):
    return Wifi(str(tmp_path / "nmcli"))


def done(wifi):
    wait_for(lambda: not wifi.news.startswith(("Starting", "Stopping", "Joining")))
    return wifi.news


def test_the_hotspot_shows_the_qr_code_that_joins_it_and_stops_again(wifi, radio):
    wifi.choose("hotspot")
    done(wifi)
    made = radio()["connections"]["hotspot"]
    assert wifi.extras()[0].qr == f"WIFI:T:WPA;S:{made['ssid']};P:{made['password']};;"
    assert wifi.hotspot_address == "10.42.0.1"
    survey = wifi.survey()
    assert [(n["ssid"], n["secured"]) for n in survey["nearby"]] == [
        (HOME, True),
        ("Club\\Café", False),
    ]
    assert survey["known"] == []
    wifi.choose("wifi")
    assert (done(wifi), radio()["active"], wifi.extras()[0].qr) == ("The hotspot is off", None, "")


def test_a_wrong_password_brings_the_hotspot_back_and_spares_a_good_one(wifi, radio):
    wifi.add(HOME, KEY)
    assert done(wifi) == f"Joined {HOME}"
    assert wifi.survey()["nearby"][0]["joined"]
    wifi.choose("hotspot")
    done(wifi)
    wifi.add(HOME, "mistyped key")
    assert "Could not join" in done(wifi)
    assert radio()["active"] == "hotspot"
    assert [c.get("wifi-sec.psk") for c in radio()["connections"].values()] == [KEY, None]
    wifi.forget(HOME)
    assert wifi.survey()["known"] == []


def test_a_name_stays_one_argument_and_a_network_out_of_range_is_kept(wifi):
    wifi.add("--ask; $(x) 'a'", "")
    assert "Could not join" in done(wifi)
    assert wifi.survey()["known"] == ["--ask; $(x) 'a'"]


@pytest.mark.parametrize(
    ("ssid", "key"), [("", KEY), ("é" * 17, KEY), ("a\nb", ""), (HOME, "short")]
)
def test_what_no_network_can_have_is_refused(wifi, radio, ssid, key):
    with pytest.raises(UsageError):
        wifi.add(ssid, key)
    assert not radio()["connections"]


def test_a_missing_networkmanager_is_named(tmp_path):
    with pytest.raises(ChessitizeError, match="NetworkManager does not answer"):
        Wifi(str(tmp_path / "absent")).survey()
