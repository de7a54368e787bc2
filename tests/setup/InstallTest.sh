#!/usr/bin/env bash
# usage: InstallTest.sh TEST CMAKE BUILD [ENVIRONMENT]
# Installs the finished build in a temporary folder, moves it to a path with a space, and uses it there.
set -euo pipefail

cmake=$2 build=$3 environment=${4-}
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
sandbox=$(realpath "$(mktemp -d)")
trap 'rm -rf "$sandbox"' EXIT
prefix="$sandbox/moved here"
share=$prefix/share
export HOME=$sandbox/home PATH=$prefix/bin:$PATH
unset XDG_{CACHE,CONFIG,DATA}_HOME DESTDIR
mkdir "$HOME" "$sandbox/work"
cd "$sandbox/work"

check() {
    "$@" && return
    echo "failed: $*"
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

not() { ! "$@"; }
needs() { command -v "$1" >/dev/null || skip "$1 is not installed"; }
entry() { sed -n "s/^$1=//p" "$share/applications/raysum.desktop"; }

install_component() {
    if ! "$cmake" --install "$build" --component "$1" --prefix "$sandbox/first" >"$sandbox/log" 2>&1; then
        cat "$sandbox/log"
        not grep -q "package cache no longer holds" "$sandbox/log" || skip "the package cache has been emptied"
        exit 1
    fi
    mv "$sandbox/first" "$prefix"
}

# ITK's readers are in a module, which is loaded only for such a file. This one is an MGH file of one voxel.
opens_with_itk() {
    { printf '\0\0\0\1%.0s' 1 2 3 4 5 && head -c 265 /dev/zero; } >voxel.mgh
    check "$1" info voxel.mgh
}

test_moved_program_runs_as_its_desktop_entry_says() {
    local command
    install_component program
    read -ra command <<<"$(entry Exec)"
    check test "${command[*]:1}" = %f
    check test "$(command -v "${command[0]}")" = "$prefix/bin/raysum"
    check "${command[0]}" project phantom:bead:8 --axis z -o sum.npy
    check test -s sum.npy
    opens_with_itk "${command[0]}"
    check test -s "$share/icons/hicolor/scalable/apps/$(entry Icon).svg"
    if command -v desktop-file-validate >/dev/null; then
        check desktop-file-validate "$share/applications/raysum.desktop"
    fi
}

test_entry_takes_the_declared_types_and_the_standard_ones() {
    install_component program
    check diff <(entry MimeType | tr ';' '\n' | grep . | sort) <({
        printf '%s\n' application/dicom application/x-hdf image/tiff
        sed -n 's/.*<mime-type type="\([^"]*\)".*/\1/p' "$share/mime/packages/raysum.xml"
    } | sort)
}

test_desktop_knows_the_files_that_raysum_writes() {
    local file type
    needs update-mime-database
    needs gio
    install_component program
    export XDG_DATA_HOME=$share
    check update-mime-database "$share/mime"
    for file in a.{npy,tif,nrrd,nii,nii.gz,mha}; do
        raysum project phantom:bead:8 --axis z -o "$file"
    done
    for file in npy nrrd nii; do
        cp "a.$file" "unnamed-$file"
    done
    for file in *; do
        type=$(gio info -a standard::content-type "$file" | sed -n 's/.*content-type: //p')
        check grep -qF ";$type;" <<<";$(entry MimeType) for $file"
    done
}

# usage: offers SHELL LINE [WORD...]   Tab at the end of LINE offers exactly these words.
offers() {
    check diff --label "$1: $2" --label expected -u <("offered_by_$1" "$2" | sort -u) \
        <(printf '%s\n' "${@:3}" | grep . | sort -u)
}

offered_by_bash() (
    # shellcheck source=resources/desktop/raysum.bash
    source "$share/bash-completion/completions/raysum"
    local line=${1//=/ = } typed
    read -ra COMP_WORDS <<<"${line//:/ : }"
    [[ $1 != *" " ]] || COMP_WORDS+=("")
    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
    typed=${1##*[ =:]}
    # shellcheck disable=SC2329 # The completion calls it.
    compopt() { [[ $2 != default ]] || compgen -f -- "$typed"; }
    _raysum raysum "$typed" "${COMP_WORDS[COMP_CWORD - 1]}" || true
    printf '%s\n' "${COMPREPLY[@]}" | grep . || true
)

offered_by_fish() {
    # shellcheck disable=SC2016 # The variables are fish's.
    fish --no-config -c 'source $argv[1]; complete -C $argv[2]' "$share/fish/vendor_completions.d/raysum.fish" "$1" |
        sed 's/\t.*//; s/.*[=:]//'
}

offered_by_zsh() {
    zsh -f "$here/offered.zsh" "$share/zsh/site-functions" "$1" | sed 's/.*[=:]//'
}

completes_in() {
    local command options
    needs "$1"
    install_component program
    touch "my scan.nii" stack.tif
    offers "$1" "raysum sin" sinogram
    offers "$1" "raysum sta" stats stack.tif
    offers "$1" "raysum info sta" stack.tif
    offers "$1" "raysum info phantom:sh" shepp-logan
    offers "$1" "raysum project --mode m" mean max min median
    offers "$1" "raysum project --mode=me" mean median
    offers "$1" "raysum stack.tif --axis " x y z
    offers "$1" "raysum reconstruct --centre " auto
    offers "$1" "raysum project --angle "
    offers "$1" "raysum project --json my" "my scan.nii"
    offers "$1" "raysum project -o st" stack.tif
    offers "$1" "raysum stats --mask my" "my scan.nii"
    offers "$1" "raysum movie --fp" --fps
    for command in "" project movie; do
        mapfile -t options < <(raysum $command --help-all | grep -oP '^ +(-o, )?\K--[a-z-]+')
        offers "$1" "raysum $command --" "${options[@]}" --help --version
    done
}

test_bash_completes() { completes_in bash; }
test_fish_completes() { completes_in fish; }
test_zsh_completes() { completes_in zsh; }

has_licence() {
    local package
    package=$(sed -n "s/^| \([^ ]*\) .*[|,] ${1//./\\.}[, ].*/\1/p" "$prefix/licenses/README.md")
    [[ $package ]] && compgen -G "$prefix/licenses/$package/*" >/dev/null
}

test_bundle_needs_nothing_of_the_environment() {
    local library format
    [[ $environment ]] || skip "a bundle is made from a conda environment"
    install_component bundle
    check not grep -rlF "$environment" "$prefix"
    check not compgen -G "$prefix/lib/libGL*"
    for library in "$prefix"/lib/{lib*.so*,*/*.so*,qt6/plugins/*/*.so}; do
        check has_licence "${library##*/}"
    done
    # RHEL 8 has the oldest C library that the archive is for.
    check not grep -E 'GLIBC_2\.(29|[3-9][0-9])' <(find "$prefix/lib" -type f \( -name '*.so*' -o -name raysum \) \
        -exec "$environment/bin/x86_64-conda-linux-gnu-objdump" -p {} +)
    check test -s "$prefix/share/doc/raysum/docs/README.md" -a -s "$prefix/licenses/embedded/GDCM.txt"
    check grep -q "Version 3, 29 June 2007" "$prefix/licenses/GPL-3.0.txt"

    ln -s "$prefix/bin/raysum" link
    opens_with_itk ./link
    for format in tif jpg; do
        # Qt's X11 plugin and the image plugins are loaded only now.
        check xvfb-run -a -s "-screen 0 640x480x24" ./link screenshot phantom:bead:8 --view slice --size 64x64 \
            -o "slice.$format"
        check ./link info "slice.$format"
    done
    check not grep "not found" <(LD_LIBRARY_PATH=$prefix/lib/spare-opengl ldd "$prefix"/lib/qt6/plugins/*/*.so)
}

"$1"
