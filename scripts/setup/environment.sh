# shellcheck shell=bash
# Installs the conda-forge environments.

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.3-0/micromamba-linux-64
micromamba_sha256=9496f94a8b78c536573c93d946ec9bba74bd9ff79ee55aaa4b546e30db8f511b

# nvcc and conda's own scripts break on a path with a space or a quote, so such a checkout keeps them elsewhere.
plain_path='^[[:alnum:]/._+@-]+$'
storage=${root:?}
if [[ ! $storage =~ $plain_path ]]; then
    storage=${XDG_CACHE_HOME:-$HOME/.cache}/raysum/$(sha256sum <<<"$root" | cut -c1-12)
fi
tools=$storage/.tools

environment_prefix() {
    realpath -m "$storage/.env"
}

download() {
    if have curl; then
        curl --fail --silent --location --connect-timeout 20 --output "$2" "$1"
    else
        have wget && wget --quiet --timeout=20 --tries=1 --output-document "$2" "$1"
    fi
}

fetch_micromamba() {
    local partial=$tools/micromamba.partial problem=
    if ! download "$micromamba_url" "$partial"; then
        problem="could not be downloaded"
    elif [[ $(sha256sum <"$partial") != "$micromamba_sha256 "* ]]; then
        problem="arrived with the wrong checksum"
    fi
    if [[ $problem ]]; then
        rm -f "$partial"
        fail "micromamba $problem: install micromamba, mamba or conda, and try again"
    fi
    chmod +x "$partial"
    mv "$partial" "$tools/micromamba"
}

# Sets the array `manager` to the command of a conda package manager.
find_manager() {
    local name
    # An interactive shell may know these only as functions, and then it exports where the programs are.
    for name in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}"; do
        if have "$name"; then
            manager=("$name")
            return
        fi
    done
    [[ -x $tools/micromamba ]] || fetch_micromamba
    manager=(env "MAMBA_ROOT_PREFIX=$tools/mamba" "$tools/micromamba")
}

# Sets the array `pins` to the dependencies of some environment files.
read_pins() {
    local pin
    mapfile -t pins < <(sed -sn '/^dependencies:/,$ s/^ *- *\([^ #]*\).*/\1/p' "$@")
    for pin in "${pins[@]}"; do
        [[ $pin =~ ^[[:alnum:]_.-]+=[[:alnum:]._!+]+(=[[:alnum:]._*]+)?$ ]] ||
            fail "$1: write $pin as NAME=VERSION or NAME=VERSION=BUILD"
    done
}

holds_pins() {
    local pin name version build
    for pin in "${pins[@]}"; do
        IFS='=' read -r name version build <<<"$pin"
        compgen -G "$1/conda-meta/$name-$version-${build:-*}.json" >/dev/null ||
            compgen -G "$1/conda-meta/$name-$version.*-${build:-*}.json" >/dev/null || return 1
    done
}

# Makes the folder PREFIX hold what FILE and its lock file list. An environment that falls short is made anew, which the
# package manager's cache keeps quick.
provide_environment() {
    local file=$1 prefix=$2 pins manager
    # The record names the place where an installation was completed: an environment does not survive a move.
    # Without a record the environment is the user's own.
    local record=$tools/${file%.yml}.installed
    read_pins "$root/$file" "$root/${file%.yml}.lock"
    if holds_pins "$prefix" && [[ ! -f $record || $(<"$record") == "$prefix" ]]; then
        return
    fi
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "the pinned tools are for Linux on x86-64: see docs/building.md"
    [[ $prefix =~ $plain_path ]] || fail "the tools cannot work in $prefix: set XDG_CACHE_HOME to a path without spaces"
    find_manager
    say "installing the packages of $file in $prefix, which can take some minutes"
    : >"$record"
    rm -rf "$prefix"
    # Hiding the NVIDIA driver gives every machine the same packages.
    CONDA_OVERRIDE_CUDA='' "${manager[@]}" create --quiet --yes --prefix "$prefix" --override-channels \
        --channel conda-forge "${pins[@]}" >&2 </dev/null ||
        fail "the packages of $file could not be installed; after a change to it, run scripts/lock-environments"
    echo "$prefix" >"$record"
}

# Holds off other calls of ./run until the calling subshell ends.
lock_checkout() {
    mkdir -p "$tools"
    exec 7>"$tools/lock"
    if have flock && ! flock --nonblock 7; then
        say "waiting for another ./run to finish its set-up"
        flock 7
    fi
}
