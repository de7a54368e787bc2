#!/usr/bin/env bash
# usage: RunTest.sh TEST
# Tries a copy of ./run in a temporary folder. Its PATH holds only stubs and basic file tools, so it can reach neither
# the network nor a real package manager.
set -euo pipefail

here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
sandbox=$(realpath "$(mktemp -d)")
trap 'rm -rf "$sandbox"' EXIT
checkout=$sandbox/raysum

set_up() {
    local tool
    mkdir -p "$sandbox"/{bin,home,work} "$checkout"/{app,core,gpu,io,operations,ui,resources,tests,.ci}
    cp -r "$here"/../../{run,cmake,scripts,environment{,-lint}.{yml,lock},.clang-tidy} "$checkout"
    for tool in bash env true basename dirname realpath cat cp mv rm mkdir touch chmod cut sed grep find xargs nproc \
        sha256sum flock sort awk; do
        ln -s "$(type -P "$tool")" "$sandbox/bin"
    done
    stub id uname
}

stub() {
    local name
    for name in "$@"; do
        cp "$here/stub" "$sandbox/bin/$name"
    done
}

# The stubs of curl and wget deliver the stub itself.
pin_the_stub() {
    sed -i "s/^micromamba_sha256=.*/micromamba_sha256=$(sha256sum <"$here/stub" | cut -c1-64)/" \
        "$checkout/scripts/setup/environment.sh"
}

# usage: run STATUS [NAME=VALUE...] -- [ARG...]
run() {
    local expected=$1 variables=() status=0
    shift
    while [[ $1 != -- ]]; do
        variables+=("$1")
        shift
    done
    : >"$sandbox/calls"
    env -i -C "$sandbox/work" PATH="$sandbox/bin" HOME="$sandbox/home" CALLS="$sandbox/calls" "${variables[@]}" \
        "$checkout/run" "${@:2}" >"$sandbox/out" 2>"$sandbox/err" || status=$?
    check test "$status" = "$expected"
}

check() {
    "$@" && return
    echo "failed: $*"
    tail -n 30 "$sandbox"/{calls,out,err}
    exit 1
}

not() { ! "$@"; }
called() { grep -qE -- "^$1" "$sandbox/calls"; }
said() { grep -qF -- "$1" "$sandbox/err"; }
said_one_line() { [[ $(wc -l <"$sandbox/err") == 1 ]] && said "$1"; }

# usage: started DISPLAY [ARG...]   Standard output is the program's alone, and it ran in the caller's folder.
started() { [[ $(<"$sandbox/out") == "$(printf '[%s]' "$sandbox/work" "$@")" ]]; }

test_installs_with_each_package_manager() {
    local manager
    for manager in conda mamba micromamba; do
        stub "$manager"
        rm -rf "$checkout/.env"
        run 0 DISPLAY=:5 -- "my scan.nii"
        check called "$manager create .*--prefix $checkout/.env --override-channels --channel conda-forge .*vtk="
        check not called ".*clang-tools"
        check started :5 "my scan.nii"
    done
}

test_second_start_is_silent_and_builds_only_the_program() {
    stub micromamba
    run 0 -- build
    check not called raysum
    run 0 -- info scan.nii
    check not called "(micromamba|cmake)"
    check called "ninja .* raysum$"
    check test ! -s "$sandbox/err"
}

test_changed_pin_installs_and_configures_again() {
    stub micromamba
    run 0 -- build
    sed -i 's/vtk=.*/vtk=99.1/' "$checkout/environment.yml"
    run 0 -- build
    check called "micromamba create .*vtk=99.1"
    check called cmake
}

test_pinned_build_replaces_another_of_that_version() {
    stub micromamba
    run 0 -- build
    sed -i 's/vtk=.*/&=qt*/' "$checkout/environment.yml"
    run 0 -- build
    check called "micromamba create .*vtk=[0-9.]+=qt\* "
    run 0 -- build
    check not called micromamba
}

test_every_package_is_installed_in_its_locked_build() {
    stub micromamba
    run 0 -- build
    check called "micromamba create .* libxcb=[0-9.]+=[a-z0-9_]+ "
    sed -i 's/libxcb=.*/&1/' "$checkout/environment.lock"
    run 0 -- build
    check called "micromamba create"
}

