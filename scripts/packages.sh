# shellcheck shell=bash
# What scripts/run and scripts/test share.

# A C linker, Vulkan with a software fallback, and the X11 libraries that are loaded at run time.
# shellcheck disable=SC2034
run_packages=(gcc libc6-dev libvulkan1 mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1)

# Without it Mesa prints a harmless line that starts with "error", as it looks for Wayland.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-/run/user/$UID}

# Finds the cargo that rustup has installed, even in a shell that was opened before it did.
require_cargo() {
    command -v cargo >/dev/null || PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
    command -v cargo >/dev/null && return 0
    echo "error: cargo was not found. Install Rust from https://rustup.rs and try again." >&2
    return 1
}

# Installs those of the given Debian or Ubuntu packages that are missing. Elsewhere it does nothing.
install_missing() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing missing packages: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    if [ ${#as_root[@]} -gt 0 ] && ! command -v sudo >/dev/null; then
        echo "error: there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
        return 1
    fi
    # One unreachable source fails the update, though the packages may well come from another.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}
