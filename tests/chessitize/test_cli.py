import io
import re

import pytest

from chessitize import cli


def leave(capsys, *arguments):
    with pytest.raises(SystemExit) as leaving:
        cli.main(arguments)
    return leaving.value.code, *capsys.readouterr()


def test_help_lists_every_command(capsys):
    status, out, _ = leave(capsys, "--help")
    assert (status, re.findall(r"^    (\w+)", out, re.MULTILINE)) == (0, list(cli.COMMANDS))


def test_the_version(capsys):
    status, out, _ = leave(capsys, "--version")
    assert (status, re.sub(r"\d+", "N", out)) == (0, "chessitize N.N.N\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "COMMAND"), (["prss"], "press"), (["--json", "status"], "COMMAND"), (["press"], "color")],
)
def test_wrong_usage_exits_2(capsys, arguments, message):
    status, out, err = leave(capsys, *arguments)
    assert (status, out, message in err) == (2, "", True)


def test_a_name_that_the_terminal_cannot_show_is_no_error(monkeypatch):
    terminal = io.TextIOWrapper(io.BytesIO(), "latin-1")
    monkeypatch.setattr("sys.stdout", terminal)
    assert cli.main(["players", "add", "Zoë 李"]) == 0
    assert "Zoë ?" in terminal.buffer.getvalue().decode("latin-1")