test_another_card_or_driver_configures_again() {
    stub micromamba nvidia-smi
    run 0 CARD="8.6, 550.1" -- build
    run 0 CARD="8.6, 550.1" -- build
    check not called cmake
    run 0 CARD="12.0, 550.1" -- build
    check called cmake
    run 0 CARD="12.0, 580.1" -- build
    check called cmake
}

test_interrupted_install_starts_afresh() {
    stub micromamba
    run 1 FAILING=micromamba -- build
    check said "could not be installed"
    touch "$checkout/.env/half-written"
    run 0 -- build
    check called "micromamba create"
    check test ! -e "$checkout/.env/half-written"
}

test_moved_checkout_installs_again() {
    stub micromamba
    run 0 -- build
    mv "$checkout" "$sandbox/moved"
    checkout=$sandbox/moved
    run 0 -- build
    check called "micromamba create .*$checkout/.env"
}

test_linked_environment_is_used_and_never_changed() {
    stub micromamba
    run 0 -- build
    mv "$checkout/.env" "$sandbox/own"
    rm -r "$checkout/.tools"
    ln -s "$sandbox/own" "$checkout/.env"
    run 0 -- build
    check not called micromamba
    echo "  - another=1" >>"$checkout/environment.yml"
    run 0 -- build
    check test -x "$sandbox/own/bin/cmake" -a ! -L "$checkout/.env"
}

test_path_with_a_space_keeps_the_tools_in_the_cache() {
    stub micromamba
    mv "$checkout" "$sandbox/my projects"
    checkout="$sandbox/my projects"
    run 0 -- info
    check called "micromamba create .*--prefix $sandbox/home/.cache/raysum/"
    check started "" info
}

test_fetches_micromamba_once() {
    local downloader
    pin_the_stub
    for downloader in wget curl; do
        stub "$downloader"
        rm -rf "$checkout"/{.env,.tools}
        run 0 -- build
        check called "$downloader .*/micromamba-linux-64$"
        check called "micromamba create"
    done
    rm -r "$checkout/.env"
    run 0 -- build
    check not called curl
}

test_wrong_checksum_is_never_run() {
    stub curl
    run 1 -- build
    check said_one_line "wrong checksum: install micromamba, mamba or conda"
    check not called micromamba
    check not compgen -G "$checkout/.tools/micromamba*"
}

test_failed_fetch_says_what_to_install() {
    run 1 -- build
    check said_one_line "could not be downloaded: install micromamba, mamba or conda"
    stub curl
    pin_the_stub
    run 1 FAILING=curl -- build
    check said_one_line "could not be downloaded: install micromamba, mamba or conda"
}

test_failed_build_starts_nothing() {
    stub micromamba
    run 1 FAILING=cmake -- info
    check not called ninja
    run 1 FAILING=ninja -- info
    check called cmake
    check not called raysum
}

test_package_is_built_apart_for_every_gpu() {
    stub micromamba
    run 0 -- build
    run 0 CUDAARCHS=86 -- package
    check called "cmake .*-B build-package .*-DRAYSUM_TESTS=OFF -DCMAKE_CUDA_ARCHITECTURES=60-real;.*[0-9]$"
    check called "ninja -C build-package .* raysum$"
    touch "$checkout/build-package/raysum-0.9.tar.gz"
    run 0 -- package
    check test "$(<"$sandbox/out")" = "$checkout/build-package/raysum-1.0.tar.gz"
    run 0 -- build
    check not called cmake
}

test_failed_package_names_no_archive() {
    stub micromamba
    run 1 FAILING=ninja -- package
    check not called cpack
    run 1 FAILING=cpack -- package
    check said "the archive could not be made"
    check test ! -s "$sandbox/out"
}

test_installs_xvfb_with_each_system_manager() {
    local manager
    stub micromamba
    for manager in pacman zypper dnf apt-get; do
        stub "$manager"
        rm -f "$sandbox/bin/Xvfb"
        run 0 -- test
        check called "$manager .*[Xx]vfb"
        check called "ninja .* all$"
        check called "ctest .*--output-on-failure"
    done
    run 3 FAILING=ctest -- test
    check not called apt-get
}

