from dataclasses import asdict

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chessitize.config import Config, ConfigError, load_config
from chessitize.salvage import MOST_FAULTS, read_config
from tests.chessitize.test_config import KEYS, TEXTS, VALUES
from tests.fuzzing import mangled

SOUND = """\
[clock]
time = "15+10"
[pins]
left = 4
right = 13
[display]
driver = "sh1106"
[event]
name = "Thursday"
board = 4
[study]
name = "Club games"
[storage]
pictures_mb = 9000
[web]
listen = "network"
"""
HELD = {
    "clock.time": "15+10",
    "pins.left": 4,
    "pins.right": 13,
    "display.driver": "sh1106",
    "event.name": "Thursday",
    "event.board": 4,
    "study.name": "Club games",
    "storage.pictures_mb": 9000,
    "web.listen": "network",
}
NO_PRUNING = {"storage.pictures_mb": 10**9, "storage.reserve_mb": 0}
CAUTIOUS = NO_PRUNING | {"storage.crop": False, "web.listen": "loopback"}


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "c.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_config(path)

    return read


def changed(config):
    """The keys that do not have their default."""
    now = asdict(config)
    return {
        f"{name}.{key}": now[name][key]
        for name, keys in asdict(Config()).items()
        for key in keys
        if now[name][key] != keys[key]
    }


def held_but(*lost):
    return {key: value for key, value in HELD.items() if key not in lost}


def test_a_sound_file_has_no_fault(read):
    assert (changed(read(SOUND)), read(SOUND).faults) == (HELD, ())


@pytest.mark.parametrize(
    ("old", "new", "lost", "fault"),
    [
        ("board", "bord", "event.board", "line 10: [event] bord: there is no such key; did you"),
        ("board = 4", 'board = "4"', "event.board", 'line 10: [event] board: "4" will not do'),
        ("board = 4", "board = 1000", "event.board", "line 10: [event] board: give a number"),
        ("board = 4", "board 4", "event.board", "line 10: [event] board is not valid TOML"),
        ("board = 4", "board = 0x" + "f" * 5000, "event.board", "line 10: [event] "),
        ("board = 4", "board = [\n4,\n]", "event.board", "line 10: [event] board: [4] will not"),
        ("board = 4", "board = 4\nboard = 5", "", "line 11: [event] board: it is given twice"),
        ("board = 4", "[event]\nboard = 4", "", "line 10: [event] is there twice"),
        ('"15+10"', '"soon"', "clock.time", "line 2: [clock] time: 'soon' is not a time control"),
        ('"15+10"', "15+10", "clock.time", "line 2: [clock] time is not valid TOML"),
        ('"15+10"', "“15+10”", "clock.time", "with straight quotes"),
        ('"15+10"', '"15+10', "clock.time", "line 2: [clock] time is not valid TOML"),
        ("[clock]\n", "", "clock.time", "line 1: time is outside any section; put it under"),
        ("[clock]", "[clok]", "clock.time", "line 1: there is no section [clok]; did you mean"),
        ("left = 4", "left = 40", "pins.left", "line 4: [pins] left: 40 is out of range"),
        ("left = 4", "left = 2", "pins.left", "line 4: [pins] left: GPIO2 is SDA of the displays'"),
        ("left = 4", "left = 22", "pins.left", "line 4: [pins] select: GPIO22 is also left"),
        ("right = 13", "right = 4", "pins.right", "line 5: [pins] right: GPIO4 is also left"),
        ('"sh1106"', '"sh1106"\nleft_address = 0x3D', "", "line 8: [display] right_address: the"),
        ("left = 4", "left\xa0= 4", "", "line 4: this line has a no-break space"),
        ("[pins]", "[pin]", "", "line 3: there is no section [pin]"),
        ("[display]", "[display", "", "line 6: this is no section header; write [display] in"),
    ],
)
def test_a_fault_costs_its_own_key_alone(read, old, new, lost, fault):
    config = read(SOUND.replace(old, new))
    assert changed(config) == held_but(lost)
    assert [fault in str(each) for each in config.faults] == [True], config.faults


@pytest.mark.parametrize(
    "header",
    ["[study", "study]", "study", "Study:", "(study)", "[[study]]", "[study] x", "[stdy]", "[]"],
)
def test_keys_under_a_faulty_header_stay_out_of_the_section_above(read, header):
    config = read(SOUND.replace('name = "Thursday"\n', "").replace("[study]", header))
    assert changed(config) == held_but("event.name", "study.name")
    assert [fault.line for fault in config.faults] == [10]


def test_several_faults_are_all_named_in_the_order_of_the_file(read):
    config = read(SOUND.replace("left = 4", "left = 99").replace("board", "bord") + "port = 80x\n")
    assert changed(config) == held_but("pins.left", "event.board")
    assert [f.place for f in config.faults] == ["[pins] left", "[event] bord", "[web] port"]


def test_a_text_of_several_lines_is_not_taken_for_keys(read):
    config = read('[event]\nname = """\n[web]\nport = 1"""\nbord = 1')
    assert changed(config) == {"event.name": "[web]\nport = 1"}


