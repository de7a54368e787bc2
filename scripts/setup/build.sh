# shellcheck shell=bash
# Configures and builds.

build_folder=build
build_options=()

# One job for each core, as far as memory allows: a file that includes ITK or VTK can take 1.5 GiB.
job_count() {
    local kib limit jobs cores
    kib=$(sed -n 's/^MemAvailable: *\([0-9]*\).*/\1/p' /proc/meminfo)
    limit=$(cat /sys/fs/cgroup/memory.max 2>/dev/null || true)
    if [[ $limit =~ ^[0-9]+$ ]] && ((limit / 1024 < kib)); then
        kib=$((limit / 1024))
    fi
    cores=$(nproc)
    jobs=$((kib / (1536 * 1024)))
    echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((jobs < 1 ? 1 : jobs < cores ? jobs : cores))}"
}

configure() {
    local compiler=$environment/bin/x86_64-conda-linux-gnu record=$build_folder/configured-with wanted output cards
    local options=(-G Ninja -DRAYSUM_WERROR=ON "-DCMAKE_PREFIX_PATH=$environment"
        "-DCMAKE_C_COMPILER=$compiler-gcc" "-DCMAKE_CXX_COMPILER=$compiler-g++"
        "-DCMAKE_CUDA_COMPILER=$environment/bin/nvcc" "-DCMAKE_CUDA_HOST_COMPILER=$compiler-g++"
        -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_CUDA_COMPILER_LAUNCHER=ccache "${build_options[@]}")
    # CMake chooses the kernels' architectures by the cards.
    cards=$(nvidia-smi --query-gpu=compute_cap,driver_version --format=csv,noheader 2>/dev/null) || cards=
    wanted=$(printf '%s\n' "$PWD" "${options[@]}" "$environment"/conda-meta/*.json "$cards")
    if [[ -f $record ]]; then
        [[ $(<"$record") == "$wanted" && -f $build_folder/build.ninja ]] && return
        # A package's files keep their old dates, so Ninja would not notice that they have changed.
        rm -rf "$build_folder"
    fi
    say "configuring the build"
    output=$(cmake --fresh -S . -B "$build_folder" "${options[@]}" 2>&1) || fail "CMake failed:"$'\n'"$output"
    echo "$wanted" >"$record"
}

# Leaves the calling subshell in the repository's root, with the pinned tools on its PATH and the build configured.
prepare_build() {
    cd "${root:?}" || exit
    lock_checkout
    provide_environment environment.yml "${storage:?}/.env"
    environment=$(environment_prefix)
    export PATH=$environment/bin:$PATH CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    export CCACHE_SLOPPINESS=pch_defines,time_macros # Without these, ccache skips files that use a precompiled header.
    # An active conda environment sets these for its own compilers and libraries.
    unset CFLAGS CPPFLAGS CXXFLAGS LDFLAGS NVCC_PREPEND_FLAGS CMAKE_PREFIX_PATH CONDA_PREFIX
    configure
}

# Silent when there is nothing to do.
run_ninja() {
    ninja -C "$build_folder" -j "$(job_count)" "$@" </dev/null |
        sed -u -e '/^ninja: Entering directory/d' -e '/Re-checking globbed/d' -e '/^ninja: no work to do/d' >&2
}

build() (
    prepare_build
    run_ninja "$@" || fail "the build failed"
)
