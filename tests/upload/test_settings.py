import pytest

from upload.settings import BroadcastSettings, EventSettings, LichessSettings, StudySettings


@pytest.mark.parametrize(
    ("section", "values"),
    [
        (LichessSettings, {"url": "lichess.org"}),
        (LichessSettings, {"url": "https://lichess.org/api"}),
        (LichessSettings, {"url": "http://127.0.0.1:99999"}),
        (LichessSettings, {"url": "https://me:secret@lichess.org"}),
        (LichessSettings, {"timeout": 0}),
        (LichessSettings, {"timeout": float("nan")}),
        (EventSettings, {"board": -1}),
        (StudySettings, {"id": "https://lichess.org/study/abcd1234"}),
        (StudySettings, {"name": " "}),
        (BroadcastSettings, {"delay": 3601}),
        (BroadcastSettings, {"delay": 60, "round_id": "abcd1234"}),
    ],
)
def test_a_bad_value_names_its_key(section, values):
    with pytest.raises(ValueError, match=f"^{next(iter(values))}: "):
        section(**values)


def test_event_tags():
    assert EventSettings().tags() == {"Event": "Casual game", "Site": "?", "Round": "-"}
    tags = EventSettings("Open", "Leeds", round=3, board=12).tags()
    assert tags == {"Event": "Open", "Site": "Leeds", "Round": "3", "Board": "12"}
