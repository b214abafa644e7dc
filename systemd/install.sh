#!/bin/sh
# Installs or updates chessitize on Raspberry Pi OS Lite, Bookworm or Trixie:
#     sudo systemd/install.sh
# Games and settings are kept. If it fails, the version already installed goes on working.
set -eu
umask 022

here=$(cd "$(dirname "$0")" && pwd)
prefix=/opt/chessitize
boot_config=/boot/firmware/config.txt
packages="dnsmasq-base fonts-dejavu-core i2c-tools pgn-extract polkitd python3-av python3-numpy python3-opencv python3-pil python3-venv"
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

# A new environment is built beside the old one, and takes its place in one step.
install_program() {
    say "Installing chessitize in $prefix"
    mkdir -p "$prefix"
    unfinished=$(mktemp -d "$prefix/venv-XXXXXX")
    chmod 755 "$unfinished"
    sh "$here/make-venv.sh" "$unfinished"
    # Building in a copy leaves no files of root's in the checkout.
    scratch=$(mktemp -d)
    tar -C "$here/.." --exclude='./.?*' --exclude=./build --exclude='*.egg-info' -cf - . |
        tar -C "$scratch" -xf -
    "$unfinished/bin/pip" install --quiet --no-deps "$scratch"
    "$unfinished/bin/chessitize" run --help >/dev/null
    sync
    venv=$unfinished
    unfinished=
    ln -sfn "$venv" "$prefix/next"
    mv -T "$prefix/next" "$prefix/venv"
    install -m 755 "$here/chessitize.sh" /usr/local/bin/chessitize
}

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
    install -D -m 644 "$here/chessitize.rules" /etc/polkit-1/rules.d/50-chessitize.rules
    install -D -m 644 "$here/chessitize.service" /etc/systemd/system/chessitize.service
    systemctl enable --quiet chessitize.service
    if [ -d /run/systemd/system ]; then
        systemctl daemon-reload
        systemctl restart chessitize.service ||
            fail "it is installed but did not start; see: journalctl -u chessitize"
    fi
    find "$prefix" -maxdepth 1 -name 'venv-*' ! -path "$venv" -exec rm -rf {} +
}

trap 'rm -rf "$scratch" "$unfinished"' EXIT
trap 'exit 1' HUP INT TERM
check_system "$@"
install_packages
install_program
add_user
enable_i2c
install_service
sync
if [ "$reboot" ]; then
    say "Done. Run 'sudo reboot' to switch the displays on, then 'sudo chessitize doctor'."
else
    say "Done. Check it with 'sudo chessitize doctor'. After a new login, 'chessitize status' needs no sudo."
fi
