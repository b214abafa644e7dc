#!/bin/sh
# Installs or updates chessitize on Raspberry Pi OS Lite, Bookworm or Trixie:
#     sudo systemd/install.sh
# Games and settings are kept. If it fails, or the new version does not start, the version already
# installed goes on working.
set -eu
umask 022

here=$(cd "$(dirname "$0")" && pwd)
prefix=/opt/chessitize
boot_config=/boot/firmware/config.txt
packages="dnsmasq-base fairy-stockfish fonts-dejavu-core i2c-tools iw libopenblas0-serial
    pgn-extract polkitd python3-av python3-numpy python3-opencv python3-pil python3-venv rfkill
    stockfish tzdata wireless-regdb"
pi_packages="python3-lgpio python3-picamera2 python3-rpi-lgpio python3-spidev"
scratch=
unfinished=
reboot=

say() { printf '==> %s\n' "$*"; }

fail() {
    printf 'install.sh: %s\n' "$*" >&2
    exit 1
}

check_system() {
    [ "$#" -eq 0 ] || fail "it takes no arguments; run: sudo systemd/install.sh"
    [ "$(id -u)" -eq 0 ] || fail "it needs root; run: sudo systemd/install.sh"
    command -v apt-get >/dev/null || fail "it needs Raspberry Pi OS; on a desktop run: make demo"
    if grep -Eq '^VERSION_CODENAME=(buster|bullseye)$' /etc/os-release; then
        fail "this system is too old; write Raspberry Pi OS Lite, Bookworm or later, to the card"
    fi
    [ "$(getconf LONG_BIT)" -eq 64 ] || fail "this system is 32-bit; use the 64-bit Raspberry Pi OS"
}

install_packages() {
    say "Installing system packages"
    apt-get update -qq
    for package in $pi_packages; do
        if LC_ALL=C apt-cache policy "$package" | grep -q 'Candidate: [0-9]'; then
            packages="$packages $package"
        else
            say "Skipping $package, which this system does not have"
        fi
    done
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages
}

# A version is built beside the one in use: an environment, with its system files under system/.
build_version() {
    say "Installing chessitize in $prefix"
    mkdir -p "$prefix"
    unfinished=$(mktemp -d "$prefix/venv-XXXXXX")
    chmod 755 "$unfinished"
    sh "$here/make-venv.sh" "$unfinished"
    # Building in a copy leaves no files of root's in the checkout.
    scratch=$(mktemp -d)
    tar -C "$here/.." --exclude='./.?*' --exclude=./build --exclude='*.egg-info' \
        --exclude='*.img' --exclude='*.img.xz' -cf - . |
        tar -C "$scratch" -xf -
    "$unfinished/bin/pip" install --quiet --no-deps "$scratch"
    "$unfinished/bin/chessitize" run --help >/dev/null
    # The service starts even if its reader cannot.
    "$unfinished/bin/python" -P -c 'import chessitize.daemon.worker.process'
    add_file 755 chessitize.sh usr/local/bin/chessitize
    add_file 644 country.sh usr/local/lib/chessitize/country.sh
    add_file 644 chessitize.rules etc/polkit-1/rules.d/50-chessitize.rules
    add_file 644 chessitize.service etc/systemd/system/chessitize.service
    add_file 644 chessitize-country@.service etc/systemd/system/chessitize-country@.service
}

add_file() { install -D -m "$1" "$here/$2" "$unfinished/system/$3"; }

add_user() {
    for group in chessitize gpio i2c spi video; do
        groupadd --system --force "$group"
    done
    id chessitize >/dev/null 2>&1 || useradd --system --gid chessitize \
        --home-dir /var/lib/chessitize --shell /usr/sbin/nologin chessitize
    install -d -o chessitize -g chessitize -m 2770 /var/lib/chessitize
    if [ "${SUDO_USER:-root}" != root ]; then
        usermod --append --groups chessitize "$SUDO_USER"
    fi
}

enable_i2c() {
    [ -f "$boot_config" ] || return 0
    mkdir -p /etc/modules-load.d
    echo i2c-dev >/etc/modules-load.d/chessitize.conf
    # At the default 100 kHz, two displays are too slow to show tenths.
    line=dtparam=i2c_arm=on,i2c_arm_baudrate=400000
    if ! grep -q '^# chessitize' "$boot_config"; then
        printf '\n# chessitize: the displays\n[all]\n%s\n' "$line" >>"$boot_config"
        reboot=yes
    fi
}

install_service() {
    say "Installing the service"
    [ -e /etc/chessitize/config.toml ] ||
        install -D -m 644 "$here/config.toml" /etc/chessitize/config.toml
    version=$unfinished
    unfinished=
    sh "$here/switch.sh" "$version"
    install -D -m 755 "$here/switch.sh" /usr/local/sbin/chessitize-rollback
}

trap 'rm -rf "$scratch" "$unfinished"' EXIT
trap 'exit 1' HUP INT TERM
check_system "$@"
install_packages
build_version
add_user
enable_i2c
install_service
sync
if [ "$reboot" ]; then
    say "Done. Run 'sudo reboot' to switch the displays on, then 'sudo chessitize doctor'."
else
    say "Done. Check it with 'sudo chessitize doctor'. After a new login, 'chessitize status' needs no sudo."
fi
