from chessitize.daemon.loop import Loop


def test_a_job_that_fails_is_reported_and_the_next_one_runs():
    seen = []
    loop = Loop(seen.append)
    loop.post(lambda: 1 / 0)
    loop.post(lambda: seen.append("next"))
    loop.run(loop.stop, lambda: 60)
    assert "ZeroDivisionError" in seen[0]
    assert seen[1:] == ["next"]
