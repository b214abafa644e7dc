"""A stand-in for nmcli, with one radio. Its state is the JSON file named by its first argument."""

import json
import sys
import uuid
from pathlib import Path

AIR = {"Home: 2.4": "open sesame", "Club\\Café": ""}
ADDRESS = "10.42.0.1/24"


def install(folder):
    """Puts `nmcli` in the folder, and gives a function that reads its state."""
    state, script = folder / "nmcli.json", folder / "nmcli"
    state.write_text(json.dumps({"connections": {}, "active": None}))
    script.write_text(f'#!/bin/sh\nexec "{sys.executable}" -IS "{__file__}" "{state}" "$@"\n')
    script.chmod(0o755)
    return lambda: json.loads(state.read_text())


def terse(*cells):
    print(":".join(str(cell).replace("\\", "\\\\").replace(":", "\\:") for cell in cells))


def settings(words):
    return dict(zip(words[::2], words[1::2], strict=True))


def run(state, words):
    known, active = state["connections"], state["connections"].get(state["active"], {})
    match words:
        case ["--terse", "--fields", "IN-USE,SSID,SIGNAL,SECURITY", "device", "wifi", "list"]:
            for ssid, key in [*AIR.items(), ("", "hidden"), *AIR.items()]:
                terse("*" if active.get("ssid") == ssid else " ", ssid, 70, "WPA2" if key else "")
        case ["--terse", "--fields", "UUID,TYPE,NAME", "connection", "show"]:
            terse(uuid.UUID(int=0), "loopback", "lo")
            for each, connection in known.items():
                terse(each, "802-11-wireless", connection["con-name"])
        case ["--get-values", "NAME", "connection", "show", "--active"]:
            terse(active.get("con-name", "lo"))
        case ["--get-values", "IP4.ADDRESS", "connection", "show", "id", _]:
            terse(ADDRESS)
        case ["device", "wifi", "hotspot", *rest]:
            known["hotspot"], state["active"] = settings(rest), "hotspot"
        case ["connection", "add", "type", "wifi", *rest]:
            known[str(uuid.uuid4())] = settings(rest)
        case ["connection", "up", "uuid", each]:
            works = AIR.get(known[each]["ssid"]) == known[each].get("wifi-sec.psk", "")
            state["active"] = each if works else None
            return None if works else "Error: Connection activation failed: Secrets were required."
        case ["connection", "down", "id", name] if active.get("con-name") == name:
            state["active"] = None
        case ["connection", "delete", "uuid", each]:
            del known[each]
        case ["connection", "delete", "id", name] if (
            known.get("hotspot", {}).get("con-name") == name
        ):
            del known["hotspot"]
        case _:
            return f"Error: argument {words} not understood."
    return None


if __name__ == "__main__":
    _, file, _wait, _seconds, *arguments = sys.argv
    before = Path(file).read_text()
    error = run(content := json.loads(before), arguments)
    if json.dumps(content) != before:
        Path(f"{file}.new").write_text(json.dumps(content))
        Path(f"{file}.new").replace(file)
    sys.exit(error)
