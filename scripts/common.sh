# shellcheck shell=bash
# What the scripts share: installing packages and building. Sourced from the top of the tree.
#
# TACTUS_BUILD names the build folder (default: build). TACTUS_SETUP holds options for `meson setup`.

build=${TACTUS_BUILD:-build}

# Each argument is PROBE=PACKAGE, where PROBE is a program, lib:NAME for pkg-config, python:MODULE, or
# a path.
install_missing() {
    local pair probe missing=()
    for pair in "$@"; do
        probe=${pair%%=*}
        case $probe in
        lib:msgpack) pkg-config --exists msgpack-c 2>/dev/null || pkg-config --exists msgpack 2>/dev/null ;;
        lib:*) pkg-config --exists "${probe#lib:}" 2>/dev/null ;;
        python:*) /usr/bin/python3 -c "import ${probe#python:}" 2>/dev/null ;;
        /*) test -e "$probe" ;;
        *) command -v "$probe" >/dev/null ;;
        esac || missing+=("${pair#*=}")
    done
    ((${#missing[@]})) || return 0

    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    if ! command -v apt-get >/dev/null || { ((EUID != 0)) && ! command -v sudo >/dev/null; }; then
        echo "Install these packages (these are Debian's names), then try again: ${missing[*]}" >&2
        return 1
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2 || echo "Going on with the package lists as they are." >&2
    # Newer releases have renamed this one.
    if apt-cache show libmsgpack-c-dev >/dev/null 2>&1; then
        missing=("${missing[@]/libmsgpack-dev/libmsgpack-c-dev}")
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Any arguments are further packages, as above.
# shellcheck disable=SC2120
install_build_packages() {
    install_missing cc=gcc /usr/include/stdio.h=libc6-dev meson=meson ninja=ninja-build \
        pkg-config=pkg-config python3=python3 lib:libenet=libenet-dev lib:msgpack=libmsgpack-dev \
        lib:libxxhash=libxxhash-dev lib:expat=libexpat1-dev lib:libzstd=libzstd-dev lib:zlib=zlib1g-dev \
        lib:libsodium=libsodium-dev lib:jansson=libjansson-dev "$@"
}

# What the window needs besides, for install_build_packages.
# shellcheck disable=SC2034
window_packages=(lib:sdl2=libsdl2-dev lib:SDL2_ttf=libsdl2-ttf-dev lib:libpng=libpng-dev
    lib:SDL2_mixer=libsdl2-mixer-dev lib:fontconfig=libfontconfig-dev /usr/share/fonts=fonts-dejavu-core)

# What docs/examples/protocol_client needs. These are for /usr/bin/python3, whichever is first on PATH.
# shellcheck disable=SC2034
protocol_client_packages=(python:argon2=python3-argon2 python:dissononce=python3-dissononce
    python:enet=python3-enet python:msgpack=python3-msgpack python:xxhash=python3-xxhash
    python:zstandard=python3-zstandard)

# What the Python package and its tests need, likewise.
# shellcheck disable=SC2034
python_packages=(python:cffi=python3-cffi python:numpy=python3-numpy python:pandas=python3-pandas)

# Runs a command, with its output in $work/log. If it fails, that is shown and the script ends.
quietly() {
    local log=${work:?}/log
    "$@" >"$log" 2>&1 || { cat "$log" && echo "Failed: $*" && exit 1; }
}

# Any arguments are options for Meson. It says nothing unless it fails.
# shellcheck disable=SC2120
configure() {
    local options log
    read -ra options <<<"${TACTUS_SETUP:-}"
    if [[ -f $build/build.ninja ]]; then
        (($# + ${#options[@]})) || return 0
        # A folder from an older checkout learns of new options only when it is regenerated.
        log=$(ninja -C "$build" build.ninja 2>&1 && meson configure "$build" "${options[@]}" "$@" 2>&1) && return 0
    else
        log=$(meson setup "$build" "${options[@]}" "$@" 2>&1) && return 0
    fi
    echo "$log" >&2
    return 1
}

# Any arguments are targets. It shows progress on a terminal, and otherwise only a failure.
# shellcheck disable=SC2120
compile() {
    local log
    echo "Building in $build" >&2
    if [[ -t 2 ]]; then
        ninja -C "$build" "$@" >&2
    elif ! log=$(ninja -C "$build" "$@" 2>&1); then
        grep -v '^\[' <<<"$log" >&2
        return 1
    fi
}
