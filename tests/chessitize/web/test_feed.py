from chessitize.web.feed import Feed


class Game:
    def __init__(self):
        self.now, self.looks = 50.0, 0
        self.live = {"ms": [60_000, 60_000], "rate": -1, "turn": "white", "moves": []}
        self.feed = Feed(self.look, lambda: self.now)

    def look(self):
        self.looks += 1
        return dict(self.live)

    def after(self, seconds, **changes):
        self.now += seconds
        self.live |= changes
        return self.feed.after("", patience=0)


def test_watchers_share_one_look():
    game = Game()
    assert len({game.after(0)["mark"] for _ in range(30)}) == game.looks == 1


def test_time_that_merely_runs_is_no_news():
    game = Game()
    first, later = game.after(0), game.after(2, ms=[58_020, 60_000])
    assert (later["mark"], later["ms"]) == (first["mark"], [58_000, 60_000])


def test_a_move_or_a_penalty_is_news():
    game = Game()
    seen = [
        game.after(0),
        game.after(1, ms=[59_000, 180_000]),
        game.after(1, ms=[58_000, 180_000], moves=["e4"]),
    ]
    assert len({live["mark"] for live in seen}) == 3