test_installs_xvfb_through_sudo() {
    stub micromamba apt-get sudo
    run 0 USER_ID=1000 -- test
    check called "sudo -n .*apt-get install"
}

test_names_the_xvfb_command_when_not_allowed() {
    stub micromamba apt-get sudo
    run 1 USER_ID=1000 FAILING=sudo -- test
    check said_one_line "sudo apt-get install -y xvfb"
    check not called apt-get
    run 0 USER_ID=1000 FAILING=sudo -- bench
    check started "" bench
}

test_viewer_without_a_display_saves_the_window() {
    stub micromamba Xvfb xvfb-run xauth
    run 0 -- "my scan.nii" --angle 30
    check started virtual screenshot "my scan.nii" --angle 30 -o raysum-window.png
    check said "saved as raysum-window.png"
    run 0 --
    check started virtual screenshot -o raysum-window.png
    run 3 FAILING=raysum -- scan.nii
    check not said saved
}

test_only_drawing_commands_get_a_virtual_display() {
    local command
    stub micromamba Xvfb xvfb-run xauth
    for command in screenshot movie bench; do
        run 0 WARNING=careful -- "$command" scan.nii
        check started virtual "$command" scan.nii
        check said careful
    done
    for command in info convert project sinogram reconstruct stats remap grid doctor --help --version; do
        run 0 -- "$command"
        check started "" "$command"
    done
}

test_lint_fails_with_any_of_its_tools() {
    local tool
    stub micromamba
    touch "$checkout/core/A.cpp"
    for tool in clang-tidy clang-format shellcheck ruff mypy; do
        run 1 FAILING="$tool" -- lint
    done
    run 0 -- lint
}

test_lint_fails_for_an_include_against_the_layers() {
    local row
    stub micromamba
    mkdir -p "$checkout"/{operations,ui/model,app/commands}
    touch "$checkout/core/B.cpp"
    echo '#include "core/B.h"' | tee "$checkout/core/B.h" >"$checkout/operations/A.h"
    run 0 -- lint
    for row in 'core/A.h "io/B.h"' 'core/A.h <QString>' 'operations/A.h "ui/B.h"' 'ui/model/A.h <QWidget>' \
        'ui/model/A.h <QImage>' 'ui/model/A.h "ui/views/B.h"' \
        'app/commands/Project.h "ui/model/B.h"' 'ui/A.h <vtkRenderer.h>'; do
        echo "#include ${row#* }" >"$checkout/${row% *}"
        run 1 -- lint
        rm "$checkout/${row% *}"
    done
}

test_lint_repeats_only_what_has_changed() {
    stub micromamba
    touch "$checkout"/core/{A.h,B.cpp}
    echo '#include "core/A.h"' >"$checkout/core/A.cpp"
    run 0 -- build
    run 0 -- lint
    echo "int a;" >"$checkout/core/A.h"
    run 0 -- lint
    check called "clang-tidy .*core/A.cpp"
    check not called "clang-tidy .*core/B.cpp"
    echo "# another check" >>"$checkout/.clang-tidy"
    run 0 -- lint
    check called "clang-tidy .*core/B.cpp"
}

test_lint_precompiles_what_the_build_does() {
    local header=$checkout/build/core/cmake_pch.hxx
    stub micromamba
    touch "$checkout/core/A.cpp"
    run 0 -- build
    printf '  "command": "g++ -DA=\\\\\\"a\\\\\\" -Winvalid-pch %s",\n' \
        "-x c++-header -include $header -o core/cmake_pch.hxx.gch -c $header.cxx" \
        "-include $header -o A.o -c $checkout/core/A.cpp" >"$checkout/build/compile_commands.json"
    mkdir "$checkout/build/core"
    run 0 -- lint
    check called "clang\+\+-22 .* -DA=\"a\" .* -o core/cmake_pch.hxx.clang "
    check grep -qF -- "-include-pch $header.clang -o A.o" "$checkout/build/tidy/compile_commands.json"
    run 0 -- lint
    check not called "clang(\+\+|-tidy)"
    echo "#include <set>" >>"$checkout/cmake/Precompiled.h"
    run 1 FAILING=clang++-22 -- lint
    run 0 -- lint
    check called "clang\+\+-22"
    check called "clang-tidy .*core/A.cpp"
}

set_up
"$1"
