#!/bin/sh
# Installed as /usr/local/bin/chessitize.

# Tokens are readable by the service alone, so only root can edit the list of players.
if [ "${1-}" = players ] && [ -z "${CHESSITIZE_STATE_DIR-}" ]; then
    case $(id -un) in
        root | chessitize) ;;
        *) exec sudo "$0" "$@" ;;
    esac
fi

# What a command adds to the state folder must stay writable by the service.
umask g+w
exec /opt/chessitize/venv/bin/chessitize "$@"
