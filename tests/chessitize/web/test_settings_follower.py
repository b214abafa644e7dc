from chessitize.config import Config
from chessitize.daemon.page.site import Site
from chessitize.overrides import Overrides
from chessitize.web import server
from chessitize.web.context import Context


def test_the_settings_are_read_again_only_when_their_file_may_have_changed(tmp_path, monkeypatch):
    def name_event(name):
        Overrides().changed(Config(), {"event": {"name": name}}).save(tmp_path)

    context = Context(Site(tmp_path, Config()))
    follow = server._SettingsFollower(context)
    for name in ("Spring", "Autumn"):
        name_event(name)
        follow()
        assert context.queue.settings.event.name == name
    monkeypatch.setattr(server, "is_settled", lambda _: True)
    follow()
    queue = context.queue
    follow()
    assert context.queue is queue
    name_event("Winter")
    follow()
    assert context.queue.settings.event.name == "Winter"