def test_dotted_keys_and_inline_tables_hold(read):
    config = read('web = {port = 81, prot = 1}\npins.left = 4\nevent.board = "x"')
    assert (changed(config), len(config.faults)) == ({"web.port": 81, "pins.left": 4}, 2)


@pytest.mark.parametrize("left", ["left = 2", "left = 99", "lfet = 27", "left = 27x"])
def test_a_button_whose_default_pin_is_anothers_has_none(read, left):
    config = read(f"[pins]\n{left}\nright = 17")
    assert (config.pins.left, config.pins.right, len(config.faults)) == (None, 17, 1)


def test_a_default_pin_that_the_display_needs_is_given_up(read):
    config = read('[display]\ndriver = "ssd1322"\ndc_pin = 22')
    assert (config.pins.select, config.display.dc_pin) == (None, 22)
    assert list(map(str, config.faults)) == [
        "[pins] select: GPIO22 is the display's dc_pin; choose a free pin"
    ]


@pytest.mark.parametrize(
    ("old", "new", "instead"),
    [
        ("9000", '"9000"', NO_PRUNING),
        ("9000", "9 GB", NO_PRUNING),
        ("9000", "-1", NO_PRUNING),
        ("9000", "1\npictures_mb = 9000", NO_PRUNING),
        ("pictures_mb", "picture_mb", NO_PRUNING),
        ("pictures_mb", "keep", NO_PRUNING | {"storage.crop": False}),
        ("[storage]", "[disk]", NO_PRUNING),
        ("[storage]\n", "", NO_PRUNING),
        ("9000", "9000\nreserve_mb = none", {"storage.reserve_mb": 0}),
        ("9000", "9000\ncrop = no", {"storage.crop": False}),
        ('"network"', '"of"', {"web.listen": "loopback"}),
        ('listen = "network"', 'bind = "off"', {"web.listen": "loopback"}),
        ("[web]", "[web", {"web.listen": "loopback"}),
        ("[web]\n", "[web] ", {"web.listen": "loopback"}),
        ('"network"', '"off"\nlisten = "network"', {"web.listen": "off"}),
        ('"network"', '"network"\nbind = 1', {}),
    ],
)
def test_no_default_deletes_pictures_or_opens_the_page(read, old, new, instead):
    assert changed(read(SOUND.replace(old, new))) == HELD | instead


def test_a_fault_elsewhere_leaves_the_page_on_the_network_and_pruning_on(read):
    assert changed(read("[lichss]\nimport_games = false\n[web]\nprot = 1")) == {}


@pytest.mark.parametrize(
    ("content", "lost", "fault"),
    [
        (SOUND.encode("utf-16"), "", "save it as UTF-8"),
        (SOUND.replace("Thursday", "Café").encode("cp1252"), "event.name", "line 9: this is not"),
        (SOUND.replace("= 13", "= 13 # à droite").encode("cp1252"), "", "line 5: this is not"),
        (SOUND.replace("\n", "\r"), "", "not valid TOML"),
        ("\ufeff" + SOUND.replace("board", "bord").replace("\n", "\r\n"), "event.board", "line 10"),
    ],
    ids=["utf-16", "latin value", "latin comment", "returns", "notepad"],
)
def test_a_file_as_people_save_it_keeps_its_keys(read, content, lost, fault):
    config = read(content)
    assert changed(config) == held_but(lost)
    assert [fault in str(each) for each in config.faults] == [True]


def test_of_a_file_too_large_the_start_holds(read):
    config = read("[pins]\nleft = 4\n" + "#\n" * 60_000)
    assert changed(config) == {"pins.left": 4} | CAUTIOUS
    assert "over 100000 bytes" in str(*config.faults)


def test_a_file_that_cannot_be_read_gives_cautious_defaults(tmp_path):
    config = read_config(tmp_path)
    assert (changed(config), "cannot read" in str(*config.faults)) == (CAUTIOUS, True)


def test_some_other_file_is_given_up_on(read):
    config = read("1. e4 e5\n" * 10_000)
    assert (changed(config), len(config.faults)) == (CAUTIOUS, MOST_FAULTS + 1)


@pytest.mark.parametrize("line", ["token = lip_secret", 'token = "lip_secret"', "lip_secret"])
def test_no_fault_quotes_a_token(read, line):
    (fault,) = read(f"[lichess]\n{line}").faults
    assert "secret" not in repr(fault)


NUMBERS = ["2", "8", "17", "22", "24", "25", "27", "60", "61"]
PINS = [key for key in KEYS if key.startswith("pins.") or key.endswith(("_pin", "_address"))]
LINES = (
    st.tuples(st.sampled_from(KEYS), st.sampled_from(VALUES + TEXTS))
    | st.tuples(st.sampled_from(PINS), st.sampled_from(NUMBERS))
    | st.just(("display.driver", '"ssd1322"'))
).map(" = ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(LINES, max_size=12).map("\n".join) | mangled(SOUND.encode()))
def test_any_file_gives_settings_with_faults_just_when_it_would_be_refused(read, tmp_path, content):
    config = read(content)
    try:
        assert load_config(tmp_path / "c.toml") == config
    except ConfigError:
        assert config.faults
